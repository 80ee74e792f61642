//! Links GCC's unwinder into the binary, as `gcc -static-libgcc` does.
//!
//! Loading it as a shared library takes longer than checking a small file.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target_has = |key: &str, value: &str| {
        let values = env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        values.split(',').any(|found| found == value)
    };
    if target_has("OS", "linux") && target_has("ENV", "gnu") && !target_has("FEATURE", "crt-static")
    {
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}
