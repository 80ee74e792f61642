//! Checks one large text in byte ranges, which different machines may take in any order.
//!
//! Each range gives a small summary. Merged, the summaries before a range say all that its findings
//! depend on, so only the ranges that have findings are read a second time.

use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::Input;
use utf8scan_detect::Guess;

use super::extent::{ESCAPE_LEN, Extent};
use super::judge::{Judge, MARGIN};
use super::options::{Check, Wanted};
use super::{finding::Finding, kind::Fault, read::locate_faults, rules::Rules};
use crate::input::{Span, View, for_each_chunk};
use crate::{event::Event, name::Name};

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
        let (rules, mut buffer, range) =
            (Rules::of(self), Vec::new(), to_end_if_last(input, range));
        let mut judge = Judge::new(self, &rules, name);
        let (tracked, is_each) = (judge.tracked, self.wanted == Wanted::EachRecord);
        let (start, mut fault, mut guess) = (range.start, None, None);
        let backslashes_from =
            if tracked.backslashes { backslashes_from(input, start)? } else { 0 };
        let mut extent = Extent { end: start, backslashes_from, ..Extent::default() };
        let work = |view: View<'_>, span: Span| {
            (Extent::of(view, span, tracked), rules.accept(view, span))
        };
        let _ =
            for_each_chunk(input, range.clone(), rules.reach(), work, |span, (own, is_clean)| {
                if !is_clean && (fault.is_none() || is_each) {
                    let view = span.read(input, MARGIN, &mut buffer)?;
                    let _ = rules.faults(
                        view,
                        span,
                        extent.backslashes_from,
                        |Fault { kind, offset, .. }| {
                            if fault.replace(offset).is_none() && kind.calls_for_guess() {
                                guess = Guess::of_text(
                                    view.bytes,
                                    view.start,
                                    (offset - view.start) as usize,
                                );
                            }
                            if is_each { Ok(offset) } else { Err(()) }
                        },
                    );
                }
                Ok(Continue(extent.extend(&own)))
            })?;
        if range.end == u64::MAX && fault.is_none() {
            finish(input, &mut judge)?;
        }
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
        let (rules, range) = (Rules::of(self), to_end_if_last(input, before.extent.end..end));
        let mut judge = Judge::new(self, &rules, name);
        judge.skip(&before.extent);
        (judge.last_fault, judge.guess) = (before.fault, before.guess);
        judge.deliver = Some(&mut deliver);
        let is_whole = locate_faults(input, range.clone(), 0, &mut judge)?.is_continue();
        if is_whole && range.end == u64::MAX { finish(input, &mut judge) } else { Ok(()) }
    }
}

/// Only the range with the last byte sees the text end, and so a character that the end cuts.
fn to_end_if_last(input: &Positioned, range: Range<u64>) -> Range<u64> {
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

/// Reports what only the text as a whole shows.
fn finish(input: &Positioned, judge: &mut Judge<'_>) -> io::Result<()> {
    judge.len = input.size();
    Input::Positioned(input.clone()).head().map(|head| judge.finish(&head))
}
