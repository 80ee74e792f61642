//! The instruction sets, and which of them this target has.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use crate::backend::Entry;
use crate::edges::Edges;
use crate::portable::Portable;
use crate::scan::first_suspect;

/// Every kernel built for this target, best first. The last one runs anywhere.
pub(crate) static ENTRIES: &[Entry] = &[
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::avx512::ENTRY,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::avx2::ENTRY,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    x86::sse4::ENTRY,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    neon::ENTRY,
    Entry {
        name: "portable",
        is_supported: || true,
        first_suspect: |bytes| first_suspect(Portable, Edges::WHOLE, bytes),
        first_suspect_after: |bytes, before| first_suspect(Portable, Edges::after(before), bytes),
        find: crate::ByteClass::find_bytewise,
        #[cfg(test)]
        verdicts: |mode, windows| crate::proof::verdicts(Portable, mode, windows),
    },
];
