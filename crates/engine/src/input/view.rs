//! The part of a text that is in memory.

use std::ops::Range;

use utf8scan::Chunk;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub bytes: &'a [u8],
    /// The offset of `bytes` in the text.
    pub start: u64,
    /// Whether nothing after `bytes` can be had.
    pub is_final: bool,
}

impl<'a> View<'a> {
    /// One that nothing will be added to.
    pub fn closed(bytes: &'a [u8], start: u64) -> Self {
        Self { bytes, start, is_final: true }
    }

    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// As much of `range` as is here.
    #[inline]
    pub fn get(&self, range: Range<u64>) -> &'a [u8] {
        let end = range.end.clamp(self.start, self.end());
        let start = range.start.clamp(self.start, end);
        &self.bytes[(start - self.start) as usize..(end - self.start) as usize]
    }

    /// `bytes` as the chunk at `offset`, with what this view has before that.
    pub fn chunk(&self, offset: u64, bytes: &'a [u8], is_last: bool) -> Chunk<'a> {
        Chunk { offset, bytes, before: self.get(0..offset), is_last }
    }
}
