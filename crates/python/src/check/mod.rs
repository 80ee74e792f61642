//! Runs the engine's check for `utf8scan.check` and `utf8scan.tasks`.

mod flags;
mod range;
mod reporter;
mod scan;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;

use pyo3::{prelude::*, types::PyDict};
use utf8scan_engine::archive::{Opened, Opener};
use utf8scan_engine::check::{self, Profile, Wanted};
use utf8scan_engine::{Buffer, Event, Failure, Name, Positioned, Run, Sink, Source, walk};

pub use self::range::RangeSummary;
use self::reporter::{PARQUET, Reporter, push_record};
pub use self::scan::Scan;
use self::scan::{Caller, Output};
use crate::arrow::{Rule, faulty_rows};

/// A file object is asked for this much at a time, since each request wakes the caller's thread.
const STREAM_READ: usize = 1 << 20;

/// A check with its flags. Each method that reads files starts a `Scan`.
#[pyclass(frozen, module = "utf8scan._native")]
#[derive(Clone, Default)]
pub struct Check {
    check: check::Check,
    run: Run,
    #[pyo3(get)]
    threads: usize,
}

/// The fields of `utf8scan._files.File` that say how to open it.
#[derive(FromPyObject)]
struct Listed {
    name: PathBuf,
    is_named: bool,
    is_remote: bool,
    size: u64,
    error: Option<String>,
}

impl Listed {
    fn source(self, index: usize, caller: &Caller) -> Source<'static> {
        let mut source = match self.error {
            Some(error) => Source::unread(self.name, io::Error::other(error)),
            None if self.is_remote => Source::positioned(self.name, caller.file(index), self.size),
            None => self.name.into(),
        };
        source.is_named = self.is_named;
        source
    }
}

#[pymethods]
impl Check {
    #[new]
    #[pyo3(signature = (**flags))]
    fn new(flags: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        flags::parse_all(flags)
    }

    /// Which findings it reports: "first", "each_record" or "all".
    #[getter]
    fn wanted(&self) -> &'static str {
        match self.check.wanted {
            Wanted::Verdict | Wanted::First => "first",
            Wanted::EachRecord => "each_record",
            Wanted::All => "all",
        }
    }

    /// Whether it is a failure to find nothing to check.
    #[getter]
    fn needs_text(&self) -> bool {
        !self.run.text_only
    }

    /// Checks `files`. It gives the names of Parquet files in their place, and leaves them out.
    fn run(&self, files: Vec<Listed>) -> PyResult<Scan> {
        self.start(|this, caller, reporter| {
            let sources = files.into_iter().enumerate().map(|(at, file)| file.source(at, caller));
            this.check.run(sources, &this.run, reporter);
        })
    }

    /// As `run`, for one stream.
    fn run_stream(&self, name: PathBuf) -> PyResult<Scan> {
        self.start(|this, caller, reporter| {
            let stream = BufReader::with_capacity(STREAM_READ, caller.file(0));
            this.check.run([Source::stream(name, stream)], &this.run, reporter);
        })
    }

    /// Gives the names of the files that `run` would read for a local `path`.
    fn walk(&self, path: PathBuf) -> PyResult<Scan> {
        self.start(|this, _, reporter| {
            for source in walk(vec![path.into()], &this.run.filter) {
                let is_stopped = match source.path() {
                    Some(_) => reporter.hand_over(&source.name).is_break(),
                    // It is not read, and a check says why.
                    None => this.check.run([source], &this.run, reporter).is_stopped,
                };
                if is_stopped {
                    return;
                }
            }
        })
    }

    /// Whether a walk would reach the file at this `path` within a folder.
    fn admits(&self, path: PathBuf) -> bool {
        let folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        let mut steps = folders.map(|folder| (folder, true)).chain([(&*path, false)]);
        steps.all(|(path, is_folder)| self.run.filter.admits(path, is_folder))
    }

    /// Tells how `file` can be cut. It gives its name if it is Parquet, the summary that precedes
    /// the first range if it is plain text, and neither otherwise.
    fn probe(&self, file: Listed) -> PyResult<Scan> {
        self.start(|this, caller, reporter| {
            let (source, mut buffer) = (file.source(0, caller), Buffer::default());
            let name = source.name.clone();
            let _ = match this.run.open(source, &Opener::new(this.run.limits), &mut buffer) {
                Ok(Opened::Plain(_)) => reporter.send(Output::Range(RangeSummary::default())),
                Ok(Opened::Binary(PARQUET, _)) => reporter.hand_over(&name),
                Ok(Opened::Binary(..) | Opened::Archive(_)) | Err(Failure::NotText(_)) => return,
                Err(failure) => reporter.accept(Event::Failed(name, failure)),
            };
        })
    }

    /// Gives the summary of a range of a plain `file`.
    fn summarise(&self, file: Listed, start: u64, end: u64) -> PyResult<Scan> {
        self.open(file, move |this, name, input, reporter| {
            let summary = this.check.summarise_range(name, &input, start..end)?;
            let _ = reporter.send(Output::Range(RangeSummary(summary)));
            Ok(())
        })
    }

    /// Gives the findings of a plain `file` from where `before` ends up to `end`.
    fn report(&self, file: Listed, before: RangeSummary, end: u64) -> PyResult<Scan> {
        self.open(file, move |this, name, input, reporter| {
            this.check.report_range(name, &input, &before.0, end, reporter)
        })
    }

    /// The rows of an Arrow `array` that have a finding.
    fn faulty_rows(&self, array: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        let check = check::Check { wanted: Wanted::First, ..self.check };
        let takes_utf8 = self.check.profile == Profile::default() && !self.check.forbid_bom;
        faulty_rows(array, Rule { is_faulty: &|value| !check.value(value).is_empty(), takes_utf8 })
    }

    /// The findings of one `value` in the file called `name`, as lines of JSON.
    fn findings(&self, name: PathBuf, value: &[u8]) -> Vec<u8> {
        let (name, mut lines) = (Name::of(name), Vec::new());
        for finding in self.check.value(value) {
            push_record(&mut lines, &Event::Found(name.clone(), finding));
        }
        lines
    }
}

impl Check {
    fn start(
        &self,
        job: impl FnOnce(&Self, &Caller, &mut Reporter<'_>) + Send + 'static,
    ) -> PyResult<Scan> {
        let mut this = self.clone();
        Scan::start(self.threads, move |caller| {
            this.run.control = caller.control.clone();
            let mut reporter = Reporter::new(caller, &this.run);
            job(&this, caller, &mut reporter);
            reporter.finish();
        })
    }

    /// Starts a job that reads `file` by position, and reports its error as a failure.
    fn open(
        &self,
        file: Listed,
        job: impl FnOnce(&Self, &Name, Positioned, &mut Reporter<'_>) -> io::Result<()> + Send + 'static,
    ) -> PyResult<Scan> {
        self.start(move |this, caller, reporter| {
            let (name, control) = (Name::of(file.name), &caller.control);
            let input = match file.is_remote {
                true => Ok(control.watch(caller.file(0), file.size)),
                false => File::open(name.path()).map(|local| control.watch(local, file.size)),
            };
            if let Err(error) = input.and_then(|input| job(this, &name, input, reporter)) {
                let _ = reporter.accept(Event::Failed(name, error.into()));
            }
        })
    }
}

/// The record that `name` could not be read, or with no `message` that it leads to no text.
#[pyfunction]
pub fn failure(name: PathBuf, message: Option<String>) -> Vec<u8> {
    let failure =
        message.map_or(Failure::NoText, |message| Failure::Read(io::Error::other(message)));
    let mut line = Vec::new();
    push_record(&mut line, &Event::Failed(Name::of(name), failure));
    line
}

/// The record that a column of the Parquet file called `name` is not read, but for its `field`.
#[pyfunction]
pub fn skipped_column(name: PathBuf) -> Vec<u8> {
    let mut line = Vec::new();
    push_record(&mut line, &Event::Skipped(Name::of(name), "binary column"));
    line
}
