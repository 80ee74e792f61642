//! AVX-512 VBMI: 64 bytes at a time.

use super::shared::{cpu_has, entry_points, prefetch};
use crate::kernel::Cpu;
use crate::rules::table;
use crate::tuning::Tuning;
use crate::vector::pairs::{OBJECTIONS, PairVerdict, Pairs, class};
use crate::vector::simd::{Simd, mark_by_packing};
use core::arch::x86_64::*;

/// Proof that this CPU has the features below. Only calls through a supported entry make one.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

entry_points! {
    token: Avx512,
    name: "avx512",
    features: "avx512f,avx512bw,avx512vbmi,bmi1,bmi2,lzcnt,popcnt",
    is_supported: (super::avx2::ENTRY.is_supported)()
            && cpu_has!("fma", "f16c", "avx512f", "avx512bw", "avx512vbmi"),
}

impl Avx512 {
    /// `v` moved `BY` lanes up, with the last lanes of `before` coming in.
    #[inline(always)]
    fn shift_up<const BY: u8>(self, before: __m512i, v: __m512i) -> __m512i {
        let sources: &[u8; 64] = &table!(|lane| 64 + lane - BY);
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_permutex2var_epi8(before, self.load(sources), v) }
    }
}

impl Cpu for Avx512 {
    type Vector = __m512i;
    const TUNING: Tuning = Tuning::AVX512;

    #[inline(always)]
    fn call<T>(self, bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: `self` proves the features.
        unsafe { with_features(bytes, work) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the slice holds the bytes read.
        unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) }
    }

    #[inline(always)]
    fn mark_non_ascii(self, vector: impl FnMut(usize) -> __m512i) -> u32 {
        // SAFETY: `self` proves AVX-512.
        let pack = |a, b| unsafe { _mm512_packs_epi16(a, b) };
        mark_by_packing(self, vector, pack)
    }

    #[inline(always)]
    fn prefetch(self, byte: &u8) {
        prefetch(byte);
    }
}

impl Simd for Avx512 {
    type Two = Self::Any;
    type Three = Self::Any;
    type Any = PairVerdict<Self>;

    #[inline(always)]
    fn load_padded(self, bytes: &[u8]) -> __m512i {
        // SAFETY: `self` proves AVX-512 and BMI2. Only lanes below the slice's length are read.
        unsafe {
            _mm512_maskz_loadu_epi8(
                _bzhi_u64(u64::MAX, bytes.len().min(64) as u32),
                bytes.as_ptr().cast(),
            )
        }
    }

    #[inline(always)]
    fn shifts_up(self, before: __m512i, v: __m512i) -> [__m512i; 3] {
        [
            self.shift_up::<1>(before, v),
            self.shift_up::<2>(before, v),
            self.shift_up::<3>(before, v),
        ]
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_set1_epi32(word as i32) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn max(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_max_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn any_above(self, v: __m512i, limit: u8) -> bool {
        let excess = self.saturating_sub(v, self.splat(limit));
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_test_epi32_mask(excess, excess) != 0 }
    }

    #[inline(always)]
    fn first_nonzero(self, v: __m512i) -> Option<usize> {
        // SAFETY: `self` proves AVX-512.
        let lanes = unsafe { _mm512_test_epi8_mask(v, v) };
        (lanes != 0).then(|| lanes.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn high_bits(self, v: __m512i) -> u64 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_movepi8_mask(v) }
    }

    #[inline(always)]
    fn by_low_nibble(self, table: &[u8; 16], v: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the table holds the bytes read.
        unsafe {
            // With four copies of the table, the index needs no mask.
            let table = _mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast()));
            _mm512_permutexvar_epi8(v, table)
        }
    }

    #[inline(always)]
    fn by_high_nibble(self, table: &[u8; 16], v: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        self.by_low_nibble(table, unsafe { _mm512_srli_epi16::<4>(v) })
    }
}

impl Pairs for Avx512 {
    #[inline(always)]
    fn objections(self, index: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_permutexvar_epi8(index, self.load(&OBJECTIONS)) }
    }

    /// By the high six bits, which fail `FF`. In `objections`, its index wraps to that of no lead.
    #[inline(always)]
    fn classes(self, bytes: __m512i) -> __m512i {
        const CLASSES: [u8; 64] = table!(|index| class(index << 2));
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_permutexvar_epi8(_mm512_srli_epi16::<2>(bytes), self.load(&CLASSES)) }
    }
}
