//! NEON: 16 bytes at a time, on little-endian 64-bit Arm.

use crate::backend::Entry;
use crate::edges::Edges;
use crate::kernel::{BATCH, BLOCK, Cpu, Tuning};
use crate::rules::table;
use crate::scan::first_suspect;
use crate::vector::pairs::{OBJECTIONS, PairVerdict, Pairs, class};
use crate::vector::search::{self, Nibbles};
use crate::vector::{Simd, padded};
use core::arch::aarch64::*;

pub(crate) const ENTRY: Entry = Entry {
    name: "neon",
    is_supported: || true,
    first_suspect: |bytes| first_suspect(Neon, Edges::WHOLE, bytes),
    first_suspect_after: |bytes, before| first_suspect(Neon, Edges::after(before), bytes),
    find: |class, bytes| search::find(Neon, class, bytes),
    #[cfg(test)]
    verdicts: |mode, windows| crate::proof::verdicts(Neon, mode, windows),
};

const LANE_BITS: [u8; 16] = table!(|lane| 1 << (lane % 8));

/// This module is only built for targets that have NEON, so there is nothing to prove.
#[derive(Clone, Copy)]
struct Neon;

impl Cpu for Neon {
    type Vector = uint8x16_t;
    const TUNING: Tuning = Tuning {
        group: BLOCK,
        unroll: 1,
        first_run: 1,
        survey_above: 0,
        defers_marks: false,
        dense_above: 40,
        sieve_above: None,
    };

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> uint8x16_t {
        // SAFETY: the target has NEON, and the slice holds the bytes read.
        unsafe { vld1q_u8(bytes[..16].as_ptr()) }
    }

    /// Four rounds of halving leave a lane for each vector: its greatest byte, and its last.
    #[inline(always)]
    fn mark_non_ascii(self, mut vector: impl FnMut(usize) -> uint8x16_t) -> u32 {
        let mut greatest = [self.splat(0); BATCH];
        for (index, greatest) in greatest.iter_mut().enumerate() {
            *greatest = vector(index);
        }
        let mut last = greatest;
        for pairs in [8, 4, 2, 1] {
            for pair in 0..pairs {
                // SAFETY: the target has NEON.
                unsafe {
                    greatest[pair] = vpmaxq_u8(greatest[2 * pair], greatest[2 * pair + 1]);
                    last[pair] = vuzp2q_u8(last[2 * pair], last[2 * pair + 1]);
                }
            }
        }
        (self.high_bits(greatest[0]) | self.high_bits(last[0]) << 1) as u32
    }
}

impl Simd for Neon {
    type Verdict<const WIDTH: usize> = PairVerdict<Self>;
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
    fn is_zero(self, v: uint8x16_t) -> bool {
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(v)) == 0 }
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
        // SAFETY: the target has NEON.
        unsafe {
            let bits = self.and(vcltzq_s8(vreinterpretq_s8_u8(v)), self.load(&LANE_BITS));
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }

    /// Gathering a bit from each lane is slow here, and the greatest byte says as much.
    #[inline(always)]
    fn any_high_bit(self, v: uint8x16_t) -> bool {
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u8(v) >= 0x80 }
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

impl Nibbles for Neon {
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
