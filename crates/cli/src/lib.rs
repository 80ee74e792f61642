//! The inside of the `utf8scan` command. It is a library only so that tests and fuzzers can reach
//! it: programs should use [utf8scan](https://docs.rs/utf8scan).
//!
//! Bytes flow one way. [`input`] turns paths into sources, a verb works on them, and [`report`]
//! prints what it found.

#![forbid(unsafe_code)]

pub mod cesu8;
mod check;
mod detect;
pub mod escape;
pub mod input;
mod manual;
mod profile;
pub mod report;
pub mod rewrite;
mod status;
mod stdio;
mod threads;
mod wide;

use std::{env, io};

use clap::Parser;

pub use profile::ProfileArgs;
pub use status::Status;
pub use threads::Threads;

/// UTF-8's byte order mark.
const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Checks that text is UTF-8, says what it is instead, and fixes it.
#[derive(Parser)]
#[command(name = "utf8scan", version, after_help = Status::HELP)]
enum Verb {
    /// Check that files, folders and archives are UTF-8, and say where and why not
    Check(check::Args),
    /// Tell which encoding files are in
    Detect(detect::Args),
    /// Sort the lines of a stream into good and bad
    Split(rewrite::split::Args),
    /// Turn text in another encoding into UTF-8
    Convert(rewrite::convert::Args),
    /// Replace the ill-formed bytes of text that is otherwise UTF-8
    Repair(rewrite::repair::Args),
    /// List the files that start with a UTF-8 BOM, or remove it
    StripBom(rewrite::strip_bom::Args),
    /// Print a completion script for a shell
    Completions(manual::CompletionArgs),
    /// Write the man pages
    Man(manual::ManArgs),
}

/// Runs the verb that the process's arguments name.
pub fn run() -> Status {
    stdio::widen_pipe(&io::stdout());
    match Verb::try_parse().unwrap_or_else(|error| escaped(error).exit()) {
        Verb::Check(args) => check::run(&args),
        Verb::Detect(args) => detect::run(&args),
        Verb::Split(args) => rewrite::split::run(&args),
        Verb::Convert(args) => rewrite::convert::run(&args),
        Verb::Repair(args) => rewrite::repair::run(&args),
        Verb::StripBom(args) => rewrite::strip_bom::run(&args),
        Verb::Completions(args) => manual::completions(&args),
        Verb::Man(args) => manual::man(&args),
    }
}

/// The same complaint about escaped arguments: it quotes them, and `*` can make one of any name.
fn escaped(error: clap::Error) -> clap::Error {
    let arguments = env::args_os().map(|word| escape::text(word.as_encoded_bytes()).to_string());
    Verb::try_parse_from(arguments).err().unwrap_or(error)
}
