//! Shell completions and man pages, made from the definition of the arguments.

use std::{fs, path::Path};

use clap::Command;
use clap_complete::Shell;

use crate::{Status, report::Report};

pub fn completions(shell: Shell, mut command: Command) -> Status {
    let mut report = Report::default();
    report.result(|out| clap_complete::generate(shell, &mut command, "utf8scan", out));
    report.finish()
}

pub fn man(folder: &Path, command: Command) -> Status {
    let made = fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    made.map_or_else(|error| Report::default().fail(folder, error), |()| Status::Fine)
}
