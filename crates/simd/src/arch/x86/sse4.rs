//! SSE4.1: 16 bytes at a time, for x86 without AVX2.

use super::shared::{cpu_has, entry_points, prefetch};
use crate::kernel::Cpu;
use crate::tuning::Tuning;
use crate::vector::narrow::{ByRange, Lanewise, Narrow};
use crate::vector::nibbles::NibbleVerdict;
use crate::vector::padded;
use crate::vector::simd::{Simd, mark_by_packing};
use core::arch::x86_64::*;

/// Proof that this CPU has the features below. Only calls through a supported entry make one.
#[derive(Clone, Copy)]
pub(crate) struct Sse4(());

entry_points! {
    token: Sse4,
    name: "sse4",
    features: "ssse3,sse4.1",
    is_supported: cpu_has!("sse3", "ssse3", "sse4.1"),
}

impl Cpu for Sse4 {
    type Vector = __m128i;
    const TUNING: Tuning = Tuning::USUAL;

    #[inline(always)]
    fn call<T>(self, bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: `self` proves the features.
        unsafe { with_features(bytes, work) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m128i {
        // SAFETY: `self` proves SSE4.1, and the slice holds the bytes read.
        unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn mark_non_ascii(self, vector: impl FnMut(usize) -> __m128i) -> u32 {
        // SAFETY: `self` proves SSE4.1.
        let pack = |a, b| unsafe { _mm_packs_epi16(a, b) };
        mark_by_packing(self, vector, pack)
    }

    #[inline(always)]
    fn prefetch(self, byte: &u8) {
        prefetch(byte);
    }
}

impl Simd for Sse4 {
    type Two = Narrow<Self, ByRange<2>>;
    type Three = Narrow<Self, ByRange<3>>;
    type Any = NibbleVerdict<Self>;

    #[inline(always)]
    fn load_padded(self, bytes: &[u8]) -> __m128i {
        self.load(&padded::load_u128(bytes).to_le_bytes())
    }

    #[inline(always)]
    fn shifts_up(self, before: __m128i, v: __m128i) -> [__m128i; 3] {
        // SAFETY: `self` proves SSE4.1.
        unsafe {
            [
                _mm_alignr_epi8::<15>(v, before),
                _mm_alignr_epi8::<14>(v, before),
                _mm_alignr_epi8::<13>(v, before),
            ]
        }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_set1_epi32(word as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_and_si128(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_or_si128(a, b) }
    }

    #[inline(always)]
    fn max(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_max_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_xor_si128(a, b) }
    }

    #[inline(always)]
    fn first_nonzero(self, v: __m128i) -> Option<usize> {
        // SAFETY: `self` proves SSE4.1.
        let zeros = unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(v, self.splat(0))) };
        (zeros != 0xFFFF).then(|| zeros.trailing_ones() as usize)
    }

    #[inline(always)]
    fn high_bits(self, v: __m128i) -> u64 {
        // SAFETY: `self` proves SSE4.1.
        unsafe { u64::from(_mm_movemask_epi8(v) as u32) }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: &[u8; 16], v: __m128i) -> __m128i {
        self.lookup(table, self.and(v, self.splat(0x0F)))
    }

    #[inline(always)]
    fn by_high_nibble(self, table: &[u8; 16], v: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        self.by_low_nibble(table, unsafe { _mm_srli_epi16::<4>(v) })
    }
}

impl Lanewise for Sse4 {
    #[inline(always)]
    fn wrapping_add(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_add_epi8(a, b) }
    }

    #[inline(always)]
    fn signed_max(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_max_epi8(a, b) }
    }

    #[inline(always)]
    fn signed_less(self, a: __m128i, b: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_cmpgt_epi8(b, a) }
    }

    #[inline(always)]
    fn lookup(self, table: &[u8; 16], index: __m128i) -> __m128i {
        // SAFETY: `self` proves SSE4.1.
        unsafe { _mm_shuffle_epi8(self.load(table), index) }
    }
}
