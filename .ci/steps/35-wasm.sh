# shellcheck shell=bash
step "The simd128 kernel under node"
command -v node >/dev/null || install_debian nodejs
# The same list as for the other targets, so that one toolchain serves both steps.
find_toolchain "$CROSS" x86_64-pc-windows-msvc aarch64-apple-darwin wasm32-unknown-unknown
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128"
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node --no-liftoff $PWD/crates/simd/run-wasm.mjs"
simd=(--locked --package utf8scan-simd --target wasm32-unknown-unknown)
other_cargo clippy "${simd[@]}" --all-targets -- -D warnings
UTF8SCAN_EMULATED=1 UTF8SCAN_EXPECTED_KERNELS=simd128,portable UTF8SCAN_PROVE_LANES=simd128 \
  other_cargo test "${simd[@]}" --lib

step "Lints and types of the script that runs it"
command -v npm >/dev/null || install_debian npm
mkdir -p target/node
cp crates/simd/run-wasm.mjs target/node
cd target/node || exit
npm install --silent --no-audit --no-fund --prefix . eslint@9 @eslint/js@9 typescript@5 @types/node@20
echo 'import js from "@eslint/js"; export default [js.configs.recommended];' >eslint.config.mjs
npx eslint --global WebAssembly run-wasm.mjs
npx tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --module nodenext --target es2022 run-wasm.mjs
