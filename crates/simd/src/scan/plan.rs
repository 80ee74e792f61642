//! The survey of a stretch, and the cheapest way to check what it finds.

use super::merged;
use super::stretch::{FAR, Stretch};
use crate::kernel::{ANY_WIDTH, BATCH, CONTEXT, Kernel};

/// How to check a stretch. Each `width` is enough for its widest character.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// There is nothing to check.
    Ascii,
    /// Check only the blocks that hold or follow a non-ASCII byte. Each has a bit in `marks`.
    Sparse { marks: u64, width: usize },
    /// Check every block for two-byte text, and the few that fail that in full.
    MostlyTwoByte,
    /// Check every block.
    Dense { width: usize },
}

impl Plan {
    #[inline(always)]
    pub(super) fn for_stretch<K: Kernel>(kernel: K, stretch: Stretch) -> Self {
        let (marks, all) = survey(kernel, stretch);
        if marks == 0 {
            return Self::Ascii;
        }
        let marked_above = |in_64| 64 * marks.count_ones() as usize > in_64 * stretch.block_count();
        let mut width = ANY_WIDTH;
        if let Some(sieve_above) = K::TUNING.sieve_above {
            // Wide characters fall into lanes at random, so few lanes means few characters.
            let wide_lanes = kernel.count_leads(all, 3);
            if marked_above(sieve_above) && wide_lanes <= K::LANES * 3 / 4 {
                return Self::MostlyTwoByte;
            }
            width = 3 + usize::from(kernel.count_leads(all, 4) > 0);
        }
        if marked_above(K::TUNING.dense_above) {
            Self::Dense { width }
        } else {
            Self::Sparse { marks, width }
        }
    }
}

/// A bit for each block that holds or follows a non-ASCII byte, and all that was read, merged.
#[inline(always)]
fn survey<K: Kernel>(kernel: K, stretch: Stretch) -> (u64, K::Vector) {
    let mut all = kernel.load(stretch.windows());
    let mut marks = u64::from(!stretch.windows()[CONTEXT - 1].is_ascii());
    let (batches, rest) = stretch.blocks().as_chunks::<BATCH>();
    for (index, batch) in batches.iter().enumerate() {
        // Memory would idle while marked blocks are checked. From a cache, this only costs time.
        if stretch.is_far() {
            stretch
                .ahead::<FAR>(index * BATCH, BATCH)
                .iter()
                .for_each(|block| kernel.prefetch(&block[0]));
        }
        let found = kernel.mark_non_ascii(
            #[inline(always)]
            |block| {
                let block = merged(kernel, &batch[block]);
                all = kernel.merge(all, block);
                block
            },
        );
        marks |= u64::from(found) << (index * BATCH);
        // Where width makes no difference, a first batch that is nearly all marked settles it.
        if K::TUNING.sieve_above.is_none()
            && index == 0
            && found.count_ones() as usize > BATCH * 3 / 4
        {
            return (u64::MAX, all);
        }
    }
    for (index, block) in (batches.len() * BATCH..).zip(rest) {
        let block = merged(kernel, block);
        all = kernel.merge(all, block);
        // Marking the next block too saves a look at the last lane.
        marks |= (0b11 * u64::from(!kernel.is_ascii(block))) << index;
    }
    (marks & u64::MAX >> (64 - stretch.block_count()), all)
}
