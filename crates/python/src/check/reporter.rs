//! Turns the engine's events into the command's JSON, and ends it with their summary.

use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};

use utf8scan_cli::{count_fields, push_fields, push_start, push_summary, push_unread};
use utf8scan_engine::check::{Counts, Finding, Kind};
use utf8scan_engine::{Event, Failure, Name, Run, Sink, Summary};

use super::scan::{Caller, Output};

/// What the engine calls the format. Python reads such files, through pyarrow.
pub const PARQUET: &str = "Parquet file";
/// How much JSON may wait before it is sent.
const MAX_PENDING: usize = 64 << 10;

/// Appends the line of `check --json` for `event`, if it has one.
pub fn push_record(out: &mut Vec<u8>, event: &Event<Finding>) {
    let Event::Found(name, finding) = event else { return push_unread(out, event) };
    push_start(out, "finding", Some(name));
    push_fields(out, &[], finding);
}

pub struct Reporter<'a> {
    caller: &'a Caller,
    run: &'a Run,
    pending: Vec<u8>,
    summary: Summary,
    counts: Counts,
    /// Whether the text that is judged next is a Parquet file.
    is_parquet: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(caller: &'a Caller, run: &'a Run) -> Self {
        let (pending, summary, counts) = Default::default();
        Self { caller, run, pending, summary, counts, is_parquet: false }
    }

    /// Sends `output` after the records so far.
    pub fn send(&mut self, output: Output) -> ControlFlow<()> {
        self.flush()?;
        self.caller.send(output)
    }

    /// Leaves the file called `name` to the caller.
    pub fn hand_over(&mut self, name: &Name) -> ControlFlow<()> {
        self.send(Output::Name(name.path().into()))
    }

    pub fn finish(mut self) {
        push_summary(&mut self.pending, &self.summary, count_fields(&self.counts));
        let _ = self.flush();
    }
}

impl Sink<Event<Finding>> for Reporter<'_> {
    fn accept(&mut self, event: Event<Finding>) -> ControlFlow<()> {
        match &event {
            Event::Skipped(name, PARQUET) if name.members().is_empty() && !self.run.text_only => {
                return self.hand_over(name);
            }
            // The engine may still be reading it.
            Event::Found(_, Finding { kind: Kind::Binary(PARQUET), .. }) => {
                self.is_parquet = true;
                return Continue(());
            }
            Event::Judged(name, _) if mem::take(&mut self.is_parquet) => {
                return self.hand_over(name);
            }
            Event::Failed(name, _) if mem::take(&mut self.is_parquet) => self.hand_over(name)?,
            // A check of ranges does not know that the bytes are to be taken as they are.
            Event::Found(_, Finding { kind: Kind::Wide(_), .. }) if self.run.raw => {
                return Continue(());
            }
            // Only the caller knows whether its other scans found something to check.
            Event::Failed(_, Failure::NoText) => return Continue(()),
            Event::Found(_, finding) => self.counts.add(finding),
            _ => {}
        }
        self.summary.count(&event);
        push_record(&mut self.pending, &event);
        let more_may_follow = matches!(event, Event::Found(..));
        if more_may_follow && self.pending.len() < MAX_PENDING {
            Continue(())
        } else {
            self.flush()
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        match self.pending.is_empty() {
            true if self.caller.control.is_cancelled() => Break(()),
            true => Continue(()),
            false => self.caller.send(Output::Lines(mem::take(&mut self.pending))),
        }
    }
}
