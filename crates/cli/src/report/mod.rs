//! Everything that the command prints, and the exit status that follows from it.

pub mod json;
mod progress;

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde_json::Value;
use utf8scan_engine::{Control, Event, Failure, Filter, Name, Sink, Summary};

use crate::{escape, status::Status, stdio};

/// How much output may wait before it is written.
const MAX_PENDING: usize = 64 << 10;

/// How a report reads.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    /// Failures, skips and the summary are also JSON records on standard output.
    pub json: bool,
    /// Skips are listed, not only counted.
    pub verbose: bool,
    /// There is no progress bar.
    pub quiet: bool,
}

/// Writing never fails: once standard output is gone, the [sink](Self::sink) ends the run, and
/// [`finish`](Self::finish) gives a failing status.
#[derive(Default)]
pub struct Report {
    pub flags: Flags,
    pending: Vec<u8>,
    /// Whether someone watches, so that results should not wait for more.
    is_watched: bool,
    is_broken: bool,
    status: Status,
    bar: Option<ProgressBar>,
}

impl Report {
    pub fn new(flags: Flags) -> Self {
        Self { flags, is_watched: io::stdout().is_terminal(), ..Self::default() }
    }

    /// Starts the bar for a run over `paths`, if standard error is a terminal.
    pub fn show_progress(&mut self, paths: &[PathBuf], filter: &Filter) -> Control {
        if self.flags.quiet || !io::stderr().is_terminal() {
            return Control::default();
        }
        let bar = self.bar.insert(progress::start(paths.to_vec(), filter.clone())).clone();
        Control::with_progress(move |len| bar.inc(len))
    }

    /// A sink that has `word` print each event, and then reports skips and failures itself.
    pub fn sink<T, F: FnMut(&mut Self, &Event<T>) + Send>(&mut self, word: F) -> EventSink<'_, F> {
        EventSink(self, word)
    }

    /// Prints the `lines` of some findings.
    pub fn findings(&mut self, lines: &[u8]) {
        self.raise(Status::Finding);
        self.result(|out| out.extend_from_slice(lines));
    }

    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Appends whole lines to standard output.
    pub fn result(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.pending);
        if self.pending.len() >= MAX_PENDING {
            self.flush();
        }
    }

    /// Prints a line to standard output. The caller escapes what it quotes.
    pub fn line(&mut self, line: impl Display) {
        self.result(|out| push(out, format_args!("{line}\n")));
    }

    /// Prints a JSON record to standard output.
    pub fn record(&mut self, kind: &str, name: &Name, fields: &Value) {
        self.result(|out| json::push_record(out, kind, Some(name), fields));
    }

    /// Prints a line to standard error. The caller escapes what it quotes. If that fails there is
    /// nowhere left to say so, and the status still tells.
    pub fn note(&mut self, line: impl Display) {
        self.flush();
        if !self.is_broken {
            let _ = self.without_bar(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
        }
    }

    /// Ends a call that is wrong about `path`.
    pub fn fail(mut self, path: &Path, error: io::Error) -> Status {
        self.account_for(&Event::<()>::failed(Name::of(path), error.into()));
        self.finish()
    }

    /// Reports a skip or a failure, and raises the status as `event` requires.
    pub fn account_for<T>(&mut self, event: &Event<T>) {
        if self.flags.json {
            self.result(|out| json::push_unread(out, event));
        }
        match event {
            Event::Judged(_, verdict) if !verdict.is_valid => self.raise(Status::Finding),
            Event::Skipped(name, why) if self.flags.verbose && !self.flags.json => {
                self.note(format_args!("{}: skipped: {why}", escape::name(name)));
            }
            Event::Failed(_, failure) if is_broken_pipe(failure) => self.raise(Status::Failure),
            Event::Failed(name, failure) => {
                self.raise(Status::Failure);
                let why = escape::text(json::message(failure).as_bytes());
                self.note(format_args!("utf8scan: {}: {why}", escape::name(name)));
            }
            _ => {}
        }
    }

    /// Prints the last JSON record, if there are any.
    pub fn summary(&mut self, summary: &Summary, own: impl IntoIterator<Item = json::Field>) {
        if self.flags.json {
            self.result(|out| json::push_summary(out, summary, own));
        }
    }

    /// Prints the closing line of a scan, as in "3 files `done`, 1 `faulty`, 2 skipped".
    pub fn count_files(&mut self, summary: &Summary, done: &str, faulty: &str) {
        let Summary { files, invalid, skipped, failed, .. } = *summary;
        let first = format!("{} {done}", counted(files, "file"));
        self.counts(first, &[(invalid, faulty), (skipped, "skipped"), (failed, "failed")]);
    }

    /// Prints a closing line: `first`, and those of the `others` that are not 0.
    pub fn counts(&mut self, first: String, others: &[(u64, &str)]) {
        let shown = others.iter().filter(|&&(count, _)| count > 0);
        self.note(shown.fold(first, |line, (count, what)| format!("{line}, {count} {what}")));
    }

    /// Prints what is waiting, and gives the status.
    pub fn finish(mut self) -> Status {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        self.flush();
        if self.is_broken && self.status == Status::Fine { Status::Failure } else { self.status }
    }

    fn flush(&mut self) {
        if self.pending.is_empty() || self.is_broken {
            return self.pending.clear();
        }
        let printed = self.without_bar(|| stdio::print(&self.pending));
        self.pending.clear();
        if let Err(failure @ Failure::Write(_, error)) = &printed
            && !is_broken_pipe(failure)
        {
            self.raise(Status::Failure);
            self.note(format_args!("utf8scan: standard output: {error}"));
        }
        self.is_broken = printed.is_err();
    }

    fn without_bar<T>(&self, print: impl Fn() -> T) -> T {
        self.bar.as_ref().map_or_else(&print, |bar| bar.suspend(&print))
    }
}

pub struct EventSink<'a, F>(&'a mut Report, F);

impl<T, F: FnMut(&mut Report, &Event<T>) + Send> Sink<Event<T>> for EventSink<'_, F> {
    fn accept(&mut self, event: Event<T>) -> ControlFlow<()> {
        let Self(report, word) = self;
        word(report, &event);
        report.account_for(&event);
        if report.is_broken || report.is_watched { self.flush() } else { Continue(()) }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.0.flush();
        if self.0.is_broken { Break(()) } else { Continue(()) }
    }
}

/// A reader that has seen enough, such as `head`, is no cause for a message.
fn is_broken_pipe(failure: &Failure) -> bool {
    matches!(failure, Failure::Write(_, error) if error.kind() == ErrorKind::BrokenPipe)
}

/// As in "1 file" and "2 files".
pub fn counted(count: u64, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// Appends `text` to a buffer, which cannot fail.
pub fn push(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a Vec takes every write");
}
