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
    finding::Finding,
    guess::{Guess, SAMPLE},
    kind::Kind,
    lines::Lines,
    options::Wanted,
    rules::{Fault, Rules},
    view::View,
};
use crate::{event::Event, input::Name, wide};

/// What a view must hold on either side of the bytes to judge: a sample, and a cut character.
pub const MARGIN: usize = SAMPLE as usize + 8;

pub struct Judge<'a, K> {
    pub rules: &'a Rules,
    pub wanted: Wanted,
    name: &'a Name,
    pub sink: &'a mut K,
    /// The length of the text, as far as is known.
    pub len: u64,
    /// Every fault that ends before this offset has been dealt with.
    pub judged: u64,
    /// Where the last finding ended. A scan that resumes may come across it again.
    reported: u64,
    lines: Lines,
    pub is_valid: bool,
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

impl<'a, K: Sink<Event<Finding>>> Judge<'a, K> {
    pub fn new(rules: &'a Rules, wanted: Wanted, name: &'a Name, sink: &'a mut K) -> Self {
        Self {
            rules,
            wanted,
            name,
            sink,
            len: 0,
            judged: 0,
            reported: 0,
            lines: Lines::default(),
            is_valid: true,
            guess: None,
            wide_head: None,
        }
    }

    /// Looks at the first [`ASCII_UTF16_WINDOW`] bytes, or all of a shorter text.
    pub fn inspect_head(&mut self, head: &[u8]) {
        let head = &head[..head.len().min(ASCII_UTF16_WINDOW)];
        self.wide_head = wide::by_start(head).map(|_| head.to_vec());
    }

    /// Passes over the next stretch, which has no fault.
    pub fn skip(&mut self, lines: Lines) {
        self.lines.extend(lines);
        self.judged = lines.end;
    }

    /// Judges on to `end`, or to a fault that needs more than `view` has. Breaks when no more
    /// findings are wanted.
    pub fn scan(&mut self, view: View<'_>, end: u64, is_last: bool) -> ControlFlow<()> {
        let chunk = view.chunk(self.judged, view.get(self.judged..end), is_last);
        self.judged = match self.rules.faults(chunk, |fault| self.report(view, fault)) {
            Ok(()) => end,
            Err(EarlyEnd::Starved(offset)) => offset,
            Err(EarlyEnd::Done) => return Break(()),
        };
        if !is_last {
            self.count_lines(view, self.judged);
        }
        Continue(())
    }

    /// Ends a text that was read to its end.
    pub fn finish(&mut self) {
        if let Some(head) = self.wide_head.take()
            && self.is_valid
            && let Some(encoding) = ascii_utf16(&head, self.len)
        {
            self.lines = Lines::default();
            let view = View { bytes: &head, start: 0, is_final: true };
            let len = if encoding.is_utf16() { 2 } else { 4 };
            let _ = self.report(view, Fault { kind: Kind::Wide(encoding), offset: 0, len });
        }
    }

    #[inline]
    fn report(
        &mut self,
        view: View<'_>,
        Fault { kind, offset, len }: Fault,
    ) -> Result<(), EarlyEnd> {
        if self.wanted == Wanted::Verdict {
            self.is_valid = false;
            return Err(EarlyEnd::Done);
        }
        if offset < self.reported {
            return Ok(());
        }
        let is_first = self.is_valid;
        let onward = view.get(offset..u64::MAX);
        let needs_guess = is_first && Guess::is_due(kind);
        let has_enough = match needs_guess {
            true => onward.len() as u64 > SAMPLE,
            false => onward.len() >= len + CONTEXT || onward[len..].contains(&b'\n'),
        };
        if !has_enough && !view.is_final {
            return Err(EarlyEnd::Starved(offset));
        }
        if needs_guess {
            self.guess = Guess::around(view, offset);
        }
        self.is_valid = false;
        self.reported = offset + len as u64;

        self.count_lines(view, offset);
        let (line, column) = self.lines.position(offset);
        let before = (column - 1).min(CONTEXT as u64);
        let excerpt = Excerpt::new(view.get(offset - before..u64::MAX), before as usize, len);
        let (cause, guess) = match kind {
            Kind::IllFormed(kind) => (Cause::of(kind, &excerpt, self.guess), self.guess),
            Kind::Wide(encoding) => (None, Some(Guess { encoding, is_clear: true })),
            _ => (None, self.guess),
        };
        let guess = guess.filter(|_| is_first && !cause.is_some_and(Cause::is_utf8_damage));
        let finding = Finding { kind, offset, line, column, excerpt, cause, guess };
        match self.sink.accept(Event::Found(self.name.clone(), finding)) {
            Continue(()) if self.wanted == Wanted::All => Ok(()),
            _ => Err(EarlyEnd::Done),
        }
    }

    #[inline]
    fn count_lines(&mut self, view: View<'_>, end: u64) {
        if end > self.lines.end {
            self.lines.extend(Lines::of(view.get(self.lines.end..end), self.lines.end));
        }
    }
}
