//! What lies around an input, so that a part of a text can be checked alone.

use core::ops::Range;
use utf8scan_scalar::Tail;

#[derive(Clone, Copy)]
pub(crate) struct Edges {
    /// The context of the first positions.
    pub(crate) before: Tail,
    /// Whether the text ends with this input, which then must not end inside a character.
    pub(crate) is_last: bool,
}

impl Edges {
    /// Those of a whole text.
    pub(crate) const WHOLE: Self = Self { before: Tail::START, is_last: true };

    /// Those of a part that comes after `before`, and that more may follow.
    #[inline(always)]
    pub(crate) fn after(before: Tail) -> Self {
        Self { before, is_last: false }
    }

    /// Those of `bytes[part]`, where these are the edges of `bytes`.
    #[inline(always)]
    pub(crate) fn of_part(self, bytes: &[u8], part: &Range<usize>) -> Self {
        Self {
            before: self.before.followed_by(&bytes[..part.start]),
            is_last: self.is_last && part.end == bytes.len(),
        }
    }

    /// The start of an input that begins with ASCII, if a character is cut there.
    #[inline(always)]
    pub(crate) fn bad_ascii_start(self) -> Option<usize> {
        self.before.is_open().then_some(0)
    }

    /// The end of `bytes`, if the text ends there inside a character.
    #[inline(always)]
    pub(crate) fn bad_end(self, bytes: &[u8]) -> Option<usize> {
        (self.is_last && self.before.followed_by(bytes).is_open()).then_some(bytes.len())
    }
}
