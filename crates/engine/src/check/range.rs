//! Checks one large text in byte ranges, which different machines may take in any order.
//!
//! Each range gives a small summary. Merged, the summaries before a range say all that its findings
//! depend on, so only the ranges that have findings are read a second time.

use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use utf8scan::parallel::{Chunker, Span, View};

use super::{
    Check, Extent, Fault, Finding, Guess, Judge, Wanted, extent::ESCAPE_LEN, judge::MARGIN,
};
use crate::{Event, Input, Name, Positioned, Sink};

/// What a range of a text holds. The default is the empty range at its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RangeSummary {
    /// The offset at which it starts.
    pub start: u64,
    /// Where it ends, and its lines and records.
    pub extent: Extent,
    /// The offset of a fault, if it has any: of the last where each record is checked. Without one,
    /// [`Check::report_range`] finds nothing in it. Merged over a whole text, this is the verdict.
    pub fault: Option<u64>,
    /// What the text was taken for at the first fault.
    pub guess: Option<Guess>,
}

impl RangeSummary {
    /// The summary of this range and the `next`, unless that does not start where this one ends.
    pub fn merge(mut self, next: Self) -> Option<Self> {
        (self.extent.end == next.start).then(|| {
            self.extent.extend(&next.extent);
            let guess = if self.fault.is_some() { self.guess } else { next.guess };
            Self { fault: next.fault.or(self.fault), guess, ..self }
        })
    }
}

impl Check {
    /// Summarises `range` of the plain text called `name`. The ranges may cut it anywhere.
    pub fn summarise_range(
        &self,
        name: &Name,
        input: &Positioned,
        range: Range<u64>,
    ) -> io::Result<RangeSummary> {
        let (mut judge, mut buffer) = (Judge::new(self.of(name)), Vec::new());
        let (check, is_each) = (judge.check, self.wanted == Wanted::EachRecord);
        let (Range { start, end }, mut fault, mut guess) = (open_if_last(input, range), None, None);
        let run_start = if self.profile.json { backslashes_from(input, start)? } else { 0 };
        let mut extent = Extent { end: start, backslashes_from: run_start, ..Extent::default() };
        let work = |it: View<'_>, span| (Extent::of(it, span, &check), self.accepts(it, span));
        let merge = |span: Span, (own, is_clean): (Extent, bool)| {
            if !is_clean && (fault.is_none() || is_each) {
                let view = span.read(input, MARGIN, &mut buffer)?;
                let note = |Fault { kind, offset, .. }| {
                    if fault.replace(offset).is_none() && kind.calls_for_guess() {
                        guess = Guess::of_text(view.bytes, view.start, offset);
                    }
                    if is_each { Ok(offset) } else { Err(()) }
                };
                let _ = self.faults(view, span, extent.backslashes_from, note);
            }
            extent.extend(&own);
            Ok(Continue::<()>(()))
        };
        let _ = Chunker::new().run_views(input, start..end, self.reach(), work, merge)?;
        finish(input, &mut judge, end == u64::MAX && fault.is_none())?;
        Ok(RangeSummary { start, extent, fault: fault.or(judge.last_fault), guess })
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
        if before.fault.is_some() && self.wanted == Wanted::First {
            return Ok(());
        }
        let mut deliver = |findings: &mut Vec<Finding>, _| {
            findings.drain(..).try_for_each(|it| sink.accept(Event::Found(name.clone(), it)))
        };
        let range = open_if_last(input, before.extent.end..end);
        let mut judge = Judge::new(self.of(name));
        judge.skip(&before.extent);
        (judge.last_fault, judge.guess) = (before.fault, before.guess);
        judge.deliver = Some(&mut deliver);
        let is_whole = judge.read_range(input, range.clone(), 0)?.is_continue();
        finish(input, &mut judge, is_whole && range.end == u64::MAX)
    }
}

/// Only the range with the last byte sees the text end, and so a character that the end cuts.
fn open_if_last(input: &Positioned, range: Range<u64>) -> Range<u64> {
    let has_last_byte = input.size().checked_sub(1).is_some_and(|last| range.contains(&last));
    range.start..if has_last_byte { u64::MAX } else { range.end.min(input.size()) }
}

/// [`Extent::backslashes_from`] for all of `input` up to `offset`.
fn backslashes_from(input: &Positioned, offset: u64) -> io::Result<u64> {
    let (mut end, mut buffer) = (offset.saturating_sub(ESCAPE_LEN), vec![0; MARGIN]);
    while end > 0 {
        let start = end.saturating_sub(MARGIN as u64);
        let len = input.fill_at(&mut buffer[..(end - start) as usize], start)?;
        if let Some(last) = buffer[..len].iter().rposition(|&byte| byte != b'\\') {
            return Ok(start + last as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

/// Reports what only the text as a whole shows, if the judge `is_at_end`.
fn finish(input: &Positioned, judge: &mut Judge<'_>, is_at_end: bool) -> io::Result<()> {
    if is_at_end {
        judge.len = input.size();
        judge.finish(&Input::Positioned(input.clone()).head()?);
    }
    Ok(())
}
