//! Everything that the command prints, and the exit status that follows from it.

pub mod json;
mod progress;

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;

use serde::Serialize;
use utf8scan_engine::archive::Limit;
use utf8scan_engine::{Control, Event, Failure, Filter, Name, Sink, Summary};

use self::{
    json::{JsonName, Unread},
    progress::Progress,
};
use crate::{escape, status::Status, stdio};

/// How much output may wait before it is written.
const MAX_PENDING: usize = 64 << 10;

/// How a report reads.
#[derive(Clone, Copy, Default)]
pub struct Format {
    /// Failures and skips are also JSON records on standard output.
    pub json: bool,
    /// Skips are listed, not only counted.
    pub verbose: bool,
    /// There is no progress bar and no closing count.
    pub quiet: bool,
}

/// Writing never fails: once standard output is gone, the [sink](Self::sink) ends the run, and
/// [`finish`](Self::finish) gives a failing status.
pub struct Report {
    pub format: Format,
    pending: Vec<u8>,
    /// Whether someone watches, so that results should not wait for more.
    is_watched: bool,
    is_broken: bool,
    status: Status,
    progress: Option<Progress>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        let (is_watched, status) = (io::stdout().is_terminal(), Status::Fine);
        Self { format, pending: Vec::new(), is_watched, is_broken: false, status, progress: None }
    }

    /// Starts the bar for a run over `paths`, if standard error is a terminal.
    pub fn show_progress(&mut self, paths: &[PathBuf], filter: &Filter) -> Control {
        if self.format.quiet || !io::stderr().is_terminal() {
            return Control::default();
        }
        let (progress, control) = Progress::start(paths.to_vec(), filter.clone());
        self.progress = Some(progress);
        control
    }

    /// A sink that has `word` print each event, and then reports skips and failures itself.
    pub fn sink<T>(
        &mut self,
        word: impl FnMut(&mut Self, &Event<T>) + Send,
    ) -> impl Sink<Event<T>> {
        EventSink(self, word)
    }

    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Appends whole lines to standard output.
    #[inline]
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
    pub fn record(&mut self, record: &impl Serialize) {
        self.result(|out| {
            json::push(out, record);
            out.push(b'\n');
        });
    }

    /// Prints a line to standard error. The caller escapes what it quotes.
    pub fn note(&mut self, line: impl Display) {
        self.flush();
        if !self.is_broken {
            self.warn(line);
        }
    }

    /// Says that `name` could not be read or written, which makes the status a failure.
    pub fn failure(&mut self, name: &Name, cause: impl Display) {
        self.raise(Status::Failure);
        let message = &cause.to_string();
        if self.format.json {
            self.record(&Unread::Failure { name: JsonName(name), message });
        }
        let (name, message) = (escape::name(name), escape::text(message.as_bytes()));
        self.note(format_args!("utf8scan: {name}: {message}"));
    }

    /// Says, if that is wanted, that `name` was left unread on purpose.
    pub fn skipped(&mut self, name: &Name, reason: &str) {
        if self.format.json {
            self.record(&Unread::Skipped { name: JsonName(name), reason });
        } else if self.format.verbose {
            self.note(format_args!("{}: skipped: {reason}", escape::name(name)));
        }
    }

    /// Prints the counts, as in "3 files `done`, 1 `faulty`, 2 skipped".
    pub fn summary(&mut self, summary: &Summary, done: &str, faulty: &str) {
        let Summary { files, invalid, skipped, failed, .. } = *summary;
        if !self.format.quiet {
            let first = format!("{files} file{} {done}", if files == 1 { "" } else { "s" });
            self.counts(first, &[(invalid, faulty), (skipped, "skipped"), (failed, "failed")]);
        }
    }

    /// Prints a closing line: `first`, and those of the `others` that are not 0.
    pub fn counts(&mut self, first: impl Display, others: &[(u64, &str)]) {
        let shown = others.iter().filter(|&&(count, _)| count > 0);
        let rest: String = shown.map(|(count, what)| format!(", {count} {what}")).collect();
        self.progress = None;
        self.note(format_args!("{first}{rest}"));
    }

    /// Prints what is waiting, and gives the status.
    pub fn finish(mut self) -> Status {
        self.flush();
        if self.is_broken && self.status == Status::Fine { Status::Failure } else { self.status }
    }

    fn flush(&mut self) {
        if !self.pending.is_empty()
            && !self.is_broken
            && let Err(error) = self.without_bar(|| stdio::print(&self.pending))
        {
            self.is_broken = true;
            // A reader that has seen enough, such as `head`, is no cause for a message.
            if error.kind() != ErrorKind::BrokenPipe {
                self.raise(Status::Failure);
                self.warn(format_args!("utf8scan: standard output: {error}"));
            }
        }
        self.pending.clear();
    }

    /// If standard error fails there is nowhere left to say so, and the status still tells.
    fn warn(&self, line: impl Display) {
        let _ = self.without_bar(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.progress {
            Some(progress) => progress.suspend(print),
            None => print(),
        }
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.is_broken { Break(()) } else { Continue(()) }
    }
}

struct EventSink<'a, F>(&'a mut Report, F);

impl<T, F: FnMut(&mut Report, &Event<T>) + Send> Sink<Event<T>> for EventSink<'_, F> {
    #[inline]
    fn accept(&mut self, event: Event<T>) -> ControlFlow<()> {
        let Self(report, word) = self;
        word(report, &event);
        match event {
            Event::Found(..) => return report.flow(),
            Event::Judged(_, verdict) if verdict.is_valid => {}
            Event::Judged(..) => report.raise(Status::Finding),
            Event::Skipped(name, reason) => report.skipped(&name, reason),
            Event::Failed(name, failure) => report.failure(&name, describe(&failure)),
        }
        if report.is_watched { self.flush() } else { report.flow() }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.0.flush();
        self.0.flow()
    }
}

/// What went wrong, and which flag would let it through.
pub fn describe(failure: &Failure) -> String {
    let flag = match failure {
        Failure::Archive(error) => error.limit().map(|limit| match limit {
            Limit::Depth => "--max-depth",
            Limit::TarHeader => "--max-tar-header",
            Limit::Expansion => "--max-expansion",
        }),
        _ => None,
    };
    flag.map_or_else(|| failure.to_string(), |flag| format!("{failure} ({flag} raises the limit)"))
}

/// Appends `text` to a buffer, which cannot fail.
pub fn push(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a Vec takes every write");
}

/// Appends `label` and `number`, much faster than formatting would.
#[inline(always)]
pub fn push_number(out: &mut Vec<u8>, label: &str, number: u64) {
    out.extend_from_slice(label.as_bytes());
    match u8::try_from(number) {
        Ok(digit @ 0..=9) => out.push(b'0' + digit),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}
