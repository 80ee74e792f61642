//! The checks of text whose characters are at most two, or three, bytes long.
//!
//! They need less than the check of any text, and are only *sufficient*: a position that passes is
//! good, and one that fails is left to a wider check.

use super::simd::{PositionCheck, Positions, Simd};
use crate::rules::{first_lead, second_bytes, table};
use core::marker::PhantomData;
use utf8scan_scalar::Tail;

/// The further steps that the narrow checks need.
pub(crate) trait Lanewise: Simd {
    fn wrapping_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn signed_max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// All ones where `a < b`, as signed bytes.
    fn signed_less(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Each lane's entry in `table`, by its low four bits. The high bit must be clear.
    fn lookup(self, table: &[u8; 16], index: Self::Vector) -> Self::Vector;
}

/// A way to score positions in text whose characters are at most `WIDTH` bytes long.
pub(crate) trait Scoring<S: Simd> {
    const WIDTH: usize;

    /// The highest score that passes.
    const LIMIT: u8;

    /// See [`PositionCheck::ZERO_MEANS_ASCII`].
    const ZERO_MEANS_ASCII: bool;

    /// It may overlook a wider lead that is two or three bytes back.
    fn score(simd: S, at: Positions<S::Vector>) -> S::Vector;
}

/// The lowest lead that starts a character.
const LOWEST_LEAD: u8 = 0xC2;

/// The last byte that is below every lead of three bytes.
const BELOW_THREE: u8 = first_lead(3) - 1;

/// Indexed by how far a lead is past [`BELOW_THREE`]. `EF` wraps to 0, and needs no bias.
const BIASES: [u8; 16] = table!(|index| bias(BELOW_THREE + index));

/// What to add to the continuation after `lead`, so that it remains one only if it is allowed.
const fn bias(lead: u8) -> u8 {
    match second_bytes(lead) {
        Some(range) if *range.start() > 0x80 => 0x80_u8.wrapping_sub(*range.start()),
        Some(range) => 0xBF - *range.end(),
        None => 0,
    }
}

/// Scores a position by the byte before it, on a scale where one comparison tests every rule.
///
/// As many values pass as there are good leads. The scale puts every byte that is no lead among
/// them, and so every lead above them. A continuation moves the score down by just enough that the
/// good leads pass, which leaves wider ones above, and wraps all lower bytes around.
pub(crate) struct ByRange<const WIDTH: usize>;

impl<S: Lanewise, const WIDTH: usize> Scoring<S> for ByRange<WIDTH> {
    const WIDTH: usize = WIDTH;
    const LIMIT: u8 = first_lead(WIDTH + 1) - 1 - LOWEST_LEAD;
    const ZERO_MEANS_ASCII: bool = true;

    #[inline(always)]
    fn score(simd: S, Positions { mut byte, back1, back2, .. }: Positions<S::Vector>) -> S::Vector {
        let zero = first_lead(2) - 1 - <Self as Scoring<S>>::LIMIT;
        let drop = LOWEST_LEAD - zero;
        let mut score = simd.saturating_sub(back1, simd.splat(zero));
        if WIDTH == 3 {
            // A lead of three counts as a good lead here too. That puts the rare DE and DF where
            // C0 and C1 are, so they fail.
            score = simd.max(score, simd.saturating_sub(back2, simd.splat(first_lead(3) - drop)));
            let bias = simd.lookup(&BIASES, simd.saturating_sub(back1, simd.splat(BELOW_THREE)));
            byte = simd.signed_max(byte, simd.wrapping_add(byte, bias));
        }
        let continues = simd.signed_less(byte, simd.splat(first_lead(2)));
        simd.wrapping_add(score, simd.and(continues, simd.splat(drop.wrapping_neg())))
    }
}

/// The highest scores so far.
pub(crate) struct Narrow<S: Simd, By> {
    simd: S,
    /// Used by turns, so that no vector waits for the one before.
    worst: [S::Vector; 2],
    by: PhantomData<By>,
}

impl<S: Simd, By: Scoring<S>> Narrow<S, By> {
    #[inline(always)]
    fn record(&mut self, scores: S::Vector) {
        let [older, newer] = self.worst;
        self.worst = [newer, self.simd.max(older, scores)];
    }

    /// Fails the lanes that hold too wide a lead.
    #[inline(always)]
    fn record_context(&mut self, context: S::Vector) {
        let zero = first_lead(By::WIDTH + 1) - 1 - By::LIMIT;
        self.record(self.simd.saturating_sub(context, self.simd.splat(zero)));
    }
}

impl<S: Simd, By: Scoring<S>> PositionCheck<S> for Narrow<S, By> {
    const WIDTH: usize = By::WIDTH;
    const LIMIT: u8 = By::LIMIT;
    const ZERO_MEANS_ASCII: bool = By::ZERO_MEANS_ASCII;

    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, worst: [simd.splat(0); 2], by: PhantomData }
    }

    #[inline(always)]
    fn add(&mut self, positions: Positions<S::Vector>) {
        self.record_context(positions.back3);
        self.add_next(positions);
    }

    #[inline(always)]
    fn go_on_from(&mut self, before: Tail) {
        self.record_context(self.simd.splat_word(before.word()));
    }

    #[inline(always)]
    fn add_next(&mut self, positions: Positions<S::Vector>) {
        self.record(By::score(self.simd, positions));
    }

    #[inline(always)]
    fn worst(&self) -> S::Vector {
        self.simd.max(self.worst[0], self.worst[1])
    }
}
