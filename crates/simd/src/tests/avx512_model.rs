//! AVX-512's steps in plain Rust, with its tuning, so that any CPU can test the loop as that
//! kernel drives it. Each step does what Intel documents for the instruction that it names.

use crate::entry::KernelEntry;
use crate::kernel::Cpu;
use crate::rules::table;
use crate::tuning::Tuning;
use crate::vector::pairs::{OBJECTIONS, PairVerdict, Pairs, class};
use crate::vector::simd::{Simd, mark_by_packing};
use core::array::from_fn;

pub(super) static ENTRY: KernelEntry = KernelEntry::of::<Avx512Model>("avx512-model");

type Vector = [u8; 64];

#[derive(Clone, Copy, Default)]
pub(super) struct Avx512Model;

#[inline(never)]
fn lanewise(a: Vector, b: Vector, step: impl Fn(u8, u8) -> u8) -> Vector {
    from_fn(|lane| step(a[lane], b[lane]))
}

/// `vpermb`
#[inline(never)]
fn permute(index: Vector, table: &Vector) -> Vector {
    index.map(|index| table[usize::from(index % 64)])
}

/// `vpsrlw`, which shifts each odd byte's low bits into the byte before.
#[inline(never)]
fn shift_words_right(mut v: Vector, by: u32) -> Vector {
    for word in v.as_chunks_mut().0 {
        *word = (u16::from_le_bytes(*word) >> by).to_le_bytes();
    }
    v
}

/// `vpacksswb`, which takes each 16 lanes from eight words of `a` and then eight of `b`.
#[inline(never)]
fn pack(a: Vector, b: Vector) -> Vector {
    from_fn(|lane| {
        let (source, at) = (if lane % 16 < 8 { &a } else { &b }, lane / 16 * 16 + lane % 8 * 2);
        i16::from_le_bytes([source[at], source[at + 1]]).clamp(-128, 127) as u8
    })
}

impl Cpu for Avx512Model {
    type Vector = Vector;
    const TUNING: Tuning = Tuning::AVX512;

    fn load(self, bytes: &[u8]) -> Vector {
        *bytes.first_chunk().expect("a vector")
    }

    fn mark_non_ascii(self, vector: impl FnMut(usize) -> Vector) -> u32 {
        mark_by_packing(self, vector, pack)
    }
}

impl Simd for Avx512Model {
    type Two = Self::Any;
    type Three = Self::Any;
    type Any = PairVerdict<Self>;

    #[inline(never)]
    fn load_padded(self, bytes: &[u8]) -> Vector {
        let (mut padded, len) = ([0; 64], bytes.len().min(64));
        padded[..len].copy_from_slice(&bytes[..len]);
        padded
    }

    #[inline(never)]
    fn shifts_up(self, before: Vector, v: Vector) -> [Vector; 3] {
        let both = [before, v];
        [1, 2, 3].map(|by| self.load(&both.as_flattened()[64 - by..]))
    }

    fn splat(self, byte: u8) -> Vector {
        [byte; 64]
    }

    fn splat_word(self, word: u32) -> Vector {
        self.load([word.to_le_bytes(); 16].as_flattened())
    }

    fn and(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, |a, b| a & b)
    }

    fn or(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, |a, b| a | b)
    }

    fn xor(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, |a, b| a ^ b)
    }

    fn max(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, u8::max)
    }

    fn saturating_add(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, u8::saturating_add)
    }

    fn saturating_sub(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, u8::saturating_sub)
    }

    #[inline(never)]
    fn first_nonzero(self, v: Vector) -> Option<usize> {
        if v == [0; 64] { None } else { v.iter().position(|&lane| lane != 0) }
    }

    #[inline(never)]
    fn high_bits(self, v: Vector) -> u64 {
        v.iter().rfold(0, |bits, &lane| bits << 1 | u64::from(lane >> 7))
    }

    #[inline(never)]
    fn any_high_bit(self, v: Vector) -> bool {
        !v.is_ascii()
    }

    fn by_low_nibble(self, table: &[u8; 16], v: Vector) -> Vector {
        permute(v, &self.load([*table; 4].as_flattened()))
    }

    fn by_high_nibble(self, table: &[u8; 16], v: Vector) -> Vector {
        self.by_low_nibble(table, shift_words_right(v, 4))
    }
}

impl Pairs for Avx512Model {
    fn objections(self, index: Vector) -> Vector {
        permute(index, &OBJECTIONS)
    }

    fn classes(self, bytes: Vector) -> Vector {
        permute(shift_words_right(bytes, 2), &table!(|index| class(index << 2)))
    }
}
