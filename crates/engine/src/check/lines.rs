//! Counts lines, which end at LF.

use memchr::{memchr_iter, memrchr};

/// The line ends in a stretch of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// How many there are.
    pub count: u64,
    /// The offset after the last of them, or 0 if there is none.
    pub last_start: u64,
    /// The offset at which the stretch ends.
    pub end: u64,
}

impl Lines {
    /// Those of `bytes`, which start at `offset`.
    #[inline]
    pub(super) fn of(bytes: &[u8], offset: u64) -> Self {
        let end = offset + bytes.len() as u64;
        memrchr(b'\n', bytes).map_or(Self { end, ..Self::default() }, |last| Self {
            count: memchr_iter(b'\n', &bytes[..last]).count() as u64 + 1,
            last_start: offset + last as u64 + 1,
            end,
        })
    }

    /// Those of the same bytes, `distance` further on.
    pub(super) fn moved(self, distance: u64) -> Self {
        let last_start = if self.count > 0 { self.last_start + distance } else { 0 };
        Self { last_start, end: self.end + distance, ..self }
    }

    /// Adds the stretch that follows.
    #[inline]
    pub(super) fn extend(&mut self, next: Self) {
        self.count += next.count;
        self.last_start = self.last_start.max(next.last_start);
        self.end = next.end;
    }

    /// The line and column of `offset`, which is on the last line of a stretch from the start.
    pub(super) fn position(&self, offset: u64) -> (u64, u64) {
        // Saturating, since a file that is written to may differ from one reading to the next.
        (self.count + 1, offset.saturating_sub(self.last_start) + 1)
    }
}
