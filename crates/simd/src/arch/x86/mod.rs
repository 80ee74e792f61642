//! The x86-64 instruction sets.

pub(super) mod avx2;
pub(super) mod avx512;
mod lanewise;
pub(super) mod sse4;

use crate::kernel::BATCH;
use crate::vector::Simd;
use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

/// Whether this CPU has all of the features. Without std, only what the target promises counts.
///
/// Enabling a feature enables those that it implies, so a kernel must ask for them too.
macro_rules! cpu_has {
    ($($feature:tt),+) => {{
        #[cfg(feature = "std")]
        let present = $(std::is_x86_feature_detected!($feature))&&+;
        #[cfg(not(feature = "std"))]
        let present = cfg!(all($(target_feature = $feature),+));
        present
    }};
}
use cpu_has;

/// Declares a kernel's `ENTRY`, and the `with_features` of its `Cpu::call`.
///
/// An attribute takes only a literal, so this is the one way to name the features once.
macro_rules! entry_points {
    (token: $token:ident, name: $name:literal, features: $features:literal, is_supported: $is_supported:expr,) => {
        pub(crate) const ENTRY: crate::backend::Entry = {
            use crate::{ByteClass, backend::Entry, edges::Edges, scan, vector::search};

            #[target_feature(enable = $features)]
            fn first_suspect(bytes: &[u8]) -> Option<usize> {
                scan::first_suspect($token(()), Edges::WHOLE, bytes)
            }

            #[target_feature(enable = $features)]
            fn first_suspect_after(bytes: &[u8], before: utf8scan_scalar::Tail) -> Option<usize> {
                scan::first_suspect($token(()), Edges::after(before), bytes)
            }

            #[target_feature(enable = $features)]
            fn find(class: &ByteClass, bytes: &[u8]) -> Option<usize> {
                search::find($token(()), class, bytes)
            }

            Entry {
                name: $name,
                is_supported: || $is_supported,
                first_suspect,
                first_suspect_after,
                find,
                #[cfg(test)]
                verdicts: |mode, windows| crate::proof::verdicts($token(()), mode, windows),
            }
        };

        #[inline(never)]
        #[target_feature(enable = $features)]
        fn with_features<T>(bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
            work(bytes)
        }
    };
}
use entry_points;

/// [`crate::kernel::Cpu::mark_non_ascii`], from a `pack` that narrows 16-bit lanes with signed saturation.
///
/// Packing two bytes gives the later one's sign, and zero only if both are. So four rounds leave,
/// for each 16 lanes of each vector, one byte that tells both things.
#[inline(always)]
fn mark_by_packing<S: Simd>(
    simd: S,
    mut vector: impl FnMut(usize) -> S::Vector,
    pack: impl Fn(S::Vector, S::Vector) -> S::Vector,
) -> u32 {
    let mut quarters = [simd.splat(0); 4];
    for (quarter, packed) in quarters.iter_mut().enumerate() {
        let mut four = [simd.splat(0x80); 4];
        for (index, high_bits) in four.iter_mut().enumerate() {
            *high_bits = simd.and(*high_bits, vector(4 * quarter + index));
        }
        *packed = pack(pack(four[0], four[1]), pack(four[2], four[3]));
    }
    let packed = pack(pack(quarters[0], quarters[1]), pack(quarters[2], quarters[3]));

    let zero = simd.high_bits(simd.saturating_sub(simd.splat(0x80), packed));
    let parts = S::LANES / BATCH;
    let ascii = (0..parts).fold(u16::MAX, |all, part| all & (zero >> (part * BATCH)) as u16);
    let last_lanes = simd.high_bits(packed) >> ((parts - 1) * BATCH);
    u32::from(!ascii) | (last_lanes as u32) << 1
}

#[inline(always)]
fn prefetch(byte: &u8) {
    // SAFETY: this module is only built with SSE2, and the pointer comes from a reference.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(byte).cast()) }
}
