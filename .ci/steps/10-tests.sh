# shellcheck shell=bash
native_kernels() {
  local pair
  for pair in avx512vbmi:avx512 avx2:avx2 sse4_1:sse4; do
    if grep -qw "${pair%:*}" /proc/cpuinfo; then printf '%s,' "${pair#*:}"; fi
  done
  echo portable
}

step "Tests"
UTF8SCAN_EXPECTED_KERNELS=$(native_kernels) cargo test --workspace
