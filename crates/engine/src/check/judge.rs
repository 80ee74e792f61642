//! Turns the faults of one text into findings.
//!
//! A finding depends only on the bytes within [`MARGIN`] of it, and waits until it has them. So it
//! is the same however the text is cut into pieces.

use std::ops::ControlFlow::{self, Break, Continue};

use utf8scan::parallel::ordered::Sink;
use utf8scan_detect::{ASCII_UTF16_WINDOW, ascii_utf16};

use super::{
    cause::Cause,
    excerpt::{CONTEXT, Excerpt},
    extent::{Extent, Tracked},
    finding::Finding,
    guess::{Guess, SAMPLE},
    kind::{Fault, Kind},
    options::{Check, Wanted},
    records::Records,
    rules::Rules,
};
use crate::input::{Name, View};
use crate::wide;

/// What a view must hold on either side of the bytes to judge: a sample, and a cut character.
pub const MARGIN: usize = SAMPLE as usize + 8;

pub struct Judge<'a, K> {
    pub rules: &'a Rules,
    pub wanted: Wanted,
    pub tracked: Tracked,
    /// Whether findings get their guess, which takes longer than all the rest of them.
    pub guesses: bool,
    keeps_context: bool,
    pub sink: &'a mut K,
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
    /// The start of a text that is UTF-16 or UTF-32 if its length turns out to fit.
    wide_head: Option<Vec<u8>>,
}

/// Why a scan ends before its bytes do.
enum EarlyEnd {
    Done,
    /// The fault at this offset needs more of the text after it.
    Starved(u64),
}

impl<'a, K: Sink<Finding>> Judge<'a, K> {
    pub fn new(check: &Check, rules: &'a Rules, name: &Name, sink: &'a mut K) -> Self {
        let records = check.records.unwrap_or_else(|| Records::of(name));
        Self {
            rules,
            wanted: check.wanted,
            tracked: Tracked { records, backslashes: rules.follows_backslashes() },
            guesses: true,
            keeps_context: check.context,
            sink,
            len: 0,
            judged: 0,
            unwanted: 0,
            extent: Extent::default(),
            last_fault: None,
            guess: None,
            wide_head: None,
        }
    }

    pub fn is_valid(&self) -> bool {
        self.last_fault.is_none()
    }

    /// Looks at the first [`ASCII_UTF16_WINDOW`] bytes, or all of a shorter text.
    pub fn inspect_head(&mut self, head: &[u8]) {
        let head = &head[..head.len().min(ASCII_UTF16_WINDOW)];
        self.wide_head = wide::by_start(head).map(|_| head.to_vec());
    }

    /// Passes over the next stretch, which has no fault.
    pub fn skip(&mut self, stretch: &Extent) {
        self.extent.extend(stretch);
        self.judged = stretch.end;
    }

    /// Judges on to `end`, or to a fault that needs more than `view` has. Breaks when no more
    /// findings are wanted.
    pub fn scan(&mut self, view: View<'_>, end: u64, is_last: bool) -> ControlFlow<()> {
        let (range, from) = (self.judged..end, self.extent.backslashes_from);
        self.judged =
            match self.rules.faults(view, range, is_last, from, |it| self.report(view, it)) {
                Ok(()) => end,
                Err(EarlyEnd::Starved(offset)) => offset,
                Err(EarlyEnd::Done) => return Break(()),
            };
        if !is_last {
            self.extent.advance(view, self.judged, self.tracked);
        }
        Continue(())
    }

    /// Ends a text that was read to its end.
    pub fn finish(&mut self) {
        if let Some(head) = self.wide_head.take()
            && self.is_valid()
            && let Some(encoding) = ascii_utf16(&head, self.len)
        {
            self.report_whole(Kind::Wide(encoding), &head);
        }
    }

    /// Reports what the text is as a whole, at the first bytes of its `head`.
    pub fn report_whole(&mut self, kind: Kind, head: &[u8]) {
        let len = if matches!(kind, Kind::Wide(wide) if wide.is_utf16()) { 2 } else { 4 };
        self.extent = Extent::default();
        let view = View { bytes: head, start: 0, is_final: true };
        let _ = self.report(view, Fault { kind, offset: 0, len: len.min(head.len()) });
    }

    /// Returns the offset before which no more faults are wanted.
    #[inline]
    fn report(&mut self, view: View<'_>, fault: Fault) -> Result<u64, EarlyEnd> {
        let Fault { kind, offset, len } = fault;
        if self.wanted == Wanted::Verdict {
            self.last_fault = Some(offset);
            return Err(EarlyEnd::Done);
        }
        if offset < self.unwanted {
            return Ok(self.unwanted);
        }
        self.extent.advance(view, offset, self.tracked);
        let records = self.extent.records(self.tracked.records);
        let is_each = self.wanted == Wanted::EachRecord;
        // What a guess is about: the text, or with `is_each` the record.
        let (mut subject, mut unwanted) = (view, offset + len as u64);
        if is_each {
            let sample = view.get(offset..offset + SAMPLE + 1);
            let rest_len = self.tracked.records.rest_len(sample, self.extent.quotes.is_odd);
            unwanted = offset + rest_len.unwrap_or(sample.len()) as u64;
            if self.last_fault.is_some_and(|last| last >= records.next_start) {
                self.unwanted = unwanted;
                return Ok(unwanted);
            }
            let (start, is_final) = (records.next_start.max(view.start), view.is_final);
            // An LF may yet follow a CR.
            let is_final =
                is_final || rest_len.is_some() && !view.get(unwanted - 1..unwanted + 1).eq(b"\r");
            subject = View { bytes: view.get(start..unwanted), start, is_final };
        }
        let is_first = is_each || self.is_valid();
        let needs_guess = is_first && self.guesses && Guess::is_due(kind);
        let onward = view.get(offset..u64::MAX);
        let has_excerpt = || onward.len() >= len + CONTEXT || onward[len..].contains(&b'\n');
        let has_sample = !needs_guess || subject.is_final || onward.len() as u64 > SAMPLE;
        if !(view.is_final || has_sample && has_excerpt()) {
            return Err(EarlyEnd::Starved(offset));
        }
        if is_first {
            self.guess = match is_each {
                _ if !needs_guess => None,
                true => Guess::of_record(subject, offset),
                false => Guess::of_text(subject, offset),
            };
        }
        (self.last_fault, self.unwanted) = (Some(offset), unwanted);

        let (line, column) = self.extent.position(offset);
        let before = view.get(offset - (column - 1).min(CONTEXT as u64)..offset);
        let (cause, guess) = match kind {
            Kind::IllFormed(kind) => (Cause::of(kind, before, onward, len, self.guess), self.guess),
            Kind::Wide(encoding) => (None, Some(Guess { encoding, is_clear: true })),
            _ => (None, self.guess),
        };
        let guess = guess.filter(|_| is_first && !cause.is_some_and(Cause::is_utf8_damage));
        let record = (self.tracked.records == Records::Csv).then_some(records.count + 1);
        let record_start = records.next_start;
        let mut excerpt = Excerpt::new(onward, len);
        if self.keeps_context {
            excerpt.add_context(before, &onward[len..]);
        }
        let finding =
            Finding { kind, offset, line, column, record, record_start, excerpt, cause, guess };
        match self.sink.accept(finding) {
            Continue(()) if self.wanted != Wanted::First => Ok(unwanted),
            _ => Err(EarlyEnd::Done),
        }
    }
}
