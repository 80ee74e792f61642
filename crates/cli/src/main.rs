//! The `utf8scan` command.

fn main() -> std::process::ExitCode {
    (utf8scan_cli::run(&Vec::from_iter(std::env::args_os())) as u8).into()
}
