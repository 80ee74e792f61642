//! The instruction sets, and which of them this target has.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
pub(crate) mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(crate) mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod x86;

use crate::entry::KernelEntry;
use crate::portable::Portable;

/// Every kernel built for this target, best first. The last one runs anywhere.
pub(crate) static ENTRIES: &[KernelEntry] = &[
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::avx512::ENTRY,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::avx2::ENTRY,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::sse4::ENTRY,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    KernelEntry::of::<neon::Neon>("neon"),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    KernelEntry::of::<simd128::Simd128>("simd128"),
    KernelEntry::of::<Portable>("portable"),
];
