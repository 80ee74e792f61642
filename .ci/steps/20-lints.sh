# shellcheck shell=bash
step "Formatting, lints and docs"
# Clippy also compiles the fuzz targets.
git ls-files -z '*Cargo.lock' | while IFS= read -r -d '' lock; do
  manifest=${lock%lock}toml
  cargo fmt --manifest-path "$manifest" --all --check
  cargo clippy --manifest-path "$manifest" --locked --workspace --all-targets -- -D warnings
done
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --all-features
shellcheck .ci/run .ci/steps/*.sh .hooks/run
