//! Tests 64 bytes at once, and answers with a bit for each, the first lowest.

use wide::{i8x16, u8x16};

pub(crate) const WINDOW: usize = u64::BITS as usize;

pub(crate) struct Window([i8x16; WINDOW / 16]);

impl Window {
    /// The first [`WINDOW`] of `bytes`.
    #[inline(always)]
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|i| u8x16::from(bytes.as_chunks().0[i]).cast_signed()))
    }

    /// The bytes beyond ASCII.
    #[inline(always)]
    pub(crate) fn high(&self) -> u64 {
        self.places(|lanes| lanes)
    }

    /// Those of them that are less than `limit`.
    #[inline(always)]
    pub(crate) fn below(&self, limit: u8) -> u64 {
        self.places(|lanes| lanes.simd_lt(i8x16::splat(limit.cast_signed())))
    }

    #[inline(always)]
    fn places(&self, test: impl Fn(i8x16) -> i8x16) -> u64 {
        self.0.iter().rfold(0, |later, &lanes| later << 16 | u64::from(test(lanes).to_bitmask()))
    }
}
