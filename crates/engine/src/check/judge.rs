//! Turns the faults of one text into findings.
//!
//! A finding depends only on the bytes within [`MARGIN`] of it, and waits until it has them. So it
//! is the same however the text is cut into pieces.

use std::ops::ControlFlow::{self, Break, Continue};

use utf8scan::parallel::{Span, View};
use utf8scan_detect::{Guess, LikelyCause, ascii_utf16};

use super::{CONTEXT, Check, Ends, Excerpt, Extent, Fault, Finding, Kind, Records, Wanted};

/// What a view must hold on either side of the bytes to judge: a sample, and a cut character.
pub const MARGIN: usize = Guess::REACH + 8;

/// Takes the findings that wait, and is told whether the next can be a long time coming.
pub type Deliver<'a> = dyn FnMut(&mut Vec<Finding>, bool) -> ControlFlow<()> + 'a;

#[derive(Default)]
pub struct Judge<'a> {
    pub check: Check,
    /// Whether findings go without their guess, which takes longer than all the rest of them.
    pub skips_guesses: bool,
    pub findings: Vec<Finding>,
    /// Without it they are kept. It is called once more than `batch_len` of them wait.
    pub deliver: Option<&'a mut Deliver<'a>>,
    pub batch_len: usize,
    /// The length of the text, as far as is known.
    pub len: u64,
    /// Every fault that ends before this offset has been dealt with.
    pub judged: u64,
    /// No fault before this offset is wanted. A scan that resumes may come across some again.
    unwanted: u64,
    pub extent: Extent,
    pub last_fault: Option<u64>,
    /// What the text was taken for at its first finding.
    pub guess: Option<Guess>,
}

/// Why a scan ends before its bytes do.
enum EarlyEnd {
    Done,
    /// The fault at this offset needs more of the text after it.
    Starved(u64),
}

impl Judge<'_> {
    pub fn new(check: Check) -> Self {
        Self { check, ..Self::default() }
    }

    pub fn is_valid(&self) -> bool {
        self.last_fault.is_none()
    }

    /// Offers the findings that wait. Breaks once the run has ended.
    pub fn offer(&mut self, is_pause: bool) -> ControlFlow<()> {
        self.deliver.as_mut().map_or(Continue(()), |deliver| deliver(&mut self.findings, is_pause))
    }

    /// Passes over the next stretch, which has no fault.
    pub fn skip(&mut self, stretch: &Extent) {
        self.extent.extend(stretch);
        self.judged = stretch.end;
    }

    /// Judges on to `end`, or to a fault that needs more than `view` has. Breaks when no more
    /// findings are wanted.
    pub fn scan(&mut self, view: View<'_>, end: u64, is_last: bool) -> ControlFlow<()> {
        let (span, check) = (Span { start: self.judged, end, is_last }, self.check);
        let from = self.extent.backslashes_from;
        self.judged = match check.faults(view, span, from, |fault| self.report(view, fault)) {
            Ok(()) => end,
            Err(EarlyEnd::Starved(offset)) => offset,
            Err(EarlyEnd::Done) => return Break(()),
        };
        if !is_last {
            self.extent.advance(view, self.judged, &self.check);
        }
        Continue(())
    }

    /// Ends a text that was read to its end, and reports what only its `head` and length show.
    pub fn finish(&mut self, head: &[u8]) {
        if let Some(encoding) = ascii_utf16(head, self.len).filter(|_| self.is_valid()) {
            self.report_whole(Kind::Wide(encoding), head);
        }
    }

    /// Reports what the text is as a whole, at the first bytes of its `head`.
    pub fn report_whole(&mut self, kind: Kind, head: &[u8]) {
        let len = if matches!(kind, Kind::Wide(wide) if wide.is_utf16()) { 2 } else { 4 };
        let fault = Fault { kind, offset: 0, len: len.min(head.len()) };
        self.extent = Extent::default();
        let _ = self.report(View::closed(head, 0), fault);
    }

    /// Returns the offset before which no more faults are wanted.
    #[inline(always)]
    fn report(&mut self, view: View<'_>, fault: Fault) -> Result<u64, EarlyEnd> {
        let (Fault { kind, offset, len }, wanted) = (fault, self.check.wanted);
        if wanted == Wanted::Verdict {
            self.last_fault = Some(offset);
            return Err(EarlyEnd::Done);
        }
        if offset < self.unwanted {
            return Ok(self.unwanted);
        }
        self.extent.advance(view, offset, &self.check);
        let (is_each, onward) = (wanted == Wanted::EachRecord, view.get(offset..u64::MAX));
        // What a guess is about: the text, or with `is_each` the record.
        let (mut subject, mut end) = (view, offset + len as u64);
        if is_each {
            let start = self.extent.records(self.check.records()).next_start;
            let sample = &onward[..onward.len().min(Guess::REACH + 1)];
            let rest_len = self.check.records().rest_len(sample, self.extent.quotes.is_odd);
            end = offset + rest_len.unwrap_or(sample.len()) as u64;
            if self.last_fault.is_some_and(|last| last >= start) {
                self.unwanted = end;
                return Ok(end);
            }
            // An LF may yet follow a CR.
            let has_end = rest_len.is_some() && view.get(end - 1..end + 1) != b"\r";
            let is_final = view.is_final || has_end;
            subject = View { bytes: view.get(start..end), start: start.max(view.start), is_final };
        }
        let is_first = is_each || self.is_valid();
        let needs_guess = is_first && !self.skips_guesses && kind.calls_for_guess();
        let has_excerpt = || onward.len() >= len + CONTEXT || onward[len..].contains(&b'\n');
        let has_sample = !needs_guess || subject.is_final || onward.len() > Guess::REACH;
        if !(view.is_final || has_sample && has_excerpt()) {
            return Err(EarlyEnd::Starved(offset));
        }
        if is_first {
            let guess = if is_each { Guess::of_record } else { Guess::of_text };
            self.guess = needs_guess.then(|| guess(subject.bytes, subject.start, offset)).flatten();
        }
        (self.last_fault, self.unwanted) = (Some(offset), end);
        self.findings.push(self.describe(view, fault, is_first));
        let is_stopped = self.findings.len() > self.batch_len && self.offer(false).is_break();
        if is_stopped || wanted == Wanted::First { Err(EarlyEnd::Done) } else { Ok(end) }
    }

    /// The finding for a fault that the extent has just reached.
    #[inline(always)]
    pub fn describe(&self, view: View<'_>, fault: Fault, is_first: bool) -> Finding {
        let Fault { kind, offset, len } = fault;
        let (line, column) = self.extent.position(offset);
        let around = view.get(offset - (column - 1).min(CONTEXT as u64)..u64::MAX);
        let onward = view.get(offset..u64::MAX);
        let before = &around[..around.len() - onward.len()];
        let (cause, guess) = match kind {
            Kind::IllFormed(kind) => {
                (LikelyCause::of(kind, before, onward, len, self.guess), self.guess)
            }
            Kind::Wide(encoding) => (None, Some(Guess { encoding, is_clear: true })),
            _ => (None, self.guess),
        };
        let guess = guess.filter(|_| is_first && !cause.is_some_and(LikelyCause::is_utf8_damage));
        let Ends { count, next_start: record_start } = self.extent.records(self.check.records());
        let record = (self.check.records() == Records::Csv).then_some(count + 1);
        let excerpt = if self.check.context {
            let (after, end) = (&onward[len..onward.len().min(len + CONTEXT)], before.len() + len);
            let after_len = Records::Lines.rest_len(after, false).unwrap_or(after.len());
            Excerpt::new(around, end + after_len, before.len()..end)
        } else {
            Excerpt::new(onward, onward.len().min(len + 1), 0..len)
        };
        Finding { kind, offset, line, column, record, record_start, excerpt, cause, guess }
    }
}
