# shellcheck shell=bash
HOST=x86_64-unknown-linux-gnu
# Coverage needs no nightly Rust. With a target named, these flags stay out of the build scripts.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module \
  -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
  -Cllvm-args=-sanitizer-coverage-pc-table"
CARGO_PROFILE_DEV_DEBUG=false cargo build --manifest-path fuzz/Cargo.toml --locked --bins --target $HOST

for target in fuzz/fuzz_targets/*; do
  name=$(basename "$target" .rs)
  # A folder without a main.rs holds what targets share.
  [ -f "$target" ] || [ -f "$target/main.rs" ] || continue
  step "Fuzzing $name"
  "fuzz/target/$HOST/debug/$name" -seed=1 -runs=500 -len_control=0 -max_len=1024 -verbosity=0 \
    -print_funcs=0 -artifact_prefix=fuzz/target/
done
