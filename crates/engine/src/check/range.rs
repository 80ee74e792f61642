//! Checks one large text in byte ranges, which different machines may take in any order.
//!
//! Each range gives a small summary. Merged, the summaries before a range say all that its findings
//! depend on, so only the ranges that have findings are read a second time.

use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::Input;

use super::{
    extent::{ESCAPE_LEN, Extent},
    finding::Finding,
    guess::Guess,
    judge::{Judge, MARGIN},
    kind::Fault,
    options::{Check, Wanted},
    read::locate_faults,
    rules::Rules,
};
use crate::event::Event;
use crate::input::{Name, Span, View, for_each_chunk};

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
    ///
    /// ```
    /// use utf8scan_engine::check::{Check, RangeSummary};
    /// use utf8scan_engine::{Event, Name, Positioned};
    ///
    /// let (check, text) = (Check::default(), Positioned::new(b"\xC3\xA9\nb\xFF".to_vec(), 5));
    /// let (name, mut before, mut events) = (Name::of("text"), RangeSummary::default(), Vec::new());
    /// for range in [0..1, 1..4, 4..5] {
    ///     let summary = check.summarise_range(&name, &text, range.clone())?;
    ///     if summary.fault.is_some() {
    ///         check.report_range(&name, &text, &before, range.end, &mut events)?;
    ///     }
    ///     before = before.merge(summary).unwrap();
    /// }
    /// assert!(matches!(&events[..], [Event::Found(_, found)] if (found.line, found.column) == (2, 2)));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn summarise_range(
        &self,
        name: &Name,
        input: &Positioned,
        range: Range<u64>,
    ) -> io::Result<RangeSummary> {
        let (rules, mut findings, mut buffer) = (Rules::of(self), Vec::new(), Vec::new());
        let judge = Judge::new(self, &rules, name, &mut findings);
        let (tracked, is_each) = (judge.tracked, self.wanted == Wanted::EachRecord);
        let mut extent = Extent { end: range.start, ..Extent::default() };
        if tracked.backslashes {
            extent.backslashes_from = backslashes_from(input, range.start)?;
        }
        let mut summary = RangeSummary { start: range.start, extent, fault: None, guess: None };
        let work = |view: View<'_>, span: &Span<'_>| {
            (
                Extent::of(view, span.range(), tracked),
                rules.accept(view, span.range(), span.is_last),
            )
        };
        let range = to_end_if_last(input, range);
        let _ = for_each_chunk(
            input,
            range.clone(),
            rules.reach(),
            work,
            |span, (extent, is_clean)| {
                if !is_clean && (summary.fault.is_none() || is_each) {
                    let (view, from) =
                        (span.read(MARGIN, &mut buffer)?, summary.extent.backslashes_from);
                    let note = |Fault { kind, offset, .. }| {
                        if summary.fault.replace(offset).is_none() && Guess::is_due(kind) {
                            summary.guess = Guess::of_text(view, offset);
                        }
                        if is_each { Ok(offset) } else { Err(()) }
                    };
                    let _ = rules.faults(view, span.range(), span.is_last, from, note);
                }
                summary.extent.extend(&extent);
                Ok(Continue::<()>(()))
            },
        )?;
        if range.end == u64::MAX && summary.fault.is_none() {
            summary.fault = finish(input, judge)?;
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
        if before.fault.is_some() && self.wanted == Wanted::First {
            return Ok(());
        }
        let rules = Rules::of(self);
        let mut named = |finding| sink.accept(Event::Found(name.clone(), finding));
        let mut judge = Judge::new(self, &rules, name, &mut named);
        judge.skip(&before.extent);
        (judge.last_fault, judge.guess) = (before.fault, before.guess);
        let range = to_end_if_last(input, before.extent.end..end);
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

/// Reports what only the text as a whole shows, and returns the judge's last fault.
fn finish(input: &Positioned, mut judge: Judge<'_, impl Sink<Finding>>) -> io::Result<Option<u64>> {
    judge.inspect_head(&Input::Positioned(input.clone()).head()?);
    judge.len = input.size();
    judge.finish();
    Ok(judge.last_fault)
}
