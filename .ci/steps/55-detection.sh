# shellcheck shell=bash
evaluation=crates/detect/evaluation
home=$PWD/target/detection
install_debian python3-venv

step "Detection: the tool that makes evaluation sets"
python3 -m venv "$home/tools"
export PATH=$home/tools/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet --no-compile ruff==0.17.8 mypy==2.5.0
ruff format --no-cache --check $evaluation
ruff check --no-cache $evaluation
mypy --strict --cache-dir "$home/mypy" $evaluation

step "Detection: accuracy on the held-out sets"
rm -rf "$home/wheels"
pip download --quiet --no-deps --only-binary :all: -d "$home/wheels" -r $evaluation/requirements.txt
python $evaluation/make_sets.py "$home/sets" "$home"/wheels/*.whl
example() { cargo run --quiet --locked --release --package utf8scan-detect --example "$1" -- "${@:2}"; }
example score --limits $evaluation/limits.txt "$home"/sets/held-out/*.tsv
example score_double --floor 99 --most-accused 0 "$home"/sets/held-out/{common,files}.tsv

step "Detection: no wrong rewrite of single texts or of joined ones"
score_fixes() { cargo run --quiet --locked --release --package utf8scan-engine --example score_fixes -- "$@"; }
score_fixes "$home"/sets/held-out/{common,rare}.tsv 2>"$home/rewrites.log" || { grep -v ^refused "$home/rewrites.log"; false; }
score_fixes --joined "$home"/sets/held-out/common.tsv 2>"$home/rewrites.log" || { grep -v '^refused\|^extra' "$home/rewrites.log"; false; }
