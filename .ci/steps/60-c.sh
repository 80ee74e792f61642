# shellcheck shell=bash
# It includes cbindgen, whose version the header depends on.
CARGO_C=0.10.19
CAPI=crates/capi
prefix=$PWD/target/c

step "The C library"
install_debian pkg-config
cinstall=$TOOLCHAINS/cargo-c-$CARGO_C/bin/cargo-cinstall
[ -x "$cinstall" ] ||
  micromamba create -y -p "${cinstall%/bin/*}" -c conda-forge "cargo-c=$CARGO_C" >/dev/null
rm -rf "$prefix"
# That build of cargo-c does not read the system's certificates, so cargo does any fetching.
cargo check --locked --package utf8scan-capi
"$cinstall" cinstall --frozen --release --manifest-path $CAPI/Cargo.toml --prefix "$prefix" --libdir lib
diff -u $CAPI/include/utf8scan.h "$prefix/include/utf8scan.h" ||
  { echo "The header is stale: copy target/c/include/utf8scan.h to $CAPI/include" && false; }

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra shared <<<"$(pkg-config --cflags --libs utf8scan) -Wl,-rpath,$prefix/lib"
read -ra static <<<"$(pkg-config --cflags --libs --static utf8scan | sed 's/-lutf8scan/-l:libutf8scan.a/')"
build_and_run() {
  "$@" -Wall -Wextra -Wpedantic -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
    -o "$prefix/program"
  "$prefix/program"
}
build_and_run cc -std=c99 $CAPI/tests/calls.c "${shared[@]}"
build_and_run cc -std=c99 $CAPI/tests/calls.c "${static[@]}"
build_and_run c++ -std=c++11 -pthread $CAPI/tests/threads.cpp "${shared[@]}"

# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```c$/,/^```$/{/```/!p}' docs/c.md >"$prefix/manual.c"
printed=$(build_and_run cc -std=c99 "$prefix/manual.c" "${shared[@]}")
[ "$printed" = "missing-continuation at byte 3" ]
