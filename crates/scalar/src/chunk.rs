//! A part of an input that can be judged by itself.

use core::ops::Range;

use crate::boundary::MAX_CUT;

/// A part of the input. The chunks tile it exactly, so they may cut characters.
///
/// ```
/// # use utf8scan_scalar::Chunk;
/// let chunk = Chunk::of(b"one two", 4..7);
/// assert_eq!((chunk.offset, chunk.bytes, chunk.is_last), (4, &b"two"[..], true));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    /// Where `bytes` starts in the input.
    pub offset: u64,
    /// The chunk itself.
    pub bytes: &'a [u8],
    /// At least the five bytes in front of it, or all if there are fewer: enough to see a cut
    /// character.
    pub before: &'a [u8],
    /// Whether the input ends with this chunk.
    pub is_last: bool,
}

impl<'a> Chunk<'a> {
    /// The chunk that is `range` of the whole `input`.
    ///
    /// # Panics
    ///
    /// If the range is not within the input.
    #[inline]
    pub fn of(input: &'a [u8], range: Range<usize>) -> Self {
        let before = &input[range.start.saturating_sub(MAX_CUT)..range.start];
        let (offset, is_last) = (range.start as u64, range.end == input.len());
        Self { offset, bytes: &input[range], before, is_last }
    }

    /// Whether `before` is as long as `offset` requires, and no longer than it allows.
    #[inline]
    pub fn has_context(&self) -> bool {
        (self.offset.min(MAX_CUT as u64)..=self.offset).contains(&(self.before.len() as u64))
    }
}
