//! The `utf8scan` command: arguments, wording, JSON, progress and signals. It is a library only so
//! that the Python wheel can hold it. Programs should use
//! [utf8scan-engine](https://docs.rs/utf8scan-engine), which does all the work.

#![forbid(unsafe_code)]

mod args;
mod check;
mod detect;
mod escape;
mod findings;
mod fix;
mod manual;
mod report;
mod signals;
mod split;
mod status;
mod stdio;

use std::{ffi::OsString, io, path::PathBuf};

use clap::{CommandFactory, Parser};

pub use findings::{push_fields, reason};
pub use report::json::{count_fields, push_start, push_summary, push_unread};
pub use status::Status;

/// Checks that text is UTF-8, says what it is instead, and fixes it.
#[derive(Parser)]
#[command(name = "utf8scan", version, after_help = Status::HELP)]
enum Verb {
    /// Check that files, folders and archives are UTF-8, and say where and why not
    Check(check::Args),
    /// Tell which encoding files are in
    Detect(detect::Args),
    /// Sort the records of a stream into good and bad
    Split(split::Args),
    /// Turn text in another encoding into UTF-8
    Convert(fix::ConvertArgs),
    /// Mend the ill-formed bytes of text that is otherwise UTF-8
    Repair(fix::RepairArgs),
    /// List the files that start with a UTF-8 BOM, or remove it
    StripBom(fix::StripBomArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    Man {
        /// The folder for utf8scan.1 and a page for each verb
        #[arg(value_hint = clap::ValueHint::DirPath)]
        folder: PathBuf,
    },
}

/// Runs the verb that `arguments` name, after the program's own name.
pub fn run(arguments: &[OsString]) -> Status {
    stdio::widen_pipe(&io::stdout());
    match Verb::try_parse_from(arguments).unwrap_or_else(|error| escaped(error, arguments).exit()) {
        Verb::Check(args) => check::run(&args),
        Verb::Detect(args) => detect::run(&args),
        Verb::Split(args) => split::run(&args),
        Verb::Convert(args) => fix::convert(&args),
        Verb::Repair(args) => fix::repair(&args),
        Verb::StripBom(args) => fix::strip_bom(&args),
        Verb::Completions { shell } => manual::completions(shell, Verb::command()),
        Verb::Man { folder } => manual::man(&folder, Verb::command()),
    }
}

/// The same complaint about escaped arguments: it quotes them, and `*` can make one of any name.
fn escaped(error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let arguments = arguments.iter().map(|word| escape::text(word.as_encoded_bytes()));
    Verb::try_parse_from(arguments).err().unwrap_or(error)
}
