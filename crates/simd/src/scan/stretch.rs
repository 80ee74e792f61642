//! A stretch: the aligned blocks that are surveyed, or checked, between two decisions.

use super::window_at;
use crate::kernel::{BLOCK, CONTEXT, Kernel, Window};

/// The bytes in a whole stretch: a block for each bit of a `u64`.
pub(super) const STRETCH: usize = u64::BITS as usize * BLOCK;

/// How far ahead to prefetch: enough to hide the latency of memory.
pub(super) const FAR: usize = 8192;

/// The same in a small buffer, where prefetching far ahead would miss too much of its start.
pub(super) const NEXT: usize = 384;

/// One or more blocks of an input, which has their context before them.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    input: &'a [u8],
    pub(super) start: usize,
    pub(super) end: usize,
}

impl<'a> Stretch<'a> {
    /// The stretch that starts at `start`, and ends at `limit` or before.
    #[inline(always)]
    pub(super) fn new(input: &'a [u8], start: usize, limit: usize) -> Self {
        Self::of_len(input, start, STRETCH, limit)
    }

    /// The same, but of `len` bytes. Marks have no room for a longer stretch than usual.
    #[inline(always)]
    pub(super) fn of_len(input: &'a [u8], start: usize, len: usize, limit: usize) -> Self {
        Self { input, start, end: limit.min(start + len) }
    }

    #[inline(always)]
    pub(super) fn block_count(self) -> usize {
        (self.end - self.start) / BLOCK
    }

    /// The bytes of all the windows, which overlap.
    #[inline(always)]
    pub(super) fn windows(self) -> &'a [u8] {
        &self.input[self.start - CONTEXT..self.end]
    }

    #[inline(always)]
    pub(super) fn window(self, block: usize) -> &'a Window {
        window_at(self.windows(), CONTEXT + block * BLOCK)
    }

    #[inline(always)]
    pub(super) fn blocks(self) -> &'a [[u8; BLOCK]] {
        self.input[self.start..self.end].as_chunks().0
    }

    /// Visits the windows in order, and prefetches `AHEAD` of them.
    #[inline(always)]
    pub(super) fn for_each_window<K: Kernel, const AHEAD: usize>(
        self,
        kernel: K,
        mut visit: impl FnMut(usize, &Window),
    ) {
        let unroll = K::TUNING.unroll;
        let (mut rest, mut block) = (self.windows(), 0);
        while rest.len() >= CONTEXT + unroll * BLOCK {
            let ahead = self.ahead::<AHEAD>(block, unroll);
            for (next, ahead) in ahead.iter().enumerate() {
                kernel.prefetch(&ahead[0]);
                visit(block + next, window_at(rest, CONTEXT + next * BLOCK));
            }
            (rest, block) = (&rest[unroll * BLOCK..], block + unroll);
        }
        while let Some(window) = rest.first_chunk() {
            visit(block, window);
            (rest, block) = (&rest[BLOCK..], block + 1);
        }
    }

    /// Whether the input is too large to be in the core's own caches.
    #[inline(always)]
    pub(super) fn is_far(self) -> bool {
        self.input.len() > 2 << 20
    }

    /// `count` blocks to prefetch while at `block`. They stay within the input.
    #[inline(always)]
    pub(super) fn ahead<const AHEAD: usize>(self, block: usize, count: usize) -> &'a [[u8; BLOCK]] {
        let last = self.input.len().checked_sub(count * BLOCK).expect("a long input");
        self.input[last.min(self.start + block * BLOCK + AHEAD)..][..count * BLOCK].as_chunks().0
    }
}
