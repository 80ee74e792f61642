//! Checks one large text in byte ranges, which different machines may take in any order.
//!
//! Each range gives a small summary. Merged, the summaries before a range say all that its findings
//! depend on, so only the ranges that have findings are read a second time.

use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use utf8scan::Chunk;
use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::Input;

use super::{
    finding::Finding,
    guess::Guess,
    judge::{Judge, MARGIN},
    lines::Lines,
    options::{Check, Wanted},
    read::locate_faults,
    rules::Rules,
    view::View,
};
use crate::event::Event;
use crate::input::{Name, for_each_chunk};

/// What a range of a text holds. The default is the empty range at its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RangeSummary {
    /// The offset at which it starts.
    pub start: u64,
    /// Its line ends, and the offset at which it ends.
    pub lines: Lines,
    /// Whether [`Check::report_range`] may find something in it. Merged over a whole text, this is
    /// the verdict.
    pub has_finding: bool,
    /// What the text was taken for at the first of those findings.
    pub guess: Option<Guess>,
}

impl RangeSummary {
    /// The summary of this range and the `next`, unless that does not start where this one ends.
    pub fn merge(mut self, next: Self) -> Option<Self> {
        (self.lines.end == next.start).then(|| {
            self.lines.extend(next.lines);
            let first = if self.has_finding { self } else { next };
            Self { has_finding: first.has_finding, guess: first.guess, ..self }
        })
    }
}

impl Check {
    /// Summarises `range` of a plain text. The ranges may cut it anywhere.
    ///
    /// ```
    /// use utf8scan_engine::check::{Check, RangeSummary};
    /// use utf8scan_engine::{Event, Name, Positioned};
    ///
    /// let (check, text) = (Check::default(), Positioned::new(b"\xC3\xA9\nb\xFF".to_vec(), 5));
    /// let (mut before, mut events) = (RangeSummary::default(), Vec::new());
    /// for range in [0..1, 1..4, 4..5] {
    ///     let summary = check.summarise_range(&text, range.clone())?;
    ///     if summary.has_finding {
    ///         check.report_range(&Name::of("text"), &text, &before, range.end, &mut events)?;
    ///     }
    ///     before = before.merge(summary).unwrap();
    /// }
    /// assert!(matches!(&events[..], [Event::Found(_, found)] if (found.line, found.column) == (2, 2)));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn summarise_range(
        &self,
        input: &Positioned,
        range: Range<u64>,
    ) -> io::Result<RangeSummary> {
        let (rules, mut buffer) = (Rules::of(self), Vec::new());
        let lines = Lines { end: range.start, ..Lines::default() };
        let mut summary = RangeSummary { start: range.start, lines, ..RangeSummary::default() };
        let work = |chunk: Chunk<'_>| {
            (Lines::of(chunk.bytes, chunk.offset), rules.faults(chunk, Err).err())
        };
        let range = to_end_if_last(input, range);
        let _ = for_each_chunk(input, range.clone(), work, |span, (lines, first_fault)| {
            summary.lines.extend(lines);
            if let Some(fault) = first_fault.filter(|_| !summary.has_finding) {
                summary.has_finding = true;
                if Guess::is_due(fault.kind) {
                    let start = span.read(MARGIN, &mut buffer)?;
                    let view = View { bytes: &buffer, start, is_final: true };
                    summary.guess = Guess::around(view, fault.offset);
                }
            }
            Ok(Continue::<()>(()))
        })?;
        if range.end == u64::MAX && !summary.has_finding {
            let (name, mut findings) = (Name::of(""), Vec::new());
            finish(input, Judge::new(&rules, Wanted::First, &name, &mut findings))?;
            summary.has_finding = !findings.is_empty();
        }
        Ok(summary)
    }

    /// Gives `sink` the findings from where `before` ends up to `end`, exactly as a check of the
    /// whole text has them. `before` is the merged summary of all that precedes the range.
    pub fn report_range(
        &self,
        name: &Name,
        input: &Positioned,
        before: &RangeSummary,
        end: u64,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> io::Result<()> {
        if before.start != 0 {
            let message = "the summary of what precedes a range must start with the text";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        if before.has_finding && self.wanted == Wanted::First {
            return Ok(());
        }
        let rules = Rules::of(self);
        let mut judge = Judge::new(&rules, self.wanted, name, sink);
        judge.skip(before.lines);
        (judge.is_valid, judge.guess) = (!before.has_finding, before.guess);
        let range = to_end_if_last(input, before.lines.end..end);
        if locate_faults(input, range.clone(), 0, &mut judge)?.is_continue()
            && range.end == u64::MAX
        {
            finish(input, judge)?;
        }
        Ok(())
    }
}

/// Only the range with the last byte sees the text end, and so a character that the end cuts.
fn to_end_if_last(input: &Positioned, range: Range<u64>) -> Range<u64> {
    let has_last_byte = input.size().checked_sub(1).is_some_and(|last| range.contains(&last));
    range.start..if has_last_byte { u64::MAX } else { range.end.min(input.size()) }
}

/// Reports what only the text as a whole shows.
fn finish(input: &Positioned, mut judge: Judge<'_, impl Sink<Event<Finding>>>) -> io::Result<()> {
    judge.inspect_head(&Input::Positioned(input.clone()).head()?);
    judge.len = input.size();
    judge.finish();
    Ok(())
}
