//! The part of an input that is in memory, and a chunk's place in it.

use std::io;
use std::ops::Range;

use utf8scan_scalar::Chunk;

use crate::positioned::Positioned;

/// The part of an input that is in memory, addressed by offsets in the whole.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// What is here.
    pub bytes: &'a [u8],
    /// The offset of `bytes` in the input.
    pub start: u64,
    /// Whether nothing after `bytes` can be had.
    pub is_final: bool,
}

impl<'a> View<'a> {
    /// One that nothing will be added to.
    #[inline]
    pub fn closed(bytes: &'a [u8], start: u64) -> Self {
        Self { bytes, start, is_final: true }
    }

    /// The offset after its last byte.
    #[inline]
    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// As much of `range` as is here.
    #[inline]
    pub fn get(&self, range: Range<u64>) -> &'a [u8] {
        let end = range.end.min(self.end()).max(self.start);
        let start = range.start.max(self.start).min(end);
        &self.bytes[(start - self.start) as usize..(end - self.start) as usize]
    }

    /// The chunk at `span`, with what this has before it.
    #[inline]
    pub fn chunk(&self, Span { start, end, is_last }: Span) -> Chunk<'a> {
        Chunk { offset: start, bytes: self.get(start..end), before: self.get(0..start), is_last }
    }
}

/// Where a chunk lies in its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The offset of its first byte.
    pub start: u64,
    /// The offset after its last.
    pub end: u64,
    /// Whether the input ends with it.
    pub is_last: bool,
}

impl Span {
    /// Reads the chunk again into `buffer`, with up to `margin` bytes on either side. Chunks that
    /// wait for their merge keep no bytes.
    ///
    /// # Errors
    ///
    /// As [`Positioned::fill_at`].
    pub fn read<'a>(
        self,
        input: &Positioned,
        margin: usize,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<View<'a>> {
        let start = self.start.saturating_sub(margin as u64);
        buffer.resize((self.end - start) as usize + if self.is_last { 0 } else { margin }, 0);
        input.fill_at(buffer, start).map(|filled| View::closed(&buffer[..filled], start))
    }
}
