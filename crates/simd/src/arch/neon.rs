//! NEON: 16 bytes at a time, on little-endian 64-bit Arm.

use crate::kernel::{BLOCK, Cpu};
use crate::rules::{allows, first_lead, table};
use crate::tuning::Tuning;
use crate::vector::narrow::{ByRange, Lanewise, Narrow, Scoring};
use crate::vector::padded;
use crate::vector::pairs::{NO_LEAD, OBJECTIONS, PairVerdict, Pairs, class};
use crate::vector::simd::{Positions, Simd};
use core::arch::aarch64::*;

const LANE_BITS: [u8; 16] = table!(|lane| 1 << (lane % 8));

/// This module is only built for targets that have NEON, so there is nothing to prove.
#[derive(Clone, Copy, Default)]
pub(crate) struct Neon;

impl Cpu for Neon {
    type Vector = uint8x16_t;
    const TUNING: Tuning = Tuning::USUAL;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> uint8x16_t {
        // SAFETY: the target has NEON, and the slice holds the bytes read.
        unsafe { vld1q_u8(bytes[..16].as_ptr()) }
    }

    /// Four rounds of halving leave a lane for each vector: its greatest byte, and its last.
    #[inline(always)]
    fn mark_non_ascii(self, mut vector: impl FnMut(usize) -> uint8x16_t) -> u32 {
        let mut quarters = [[self.splat(0); 2]; 4];
        for (quarter, halved) in quarters.iter_mut().enumerate() {
            let at = 4 * quarter;
            let four = [vector(at), vector(at + 1), vector(at + 2), vector(at + 3)];
            *halved = halve_twice(four.map(|vector| [vector; 2]));
        }
        let [greatest, last] = halve_twice(quarters);
        let bits = self.high_bits_of_both(greatest, last);
        bits & 0xFFFF | bits >> 16 << 1
    }
}

/// Of each four lanes, the greatest of the first vectors and the last of the second ones.
#[inline(always)]
fn halve_twice([a, b, c, d]: [[uint8x16_t; 2]; 4]) -> [uint8x16_t; 2] {
    // SAFETY: the target has NEON.
    let halve = |a: [_; 2], b: [_; 2]| unsafe { [vpmaxq_u8(a[0], b[0]), vuzp2q_u8(a[1], b[1])] };
    halve(halve(a, b), halve(c, d))
}

impl Neon {
    /// Each lane's high bit: 16 from `low`, then 16 from `high`.
    #[inline(always)]
    fn high_bits_of_both(self, low: uint8x16_t, high: uint8x16_t) -> u32 {
        // SAFETY: the target has NEON.
        unsafe {
            let bits = |v| self.and(vcltzq_s8(vreinterpretq_s8_u8(v)), self.load(&LANE_BITS));
            let pairs = vpaddq_u8(bits(low), bits(high));
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }
}

impl Simd for Neon {
    type Two = Narrow<Self, ByRange<2>>;
    type Three = Narrow<Self, ByShift>;
    type Any = PairVerdict<Self>;

    /// One instruction loads the whole block, and the compiler shares it between the four calls.
    #[inline(always)]
    fn load_from_block(self, block: &[u8; BLOCK], index: usize) -> uint8x16_t {
        // SAFETY: the target has NEON, and the block holds the bytes read.
        let uint8x16x4_t(first, second, third, fourth) = unsafe { vld1q_u8_x4(block.as_ptr()) };
        [first, second, third, fourth][index]
    }

    #[inline(always)]
    fn load_padded(self, bytes: &[u8]) -> uint8x16_t {
        self.load(&padded::load_u128(bytes).to_le_bytes())
    }

    #[inline(always)]
    fn shifts_up(self, before: uint8x16_t, v: uint8x16_t) -> [uint8x16_t; 3] {
        // SAFETY: the target has NEON.
        unsafe { [vextq_u8::<15>(before, v), vextq_u8::<14>(before, v), vextq_u8::<13>(before, v)] }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u8_u32(vdupq_n_u32(word)) }
    }

    #[inline(always)]
    fn and(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vandq_u8(a, b) }
    }

    #[inline(always)]
    fn or(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vorrq_u8(a, b) }
    }

    #[inline(always)]
    fn max(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vmaxq_u8(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vqaddq_u8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vqsubq_u8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { veorq_u8(a, b) }
    }

    #[inline(always)]
    fn any_above(self, v: uint8x16_t, limit: u8) -> bool {
        let excess = self.saturating_sub(v, self.splat(limit));
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(excess)) != 0 }
    }

    #[inline(always)]
    fn first_nonzero(self, v: uint8x16_t) -> Option<usize> {
        // SAFETY: the target has NEON.
        let lanes = unsafe {
            // Narrowing leaves four bits for each lane.
            let narrowed = vshrn_n_u16::<4>(vreinterpretq_u16_u8(vtstq_u8(v, v)));
            vget_lane_u64::<0>(vreinterpret_u64_u8(narrowed))
        };
        (lanes != 0).then(|| lanes.trailing_zeros() as usize / 4)
    }

    #[inline(always)]
    fn high_bits(self, v: uint8x16_t) -> u64 {
        self.high_bits_of_both(v, self.splat(0)).into()
    }

    /// Gathering a bit from each lane is slow here, and the greatest byte says as much.
    #[inline(always)]
    fn any_high_bit(self, v: uint8x16_t) -> bool {
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u8(v) >= 0x80 }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: &[u8; 16], v: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vqtbl1q_u8(self.load(table), self.and(v, self.splat(0x0F))) }
    }

    #[inline(always)]
    fn by_high_nibble(self, table: &[u8; 16], v: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vqtbl1q_u8(self.load(table), vshrq_n_u8::<4>(v)) }
    }
}

impl Pairs for Neon {
    /// An index past the table reads as zero, which inverted makes `FF` object to everything.
    #[inline(always)]
    fn objections(self, index: uint8x16_t) -> uint8x16_t {
        const INVERTED: [u8; 64] = table!(|index| !OBJECTIONS[index as usize]);
        // SAFETY: the target has NEON, and the table holds the bytes read.
        unsafe { vmvnq_u8(vqtbl4q_u8(vld1q_u8_x4(INVERTED.as_ptr()), index)) }
    }

    #[inline(always)]
    fn classes(self, bytes: uint8x16_t) -> uint8x16_t {
        self.by_high_nibble(&table!(|nibble| class(nibble << 4)), bytes)
    }
}

impl Lanewise for Neon {
    #[inline(always)]
    fn wrapping_add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vaddq_u8(a, b) }
    }

    #[inline(always)]
    fn signed_max(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u8_s8(vmaxq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b))) }
    }

    #[inline(always)]
    fn signed_less(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vcltq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)) }
    }

    #[inline(always)]
    fn lookup(self, table: &[u8; 16], index: uint8x16_t) -> uint8x16_t {
        self.by_low_nibble(table, index)
    }
}

/// Scores text of up to three bytes a character, where a byte's top three bits say all about it.
///
/// The byte before looks up a bit for each of those eight values that it objects to, and the byte
/// shifts its own bit to the top.
pub(crate) struct ByShift;

/// The values that may follow `first`, from the high bit down, if no third byte is due.
const fn followers(first: u8) -> u8 {
    let (mut bits, mut top) = (0, 0);
    while top < 8 {
        let may_follow = match first {
            ..=NO_LEAD => !utf8scan_scalar::is_continuation(top << 5),
            _ => first < first_lead(4) && allows(first, top << 5),
        };
        bits |= (may_follow as u8) << (7 - top);
        top += 1;
    }
    bits
}

impl Scoring<Neon> for ByShift {
    const WIDTH: usize = 3;
    const LIMIT: u8 = 0x7F;
    const ZERO_MEANS_ASCII: bool = false;

    #[inline(always)]
    fn score(neon: Neon, at: Positions<uint8x16_t>) -> uint8x16_t {
        const FOLLOWERS: [u8; 64] = table!(|index| followers(NO_LEAD + index));
        let index = neon.saturating_sub(at.back1, neon.splat(NO_LEAD));
        // SAFETY: the target has NEON, and the table holds the bytes read.
        unsafe {
            let followers = vqtbl4q_u8(vld1q_u8_x4(FOLLOWERS.as_ptr()), index);
            // Where a third byte is due, what may usually follow is just what may not.
            let objections = neon.xor(followers, vcltq_u8(at.back2, neon.splat(first_lead(3))));
            vshlq_u8(objections, vreinterpretq_s8_u8(vshrq_n_u8::<5>(at.byte)))
        }
    }
}
