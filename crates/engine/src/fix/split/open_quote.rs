//! Keeps the place of the quote to blame, should the current record never end.
//!
//! Every later quote only takes over from a stray one. So the blame goes to the last that opens a
//! field on the record's first line.

use memchr::memchr3_iter;

use crate::check::{Ends, Excerpt, Extent, Finding, Kind, Records};
use crate::input::View;

#[derive(Default)]
pub struct OpenQuote {
    /// The text before it.
    before: Extent,
    is_past_first_line: bool,
}

impl OpenQuote {
    /// Follows the text from where `from` ends to where `to` does.
    pub fn follow(&mut self, view: View<'_>, from: &Extent, to: &Extent) {
        let record_start = to.records(Records::Csv).next_start;
        let (start, is_new) = (record_start.max(from.end), record_start >= from.end);
        self.is_past_first_line &= !is_new;
        if self.is_past_first_line {
            return;
        }
        let (bytes, mut opening) = (view.get(start..to.end), None);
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
            self.before = *from;
            self.before.advance(view, offset, Default::default());
        }
    }

    /// For the record after those that have `ended`.
    pub fn finding(&self, ended: Ends) -> Finding {
        let (line, column) = self.before.position(self.before.end);
        Finding {
            kind: Kind::UnclosedQuote,
            offset: self.before.end,
            line,
            column,
            record: Some(ended.count + 1),
            record_start: ended.next_start,
            excerpt: Excerpt::new(b"\"", 0, 1),
            cause: None,
            guess: None,
        }
    }
}
