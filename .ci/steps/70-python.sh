# shellcheck shell=bash
root=$PWD
home=$root/target/python
pip_install() { "$1/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check "${@:2}"; }

step "Python: tools"
command -v java >/dev/null || install_debian default-jre-headless
[ -x "$TOOLCHAINS/rclone/bin/rclone" ] ||
  micromamba create -y -p "$TOOLCHAINS/rclone" -c conda-forge rclone >/dev/null
python3 -m venv "$home/tools"
pip_install "$home/tools" "pip>=25.1"
cd crates/python || exit
pip_install "$home/tools" --group dev --group bench
export PATH=$home/tools/bin:$TOOLCHAINS/rclone/bin:$PATH

step "Python: lints"
ruff format --check
ruff check
cargo clippy --locked --no-deps --features extension -- -D warnings

# The three builds share their dependencies, and are not optimised, since none is timed.
export CARGO_TARGET_DIR=$home/build CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_INCREMENTAL=0
export MATURIN_PEP517_ARGS="--profile dev"
# Cargo would take one copy of the project's crates for another, by their dates.
forget_our_crates() { rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/utf8scan*; }
forget_our_crates
rm -rf "$home/dist"
maturin build --quiet --locked --profile dev --out "$home/dist"
maturin sdist --out "$home/dist"

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
wheel=$(echo "$home"/dist/*.whl)
for source in "$wheel" "$home"/dist/*.tar.gz \
  "git+file://$root@$(git rev-parse HEAD)#subdirectory=crates/python"; do
  step "Python: installing $source in a new environment"
  forget_our_crates
  (
    cd "$outside" || exit
    python3 -m venv --clear --without-pip new
    pip --python new/bin/python install --quiet --no-cache-dir --disable-pip-version-check "$source"
    new/bin/python -c 'import utf8scan; assert [r.invalid for r in utf8scan.check("new/pyvenv.cfg")] == [0]'
    for licence in APACHE MIT UNICODE WHATWG; do
      cmp new/lib/*/site-packages/utf8scan-*/licenses/LICENSE-$licence "$root/crates/python/LICENSE-$licence"
    done
    [ "$(printf 'caf\351' | new/bin/utf8scan convert --from latin1)" = café ]
  )
done

step "Python: types and tests"
pip_install "$home/tools" --force-reinstall "$wheel"
pip_install "$home/tools" "${wheel}[parquet,s3,spark]"
mypy
python -m mypy.stubtest --mypy-config-file pyproject.toml utf8scan._native
pytest --quiet
