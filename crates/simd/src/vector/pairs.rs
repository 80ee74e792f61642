//! The verdict for instruction sets whose lookup tables hold 64 bytes: AVX-512 VBMI and NEON.
//!
//! One lookup says what a byte objects to, another what the next byte is, and the bits that they
//! share describe the pair. The idea is John Keiser and Daniel Lemire's. Telling the leads apart
//! with one wide lookup is Zach Wegner's.

use super::simd::{PositionCheck, Positions, Simd};
use crate::kernel::ANY_WIDTH;
use crate::rules::{allows, first_lead, table};
use utf8scan_scalar::Tail;

/// The two lookups that this verdict needs. One of them must fail a pair with `FF` in it.
pub(crate) trait Pairs: Simd {
    /// Each lane's entry in [`OBJECTIONS`]. The index is 64 for `FF`.
    fn objections(self, index: Self::Vector) -> Self::Vector;

    /// Each lane's [`class`].
    fn classes(self, bytes: Self::Vector) -> Self::Vector;
}

// A pair with any of these five bits is an error.
const NOT_CONTINUATION: u8 = 0x01;
const IN_80_8F: u8 = 0x02;
const IN_90_9F: u8 = 0x04;
const IN_A0_BF: u8 = 0x08;
const NEVER_VALID: u8 = 0x10;
/// A continuation that follows no lead. It is right only as a third or fourth byte.
const LATE: u8 = 0x40;
/// The byte two positions on must not be [`LATE`]. Every good pair has this bit, except those that
/// end in a lead of three bytes or more, or start with a lead of four. Those have no bits at all.
const NONE_DUE: u8 = 0x80;

/// The bits of a byte as the second of a pair.
pub(crate) const fn class(byte: u8) -> u8 {
    match byte {
        0x80..=0x8F => IN_80_8F | LATE | NONE_DUE,
        0x90..=0x9F => IN_90_9F | LATE | NONE_DUE,
        0xA0..=0xBF => IN_A0_BF | LATE | NONE_DUE,
        0xE0..=0xF7 => NOT_CONTINUATION,
        0xF8..=0xFF => NEVER_VALID,
        _ => NOT_CONTINUATION | NONE_DUE,
    }
}

/// The bits of a byte as the first of a pair.
const fn objections(byte: u8) -> u8 {
    const fn unless(allowed: bool, bit: u8) -> u8 {
        if allowed { 0 } else { bit }
    }
    if byte < first_lead(2) {
        return NEVER_VALID | LATE | NONE_DUE;
    }
    NEVER_VALID
        | NOT_CONTINUATION
        | unless(allows(byte, 0x80), IN_80_8F)
        | unless(allows(byte, 0x90), IN_90_9F)
        | unless(allows(byte, 0xA0), IN_A0_BF)
        | unless(byte >= first_lead(4), NONE_DUE)
}

/// The last byte that is no lead.
pub(crate) const NO_LEAD: u8 = 0xBF;

/// Indexed by how far a byte is past [`NO_LEAD`].
pub(crate) const OBJECTIONS: [u8; 64] = table!(|index| objections(NO_LEAD + index));

pub(crate) struct PairVerdict<S: Simd> {
    simd: S,
    /// Used by turns, so that no vector waits for the one before. [`NONE_DUE`] means nothing here.
    errors: [S::Vector; 2],
    last_pairs: S::Vector,
}

impl<S: Pairs> PairVerdict<S> {
    #[inline(always)]
    fn pairs(&self, back1: S::Vector, byte: S::Vector) -> S::Vector {
        let simd = self.simd;
        let objections = simd.objections(simd.saturating_sub(back1, simd.splat(NO_LEAD)));
        simd.and(objections, simd.classes(byte))
    }

    /// Records the errors in `pairs`, given the pairs two positions before them.
    #[inline(always)]
    fn judge(&mut self, pairs: S::Vector, earlier: S::Vector) {
        let (simd, [older, newer]) = (self.simd, self.errors);
        // Only a pair with no bits leaves anything.
        let due = simd.saturating_sub(simd.splat(LATE), earlier);
        self.errors = [newer, simd.or(older, simd.xor(pairs, due))];
        self.last_pairs = pairs;
    }
}

impl<S: Pairs> PositionCheck<S> for PairVerdict<S> {
    const WIDTH: usize = ANY_WIDTH;
    const LIMIT: u8 = 0;

    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, errors: [simd.splat(0); 2], last_pairs: simd.splat(NONE_DUE) }
    }

    #[inline(always)]
    fn add(&mut self, positions: Positions<S::Vector>) {
        let (simd, none_due) = (self.simd, self.simd.splat(NONE_DUE));
        let earlier = simd.xor(simd.and(positions.late_is_due(simd), none_due), none_due);
        self.judge(self.pairs(positions.back1, positions.byte), earlier);
    }

    #[inline(always)]
    fn go_on_from(&mut self, before: Tail) {
        let (simd, word) = (self.simd, before.word());
        self.last_pairs = self.pairs(simd.splat_word(word << 8), simd.splat_word(word));
    }

    /// One shuffle of the pairs already made stands in for two more loads.
    #[inline(always)]
    fn add_next(&mut self, positions: Positions<S::Vector>) {
        let pairs = self.pairs(positions.back1, positions.byte);
        let [_, earlier, _] = self.simd.shifts_up(self.last_pairs, pairs);
        self.judge(pairs, earlier);
    }

    #[inline(always)]
    fn worst(&self) -> S::Vector {
        let (simd, [one, other]) = (self.simd, self.errors);
        simd.and(simd.or(one, other), simd.splat(!NONE_DUE))
    }
}
