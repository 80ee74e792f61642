//! Keeps the place of the quote to blame, should the current record never end.
//!
//! Every later quote only takes over from a stray one. So the blame goes to the last that opens a
//! field on the record's first line.

use memchr::memchr3_iter;
use utf8scan::parallel::View;

use crate::check::{Check, Extent, Fault, Finding, Judge, Kind};

#[derive(Default)]
pub struct OpenQuote {
    /// The text before it.
    before: Extent,
    is_past_first_line: bool,
}

impl OpenQuote {
    /// Follows the text from where `from` ends to where the `judge` is.
    pub fn follow(&mut self, view: View<'_>, from: &Extent, judge: &Judge<'_>) {
        let record_start = judge.extent.quotes.ends[0].next_start;
        let (start, is_new) = (record_start.max(from.end), record_start >= from.end);
        self.is_past_first_line &= !is_new;
        if self.is_past_first_line {
            return;
        }
        let (bytes, mut opening) = (view.get(start..judge.extent.end), None);
        let mut is_quoted = !is_new && from.quotes.is_odd;
        for at in memchr3_iter(b'"', b'\r', b'\n', bytes) {
            if bytes[at] != b'"' {
                self.is_past_first_line = true;
                break;
            }
            let offset = start + at as u64;
            if !is_quoted && !view.get(0..offset).ends_with(b"\"") {
                opening = Some(offset);
            }
            is_quoted = !is_quoted;
        }
        if let Some(offset) = opening {
            // No record has ended since, so only the lines are counted again.
            self.before = Extent { quotes: judge.extent.quotes, ..*from };
            self.before.advance(view, offset, &Check::default());
        }
    }

    pub fn finding(&self, check: Check) -> Finding {
        let (mut judge, offset) = (Judge::new(check), self.before.end);
        judge.skip(&self.before);
        let fault = Fault { kind: Kind::UnclosedQuote, offset, len: 1 };
        judge.describe(View::closed(b"\"", offset), fault, false)
    }
}
