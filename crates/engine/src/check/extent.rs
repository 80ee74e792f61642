//! What a stretch of a text adds to the place of all that follows it.

use utf8scan::parallel::{Span, View};

use super::{Check, Ends, Quotes, Records};

/// How far before its own start an escape's partner starts.
pub const ESCAPE_LEN: u64 = 6;

/// A stretch of a text, summed up. The default is the empty one at the start of the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The offset at which it ends.
    pub end: u64,
    /// Its LFs.
    pub lines: Ends,
    /// Its CSV records, if the text has those.
    pub quotes: Quotes,
    /// The offset after its last byte that is no backslash, leaving out the last six. A run of
    /// backslashes has no bound, and its length says whether an escape follows.
    pub backslashes_from: u64,
}

impl Extent {
    /// That of `span`, which `view` holds with some bytes before it.
    pub(super) fn of(view: View<'_>, span: Span, check: &Check) -> Self {
        let mut extent = Self { end: span.start, ..Self::default() };
        extent.advance(view, span.end, check);
        extent
    }

    /// Takes in `bytes`, which come next and have these `lines`. `view` holds what is before them
    /// and, for JSON, them too.
    #[inline(always)]
    pub(super) fn push(&mut self, bytes: &[u8], lines: Ends, view: View<'_>, check: &Check) {
        let start = self.end;
        self.end += bytes.len() as u64;
        if lines.count > 0 {
            self.lines.extend(Ends { next_start: start + lines.next_start, ..lines });
        }
        if check.records() == Records::Csv {
            self.quotes.push(bytes, start, view.get(0..start).ends_with(b"\r"));
        }
        if check.profile.json {
            let [start, end] = [start, self.end].map(|offset| offset.saturating_sub(ESCAPE_LEN));
            if let Some(last) = view.get(start..end).iter().rposition(|&byte| byte != b'\\') {
                self.backslashes_from = start + last as u64 + 1;
            }
        }
    }

    /// Takes in the bytes of `view` up to `end`, unless it is there already.
    #[inline(always)]
    pub(crate) fn advance(&mut self, view: View<'_>, end: u64, check: &Check) {
        if end > self.end {
            let bytes = view.get(self.end..end);
            self.push(bytes, Ends::of_lines(bytes), view, check);
        }
    }

    /// Takes in the stretch that follows.
    pub(super) fn extend(&mut self, next: &Self) {
        self.end = next.end;
        self.lines.extend(next.lines);
        self.quotes.extend(&next.quotes);
        self.backslashes_from = self.backslashes_from.max(next.backslashes_from);
    }

    /// The line and column of `offset`, which is on the last line of a stretch from the start.
    pub(crate) fn position(&self, offset: u64) -> (u64, u64) {
        // Saturating, since a file that is written to may differ from one reading to the next.
        (self.lines.count + 1, offset.saturating_sub(self.lines.next_start) + 1)
    }

    /// The records that have ended in a stretch from the start.
    pub(crate) fn records(&self, records: Records) -> Ends {
        if records == Records::Csv { self.quotes.ends[0] } else { self.lines }
    }
}
