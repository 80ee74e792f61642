//! The verdict for AVX2 and SSE4, which is cheaper the narrower the text.
//!
//! In text of up to three bytes a character, a byte must be a continuation exactly where a lead
//! before it calls for one. Each side of that takes a subtraction or a comparison into a lane's
//! high bit. Leads that are too low or too wide show in a running minimum and maximum.

mod any_width;

use crate::kernel::ANY_WIDTH;
use crate::rules::{first_lead, second_bytes, table};
use crate::vector::search::Nibbles;
use crate::vector::{Positions, Simd, Verdict};
use utf8scan_scalar::Tail;

/// The further steps that this verdict needs.
pub(crate) trait Lanewise: Nibbles {
    fn wrapping_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn signed_min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// All ones where `a < b`, as signed bytes.
    fn signed_less(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Each lane's entry in `table`, by its low four bits. The high bit must be clear.
    fn lookup(self, table: &[u8; 16], index: Self::Vector) -> Self::Vector;
}

/// The last byte that is below every lead of three bytes.
const BELOW_THREE: u8 = first_lead(3) - 1;

/// Indexed by how far a lead is past [`BELOW_THREE`]. `EF` wraps to 0, and needs no bias.
const BIASES: [u8; 16] = table!(|index| bias(BELOW_THREE + index));

/// What to add to the continuation after `lead`, so that it keeps its high bit only if allowed.
const fn bias(lead: u8) -> u8 {
    match second_bytes(lead) {
        // Those that are too low drop below 80.
        Some(range) if *range.start() > 0x80 => 0x80_u8.wrapping_sub(*range.start()),
        // Those that are too high wrap around.
        Some(range) if *range.end() < 0xBF => 0xFF - *range.end(),
        _ => 0,
    }
}

pub(crate) struct LanewiseVerdict<S: Simd, const WIDTH: usize> {
    simd: S,
    /// In narrow text, only the high bits count.
    errors: S::Vector,
    /// The lowest lead, less `40`. As a signed byte, that is below every byte that is no lead.
    lowest_lead: S::Vector,
    highest: S::Vector,
}

impl<S: Lanewise, const WIDTH: usize> LanewiseVerdict<S, WIDTH> {
    #[inline(always)]
    fn narrow_errors(
        &mut self,
        Positions { byte, back1, back2, .. }: Positions<S::Vector>,
    ) -> S::Vector {
        let simd = self.simd;
        let mut due = simd.at_least(back1, first_lead(2));
        self.lowest_lead = simd.signed_min(self.lowest_lead, due);
        self.highest = simd.max(self.highest, back1);

        let mut continues = simd.signed_less(byte, simd.splat(first_lead(2)));
        if WIDTH == 3 {
            due = simd.or(due, simd.at_least(back2, first_lead(3)));
            let bias = simd.lookup(&BIASES, simd.saturating_sub(back1, simd.splat(BELOW_THREE)));
            continues = simd.and(continues, simd.wrapping_add(byte, bias));
        }
        simd.xor(due, continues)
    }
}

impl<S: Lanewise, const WIDTH: usize> Verdict<S> for LanewiseVerdict<S, WIDTH> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = simd.splat(0);
        Self { simd, errors: zero, lowest_lead: zero, highest: zero }
    }

    #[inline(always)]
    fn add(&mut self, positions: Positions<S::Vector>) {
        // A lead that is too wide may be in the context of the first lanes.
        self.highest = self.simd.max(self.highest, positions.back3);
        self.add_next(positions);
    }

    #[inline(always)]
    fn go_on_from(&mut self, before: Tail) {
        self.highest = self.simd.max(self.highest, self.simd.splat_word(before.word() >> 8));
    }

    #[inline(always)]
    fn add_next(&mut self, positions: Positions<S::Vector>) {
        let errors = match WIDTH {
            ANY_WIDTH => any_width::errors(self.simd, positions),
            _ => self.narrow_errors(positions),
        };
        self.errors = self.simd.or(self.errors, errors);
    }

    #[inline(always)]
    fn passed(&self) -> bool {
        let simd = self.simd;
        if WIDTH == ANY_WIDTH {
            return simd.is_zero(self.errors);
        }
        let overlong = simd.signed_less(self.lowest_lead, simd.splat(0xC2 - 0x40));
        let too_wide = simd.at_least(self.highest, first_lead(WIDTH + 1));
        !simd.any_high_bit(simd.or(self.errors, simd.or(overlong, too_wide)))
    }

    #[inline(always)]
    fn errors(&self) -> S::Vector {
        self.errors
    }
}
