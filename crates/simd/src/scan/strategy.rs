//! The cheapest way to check a stretch, going by its survey.

use super::stretch::Stretch;
use crate::kernel::Kernel;

/// How to check a stretch. Each `width` is enough for its widest character.
#[derive(Clone, Copy)]
pub(super) enum Strategy {
    /// There is nothing to check.
    Ascii,
    /// Check only the blocks that hold or follow a non-ASCII byte. Each has a bit in `marks`.
    Sparse { marks: u64, width: usize },
    /// Check every block for two-byte text, and the few that fail that in full.
    Sieve,
    /// Check every block.
    Dense { width: usize },
}

impl Strategy {
    #[inline(always)]
    pub(super) fn for_stretch<K: Kernel>(kernel: K, stretch: Stretch) -> Self {
        let (marks, all) = stretch.survey(kernel);
        if marks == 0 {
            return Self::Ascii;
        }
        let marked = 64 * marks.count_ones() as usize;
        let dense_above = K::TUNING.dense_above * stretch.block_count();
        // The sieve costs two thirds of a dense check. Wide characters fall into lanes at random,
        // so few lanes means few characters.
        if K::HAS_NARROW_CHECKS
            && marked > dense_above * 2 / 3
            && kernel.count_leads(all, 3) <= K::LANES / 2
        {
            Self::Sieve
        } else if marked > dense_above {
            Self::Dense { width: kernel.width(all) }
        } else {
            Self::Sparse { marks, width: kernel.width(all) }
        }
    }
}
