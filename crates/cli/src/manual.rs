//! Shell completions and man pages, made from the definition of the arguments.

use std::{fs, path::PathBuf};

use clap::{Command, ValueHint};
use clap_complete::Shell;

use crate::{report::Report, status::Status};

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// The folder for utf8scan.1 and a page for each verb
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn completions(args: &CompletionArgs, mut command: Command) -> Status {
    let mut report = Report::default();
    report.result(|out| clap_complete::generate(args.shell, &mut command, "utf8scan", out));
    report.finish()
}

pub fn man(args: &ManArgs, command: Command) -> Status {
    let mut report = Report::default();
    let written = fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(command, &args.folder));
    written.unwrap_or_else(|error| report.failure(&args.folder, error));
    report.finish()
}
