//! The check of any text, with lookup tables of 16 bytes.
//!
//! It is John Keiser and Daniel Lemire's: three nibbles of each pair of bytes look up the rules
//! that the pair might break, and a rule that all three name is broken.

use super::simd::{PositionCheck, Positions, Simd};
use crate::kernel::ANY_WIDTH;
use crate::rules::table;
use utf8scan_scalar::Tail;

/// The pairs whose bytes are in these inclusive ranges. A range may wrap around.
///
/// Each is all the combinations of some nibbles, which is what three lookups can express.
struct PairRule {
    first: (u8, u8),
    second: (u8, u8),
}

const MISSING_CONTINUATION: PairRule = PairRule { first: (0xC0, 0xFF), second: (0xC0, 0x7F) };
const OVERLONG_TWO: PairRule = PairRule { first: (0xC0, 0xC1), second: (0x80, 0xBF) };
const OVERLONG_THREE: PairRule = PairRule { first: (0xE0, 0xE0), second: (0x80, 0x9F) };
const SURROGATE: PairRule = PairRule { first: (0xED, 0xED), second: (0xA0, 0xBF) };
const OVERLONG_FOUR: PairRule = PairRule { first: (0xF0, 0xF0), second: (0x80, 0x8F) };
const TOO_LARGE: PairRule = PairRule { first: (0xF4, 0xF4), second: (0x90, 0xBF) };
const LEAD_TOO_LARGE: PairRule = PairRule { first: (0xF5, 0xFF), second: (0x80, 0xBF) };
/// A continuation that follows no lead. It is right only as a third or fourth byte.
const LATE: PairRule = PairRule { first: (0x00, 0xBF), second: (0x80, 0xBF) };

/// One rule for each bit, from the lowest. [`LATE`] has the high bit.
const RULES: [PairRule; 8] = [
    MISSING_CONTINUATION,
    OVERLONG_TWO,
    OVERLONG_THREE,
    SURROGATE,
    OVERLONG_FOUR,
    TOO_LARGE,
    LEAD_TOO_LARGE,
    LATE,
];

enum Nibble {
    FirstHigh,
    FirstLow,
    SecondHigh,
}

/// The rules that cover some pair whose `nibble` is `value`.
const fn rules_with(nibble: Nibble, value: u8) -> u8 {
    let (mut rules, mut index) = (0, 0);
    while index < 16 * RULES.len() {
        let (bit, other) = (index / 16, index as u8 % 16);
        let (byte, (low, high)) = match nibble {
            Nibble::FirstHigh => (value << 4 | other, RULES[bit].first),
            Nibble::FirstLow => (other << 4 | value, RULES[bit].first),
            Nibble::SecondHigh => (value << 4 | other, RULES[bit].second),
        };
        rules |= ((byte.wrapping_sub(low) <= high.wrapping_sub(low)) as u8) << bit;
        index += 1;
    }
    rules
}

/// Nonzero in the lanes whose position is bad.
#[inline(always)]
fn errors<S: Simd>(simd: S, at: Positions<S::Vector>) -> S::Vector {
    let first_high =
        simd.by_high_nibble(&table!(|value| rules_with(Nibble::FirstHigh, value)), at.back1);
    let first_low =
        simd.by_low_nibble(&table!(|value| rules_with(Nibble::FirstLow, value)), at.back1);
    let second =
        simd.by_high_nibble(&table!(|value| rules_with(Nibble::SecondHigh, value)), at.byte);
    let broken = simd.and(simd.and(first_high, first_low), second);

    simd.xor(broken, simd.and(at.late_is_due(simd), simd.splat(0x80)))
}

pub(crate) struct NibbleVerdict<S: Simd> {
    simd: S,
    errors: S::Vector,
}

impl<S: Simd> PositionCheck<S> for NibbleVerdict<S> {
    const WIDTH: usize = ANY_WIDTH;
    const LIMIT: u8 = 0;

    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, errors: simd.splat(0) }
    }

    #[inline(always)]
    fn add(&mut self, positions: Positions<S::Vector>) {
        self.errors = self.simd.or(self.errors, errors(self.simd, positions));
    }

    #[inline(always)]
    fn go_on_from(&mut self, _: Tail) {}

    #[inline(always)]
    fn add_next(&mut self, positions: Positions<S::Vector>) {
        self.add(positions);
    }

    #[inline(always)]
    fn worst(&self) -> S::Vector {
        self.errors
    }
}
