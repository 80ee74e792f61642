//! Links GCC's unwinder into the binary, as `gcc -static-libgcc` does.
//!
//! Loading it as a shared library takes longer than checking a small file.

use std::{env, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let loads_libgcc = target_has("OS", "linux")
        && target_has("ENV", "gnu")
        && !target_has("FEATURE", "crt-static");
    if loads_libgcc && linker_finds("libgcc_eh.a") {
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
}

fn target_has(key: &str, value: &str) -> bool {
    let values = env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    values.split(',').any(|found| found == value)
}

/// gcc and clang answer with the bare name if they do not.
fn linker_finds(library: &str) -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let answer = Command::new(linker).arg(format!("-print-file-name={library}")).output();
    answer
        .is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
