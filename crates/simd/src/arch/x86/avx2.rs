//! AVX2: 32 bytes at a time.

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
pub(crate) struct Avx2(());

entry_points! {
    token: Avx2,
    name: "avx2",
    features: "avx2,bmi1,bmi2,lzcnt,popcnt",
    is_supported: (super::sse4::ENTRY.is_supported)()
            && cpu_has!("sse4.2", "avx", "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
}

impl Cpu for Avx2 {
    type Vector = __m256i;
    const TUNING: Tuning = Tuning { group: 2, dense_above: 42, ..Tuning::USUAL };

    #[inline(always)]
    fn call<T>(self, bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: `self` proves the features.
        unsafe { with_features(bytes, work) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the slice holds the bytes read.
        unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
    }

    #[inline(always)]
    fn mark_non_ascii(self, vector: impl FnMut(usize) -> __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        let pack = |a, b| unsafe { _mm256_packs_epi16(a, b) };
        mark_by_packing(self, vector, pack)
    }

    #[inline(always)]
    fn prefetch(self, byte: &u8) {
        prefetch(byte);
    }
}

impl Simd for Avx2 {
    type Two = Narrow<Self, ByRange<2>>;
    type Three = Narrow<Self, ByRange<3>>;
    type Any = NibbleVerdict<Self>;

    #[inline(always)]
    fn load_padded(self, bytes: &[u8]) -> __m256i {
        let halves = match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&first), Some(&last)) if bytes.len() > 16 => {
                let unseen = u128::from_le_bytes(last) >> 8 >> (8 * (31 - bytes.len()));
                [first, unseen.to_le_bytes()]
            }
            _ => [padded::load_u128(bytes).to_le_bytes(), [0; 16]],
        };
        // SAFETY: `self` proves AVX2, and each half holds the bytes read.
        unsafe { _mm256_loadu2_m128i(halves[1].as_ptr().cast(), halves[0].as_ptr().cast()) }
    }

    #[inline(always)]
    fn shifts_up(self, before: __m256i, v: __m256i) -> [__m256i; 3] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let below = _mm256_permute2x128_si256::<0x21>(before, v);
            [
                _mm256_alignr_epi8::<15>(v, below),
                _mm256_alignr_epi8::<14>(v, below),
                _mm256_alignr_epi8::<13>(v, below),
            ]
        }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi32(word as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn max(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_max_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn first_nonzero(self, v: __m256i) -> Option<usize> {
        // SAFETY: `self` proves AVX2.
        let zeros = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(v, self.splat(0))) };
        (zeros != -1).then(|| zeros.trailing_ones() as usize)
    }

    #[inline(always)]
    fn high_bits(self, v: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { u64::from(_mm256_movemask_epi8(v) as u32) }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: &[u8; 16], v: __m256i) -> __m256i {
        self.lookup(table, self.and(v, self.splat(0x0F)))
    }

    #[inline(always)]
    fn by_high_nibble(self, table: &[u8; 16], v: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        self.by_low_nibble(table, unsafe { _mm256_srli_epi16::<4>(v) })
    }
}

impl Lanewise for Avx2 {
    #[inline(always)]
    fn wrapping_add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi8(a, b) }
    }

    #[inline(always)]
    fn signed_max(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_max_epi8(a, b) }
    }

    #[inline(always)]
    fn signed_less(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_cmpgt_epi8(b, a) }
    }

    #[inline(always)]
    fn lookup(self, table: &[u8; 16], index: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and the table holds the bytes read.
        unsafe {
            _mm256_shuffle_epi8(
                _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast())),
                index,
            )
        }
    }
}
