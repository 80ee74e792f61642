//! The kernel of any instruction set.

use super::simd::{PositionCheck, Positions, Simd};
use super::{search, short};
use crate::class::ByteClass;
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BLOCK, BlockCheck, BlockInContext, CONTEXT, Kernel};
use crate::rules;
use utf8scan_scalar::Tail;

/// Feeds a [`PositionCheck`] one block at a time.
pub(crate) struct VectorCheck<S, V> {
    simd: S,
    verdict: V,
}

impl<S: Simd, V: PositionCheck<S>> BlockCheck<S> for VectorCheck<S, V> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, verdict: PositionCheck::new(simd) }
    }

    #[inline(always)]
    fn add_first(&mut self, before: Tail, block: &[u8; BLOCK]) {
        self.verdict.go_on_from(before);
        self.verdict.add_next(Positions::after(self.simd, before, self.simd.load(block)));
        for index in 1..BLOCK / S::LANES {
            self.verdict
                .add_next(Positions::within(self.simd, &block[index * S::LANES - CONTEXT..]));
        }
    }

    #[inline(always)]
    fn add(&mut self, window: &BlockInContext) {
        self.verdict.add(Positions::of_window(self.simd, window, 0));
        for index in 1..BLOCK / S::LANES {
            self.verdict.add_next(Positions::of_window(self.simd, window, index));
        }
    }

    #[inline(always)]
    fn go_on_from(&mut self, before: Tail) {
        self.verdict.go_on_from(before);
    }

    #[inline(always)]
    fn add_next(&mut self, window: &BlockInContext) {
        for index in 0..BLOCK / S::LANES {
            self.verdict.add_next(Positions::of_window(self.simd, window, index));
        }
    }

    #[inline(always)]
    fn seems_ascii(&mut self, sample: &BlockInContext) -> bool {
        if V::ZERO_MEANS_ASCII {
            let verdict = core::mem::replace(&mut self.verdict, V::new(self.simd));
            self.simd.first_nonzero(verdict.worst()).is_none()
        } else {
            !self
                .simd
                .any_high_bit(self.simd.load_from_block(sample.last_chunk().expect("a block"), 0))
        }
    }

    #[inline(always)]
    fn passed(&self) -> bool {
        !self.simd.any_above(self.verdict.worst(), V::LIMIT)
    }
}

impl<S: Simd> Kernel for S {
    type Any = VectorCheck<S, <S as Simd>::Any>;
    type Three = VectorCheck<S, <S as Simd>::Three>;
    type Two = VectorCheck<S, <S as Simd>::Two>;
    const HAS_NARROW_CHECKS: bool = <S as Simd>::Two::WIDTH < ANY_WIDTH;

    #[inline(always)]
    fn merge(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.max(a, b)
    }

    #[inline(always)]
    fn is_ascii(self, bytes: S::Vector) -> bool {
        !self.any_high_bit(bytes)
    }

    #[inline(always)]
    fn count_leads(self, bytes: S::Vector, width: usize) -> usize {
        self.high_bits(self.at_least(bytes, rules::first_lead(width))).count_ones() as usize
    }

    #[inline(always)]
    fn first_suspect_short(self, edges: Edges, bytes: &[u8]) -> Option<usize> {
        short::first_suspect(self, edges, bytes)
    }

    #[inline(always)]
    fn sieve(self, window: &BlockInContext) -> S::Vector {
        let mut check = <S as Kernel>::Two::new(self);
        check.add_next(window);
        self.saturating_add(check.verdict.worst(), self.splat(0x7F - <S as Simd>::Two::LIMIT))
    }

    #[inline(always)]
    fn find(self, class: &ByteClass, bytes: &[u8]) -> Option<usize> {
        search::find(self, class, bytes)
    }
}
