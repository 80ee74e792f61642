//! A stretch: the aligned blocks that are surveyed, or checked, between two decisions.

use super::ascii::merged;
use crate::kernel::{BATCH, BLOCK, BlockCheck, BlockInContext, CONTEXT, Kernel, window_at};
use core::ops::Range;
use utf8scan_scalar::Tail;

/// The bytes in a whole stretch: a block for each bit of a `u64`.
pub(crate) const STRETCH: usize = u64::BITS as usize * BLOCK;

/// A longer input does not fit the core's own caches.
const CACHED: usize = 2 << 20;

/// How far ahead to prefetch: enough to hide the latency of memory.
pub(super) const FAR_AHEAD: usize = 8192;

/// The same in a small buffer, where prefetching far ahead would miss too much of its start.
pub(super) const NEAR_AHEAD: usize = 384;

/// Checks the blocks in `run`, and returns where the first stretch that fails starts, or its end.
#[inline(always)]
pub(super) fn check_every_block<K: Kernel, C: BlockCheck<K>, const AHEAD: usize>(
    kernel: K,
    bytes: &[u8],
    run: Range<usize>,
    stretch_len: usize,
) -> usize {
    let mut check = C::new(kernel);
    check.go_on_from(Stretch::new(bytes, run.start, run.end).before());
    let mut at = run.start;
    while at < run.end {
        let stretch = Stretch { input: bytes, start: at, end: run.end.min(at + stretch_len) };
        stretch.add_to::<K, AHEAD>(kernel, &mut check);
        if !check.passed() {
            break;
        }
        at = stretch.end;
    }
    at
}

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
        Self { input, start, end: limit.min(start + STRETCH) }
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

    /// The context of the first block.
    #[inline(always)]
    pub(super) fn before(self) -> Tail {
        Tail::START.followed_by(&self.windows()[..CONTEXT])
    }

    /// A bit for each block that holds or follows a non-ASCII byte, and all that was read, merged.
    #[inline(always)]
    pub(super) fn survey<K: Kernel>(self, kernel: K) -> (u64, K::Vector) {
        let mut all = kernel.load(&self.input[self.start - CONTEXT..]);
        let marks = self.mark::<K>(
            kernel,
            // Memory would idle while marked blocks are checked. From a cache, this only costs time.
            self.input.len() > CACHED,
            #[inline(always)]
            |window| {
                let block = merged(kernel, &window[CONTEXT..]);
                all = kernel.merge(all, block);
                block
            },
        );
        let follows_non_ascii = !self.input[self.start - 1].is_ascii();
        (marks | u64::from(follows_non_ascii), all)
    }

    /// A bit for each block whose `flags` are not ASCII, or that follows one whose last flag is not.
    #[inline(always)]
    pub(super) fn mark<K: Kernel>(
        self,
        kernel: K,
        prefetches: bool,
        mut flags: impl FnMut(&BlockInContext) -> K::Vector,
    ) -> u64 {
        let (mut rest, mut block, mut marks) = (self.windows(), 0, 0);
        while let Some(batch) = rest.first_chunk::<{ CONTEXT + BATCH * BLOCK }>() {
            if prefetches {
                self.ahead::<FAR_AHEAD>(block, BATCH)
                    .iter()
                    .for_each(|far| kernel.prefetch(&far[0]));
            }
            let found = kernel.mark_non_ascii(
                #[inline(always)]
                |next| flags(window_at(batch, CONTEXT + next * BLOCK)),
            );
            // Where width makes no difference, a first batch that is nearly all marked settles it.
            if !K::HAS_NARROW_CHECKS && block == 0 && found.count_ones() as usize > BATCH * 3 / 4 {
                return u64::MAX;
            }
            marks |= u64::from(found) << block;
            (rest, block) = (&rest[BATCH * BLOCK..], block + BATCH);
        }
        while let Some(window) = rest.first_chunk() {
            // Marking the next block too saves a look at the last lane.
            marks |= (0b11 * u64::from(!kernel.is_ascii(flags(window)))) << block;
            (rest, block) = (&rest[BLOCK..], block + 1);
        }
        marks & u64::MAX >> (64 - block)
    }

    /// Whether the blocks that have their bit set in `marks` pass.
    #[inline(always)]
    pub(super) fn marked_pass<K: Kernel, C: BlockCheck<K>>(
        self,
        kernel: K,
        mut marks: u64,
    ) -> bool {
        let (windows, mut check) = (self.windows(), C::new(kernel));
        while marks != 0 {
            check.add(window_at(windows, CONTEXT + marks.trailing_zeros() as usize * BLOCK));
            marks &= marks - 1;
        }
        check.passed()
    }

    /// Adds every block to `check`, and prefetches `AHEAD` of them.
    #[inline(always)]
    fn add_to<K: Kernel, const AHEAD: usize>(self, kernel: K, check: &mut impl BlockCheck<K>) {
        let group = K::TUNING.group;
        let (mut rest, mut block) = (self.windows(), 0);
        while rest.len() >= CONTEXT + group * BLOCK {
            for (next, ahead) in self.ahead::<AHEAD>(block, group).iter().enumerate() {
                kernel.prefetch(&ahead[0]);
                check.add_next(window_at(rest, CONTEXT + next * BLOCK));
            }
            (rest, block) = (&rest[group * BLOCK..], block + group);
        }
        while let Some(window) = rest.first_chunk() {
            check.add_next(window);
            rest = &rest[BLOCK..];
        }
    }

    /// `count` blocks to prefetch while at `block`. They stay within the input.
    #[inline(always)]
    fn ahead<const AHEAD: usize>(self, block: usize, count: usize) -> &'a [[u8; BLOCK]] {
        let last = self.input.len().checked_sub(count * BLOCK).expect("a long input");
        self.input[last.min(self.start + block * BLOCK + AHEAD)..][..count * BLOCK].as_chunks().0
    }
}
