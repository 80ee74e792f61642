//! The arguments that say what to read.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, mem};

use clap::ValueHint;
use same_file::Handle;
use utf8scan_engine::{Filter, Glob, Run, Source};

use super::{LimitArgs, Threads};
use crate::report::Report;
use crate::stdio;

#[derive(clap::Args)]
pub struct Inputs {
    /// Files and folders; none or `-` means standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// In folders, read only the files that match G; `!G` leaves them out. May be repeated. It
    /// narrows folders only: a named file, and every member of an archive, is always read
    #[arg(long = "glob", value_name = "G")]
    globs: Vec<Glob>,

    /// In folders, leave out what git ignores
    #[arg(long)]
    gitignore: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Inputs {
    /// What the paths stand for, in their order.
    pub fn sources(&self) -> Vec<Source<'static>> {
        let mut is_stdin_taken = false;
        let source = |path: &Path| match stdio::is_named_by(path) {
            true if mem::replace(&mut is_stdin_taken, true) => {
                Source::unreadable(path, io::Error::other("standard input can be read only once"))
            }
            _ => stdio::source(path),
        };
        let stdin = self.paths.is_empty().then_some(Path::new(stdio::NAME));
        self.paths.iter().map(PathBuf::as_path).chain(stdin).map(source).collect()
    }

    /// Sizes the pool and starts the progress bar of `report`, for a run with the options returned.
    pub fn start(&self, report: &mut Report) -> Run {
        self.threads.apply();
        let is_file = |output: &Handle| output.as_file().metadata().is_ok_and(|it| it.is_file());
        let output = Handle::stdout().ok().filter(is_file).map(Arc::new);
        let filter = Filter { globs: self.globs.clone(), gitignore: self.gitignore, output };
        let control = report.show_progress(&self.paths, &filter);
        Run { filter, limits: self.limits.resolve(), control, ..Run::default() }
    }
}
