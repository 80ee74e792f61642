# shellcheck shell=bash
step "Packaging the crates"
cargo package --locked --quiet --no-verify --workspace --exclude utf8scan-benches --exclude utf8scan-python
