//! The `utf8scan` command.

#![forbid(unsafe_code)]

use std::process::ExitCode;

fn main() -> ExitCode {
    utf8scan_cli::run(&Vec::from_iter(std::env::args_os())).into()
}
