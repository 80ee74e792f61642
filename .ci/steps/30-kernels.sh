# shellcheck shell=bash
ARM=aarch64-unknown-linux-gnu

# Runs the kernel tests, which fail unless exactly the kernels in $1 are there. `only` may
# name some of them.
test_kernels() {
  local kernels=$1 filters
  read -ra filters <<<"${only:-}"
  shift
  UTF8SCAN_EMULATED=1 UTF8SCAN_EXPECTED_KERNELS=$kernels \
    "$@" --locked --package utf8scan-simd --lib -- "${filters[@]}"
}

step "Every window of four bytes, on AVX2 and SSE4"
UTF8SCAN_PROVE_LANES=avx2,sse4 cargo test --locked --package utf8scan-simd --lib in_lanes

install_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# These show that dispatch is right, and that no kernel uses an instruction that its CPU lacks. The
# exhaustive tests would take minutes on each, and have run natively.
for pair in Haswell:avx2,sse4,portable Nehalem:sse4,portable qemu64:portable; do
  step "Kernels on an emulated ${pair%:*}"
  CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu ${pair%:*}" \
    only="expected_kernels guard_pages random:: search::" test_kernels "${pair#*:}" cargo test
done

step "The oldest supported Rust, and NEON under emulation"
find_toolchain "$MSRV" $ARM
other_cargo check --locked
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
  test_kernels neon,portable other_cargo test --target $ARM
other_cargo clippy --locked --package utf8scan-simd --all-targets --target $ARM -- -D warnings
