# shellcheck shell=bash
OTHER_SYSTEMS=(x86_64-pc-windows-msvc aarch64-apple-darwin)
WASM=wasm32-unknown-unknown

step "Other targets"
find_toolchain "$CROSS" "${OTHER_SYSTEMS[@]}" $WASM
for target in "${OTHER_SYSTEMS[@]}"; do
  # A check links nothing, so the two C libraries need no cross compiler.
  other_cargo clippy --locked --target "$target" \
    --config "target.$target.zstd.rustc-link-lib=[]" --config "target.$target.lzma.rustc-link-lib=[]" \
    -- -D warnings
done
other_cargo clippy --locked --package utf8scan --package utf8scan-detect --target $WASM -- -D warnings
for features in "" alloc; do
  RUSTC_BOOTSTRAP=1 other_cargo build -Zbuild-std=core,alloc --package utf8scan \
    --no-default-features --features "$features" --target thumbv7em-none-eabi
done
