//! What the x86-64 instruction sets have in common.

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
pub(super) use cpu_has;

/// Declares a kernel's `ENTRY`, and the `with_features` of its `Cpu::call`.
///
/// An attribute takes only a literal, so this is the one way to name the features once.
macro_rules! entry_points {
    (token: $token:ident, name: $name:literal, features: $features:literal, is_supported: $is_supported:expr,) => {
        pub(crate) const ENTRY: crate::entry::KernelEntry = {
            use crate::{class::ByteClass, edges::Edges, entry::KernelEntry, kernel::Kernel, scan};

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
                $token(()).find(class, bytes)
            }

            KernelEntry {
                name: $name,
                is_supported: || $is_supported,
                first_suspect,
                first_suspect_after,
                find,
            }
        };

        #[cfg(test)]
        impl $token {
            pub(crate) fn detect() -> Option<Self> {
                (ENTRY.is_supported)().then_some(Self(()))
            }
        }

        #[inline(never)]
        #[target_feature(enable = $features)]
        fn with_features<T>(bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
            work(bytes)
        }
    };
}
pub(super) use entry_points;

#[inline(always)]
pub(super) fn prefetch(byte: &u8) {
    // SAFETY: this module is only built with SSE2, and the pointer comes from a reference.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(byte).cast()) }
}
