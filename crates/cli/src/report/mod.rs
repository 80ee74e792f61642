//! Everything that the command prints, and the exit status that follows from it.

mod console;
mod held;
pub(crate) mod json;
mod output;
mod progress;
mod window;

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
};

use serde::Serialize;

use self::{
    console::Console,
    held::Held,
    json::JsonName,
    output::{Output, Stream},
};
use crate::{Status, escape, input::Name};
pub use output::Tally;
pub use progress::Progress;
pub use window::Turn;

/// How much output may wait in a report before it is handed on.
const PENDING_LIMIT: usize = 64 << 10;

/// How a report reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Format {
    /// Failures and skips are also JSON records on standard output.
    pub json: bool,
    /// Skips are listed, not only counted.
    pub verbose: bool,
    /// There is no progress bar and no closing count.
    pub quiet: bool,
}

/// Where a report's output goes.
trait Sink {
    /// Takes what is in `output`, and breaks once nothing more can be written.
    fn accept(&mut self, output: &mut Output) -> ControlFlow<()>;
}

/// Collects results, failures and counts. Writing never fails: once standard output is gone,
/// [`proceed`](Self::proceed) breaks, and [`finish`](Self::finish) gives a failing status.
pub struct Report<'a> {
    format: Format,
    output: Output,
    held: Held,
    sink: Box<dyn Sink + Send + 'a>,
    turn: Turn<'a>,
    /// Whether someone watches, so that the results of a job should not wait for more.
    eager: bool,
    flow: ControlFlow<()>,
}

impl<'a> Report<'a> {
    /// A report to standard output and standard error.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            output: Output::default(),
            held: Held::default(),
            sink: Box::new(Console::new()),
            turn: Turn::FIRST,
            eager: io::stdout().is_terminal(),
            flow: ControlFlow::Continue(()),
        }
    }

    /// This report's place among the jobs of [`in_order`](Self::in_order).
    pub fn turn(&self) -> Turn<'a> {
        self.turn
    }

    /// How it reads.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The counts so far.
    pub fn tally(&mut self) -> &mut Tally {
        &mut self.output.tally
    }

    /// Appends whole lines to standard output.
    #[inline]
    pub fn result(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(self.output.buffer(Stream::Out));
        if self.output.len() >= PENDING_LIMIT {
            self.flush();
        }
    }

    /// Prints a line to standard output. The caller escapes what it quotes.
    pub fn line(&mut self, line: impl Display) {
        self.result(|out| push_line(out, line));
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
        push_line(self.output.buffer(Stream::Err), line);
        self.flush();
    }

    /// Says that `name` could not be read or written, which makes the status a failure.
    pub fn failure(&mut self, name: Name<'_>, cause: impl Display) {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "failure")]
        struct Record<'a> {
            #[serde(flatten)]
            name: JsonName<'a>,
            message: &'a str,
        }
        self.tally().failed += 1;
        let message = &cause.to_string();
        if self.format.json {
            self.record(&Record { name: JsonName(name), message });
        }
        self.note(format_args!("utf8scan: {name}: {}", escape::text(message.as_bytes())));
    }

    /// Counts `name` as left unread on purpose.
    pub fn skipped(&mut self, name: Name<'_>, reason: &str) {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "skipped")]
        struct Record<'a> {
            #[serde(flatten)]
            name: JsonName<'a>,
            reason: &'a str,
        }
        self.tally().skipped += 1;
        if self.format.json {
            self.record(&Record { name: JsonName(name), reason });
        } else if self.format.verbose {
            self.note(format_args!("{name}: skipped: {reason}"));
        }
    }

    /// Prints the counts, as in "3 files `done`, 1 `faulty`, 2 skipped".
    pub fn summary(&mut self, done: &str, faulty: &str) {
        let tally @ Tally { files, invalid, skipped, failed, .. } = *self.tally();
        if self.format.json {
            self.record(&tally);
        }
        if !self.format.quiet {
            let first = format!("{files} file{} {done}", if files == 1 { "" } else { "s" });
            self.counts(first, &[(invalid, faulty), (skipped, "skipped"), (failed, "failed")]);
        }
    }

    /// Prints a closing line: `first`, and those of the `others` that are not 0.
    pub fn counts(&mut self, first: impl Display, others: &[(u64, &str)]) {
        let shown = others.iter().filter(|&&(count, _)| count > 0);
        let rest: String = shown.map(|(count, what)| format!(", {count} {what}")).collect();
        self.note(format_args!("{first}{rest}"));
    }

    /// Hands on what is waiting.
    pub fn flush(&mut self) {
        self.flow = self.sink.accept(&mut self.output);
    }

    /// Takes over the output of a job.
    fn absorb(&mut self, output: &mut Output) {
        let urgent = output.runs().any(|(stream, _)| self.eager || stream == Stream::Err);
        self.output.append(output);
        if urgent || self.output.len() >= PENDING_LIMIT {
            self.flush();
        }
    }

    /// Whether to go on: it breaks once standard output can no longer be written.
    pub fn proceed(&self) -> ControlFlow<()> {
        self.flow
    }

    /// Prints what is waiting, and gives the status that the counts add up to.
    pub fn finish(mut self) -> Status {
        self.flush();
        match self.output.tally.status() {
            Status::Fine if self.flow.is_break() => Status::Failure,
            status => status,
        }
    }
}

/// Appends `text` to a buffer, which cannot fail.
pub(crate) fn push(out: &mut Vec<u8>, text: impl Display) {
    write!(out, "{text}").expect("a Vec takes every write");
}

fn push_line(out: &mut Vec<u8>, line: impl Display) {
    push(out, line);
    out.push(b'\n');
}
