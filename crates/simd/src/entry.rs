//! A kernel's functions, as a value.

use crate::class::ByteClass;
use crate::edges::Edges;
use crate::kernel::Kernel;
use crate::scan::first_suspect;
use utf8scan_scalar::Tail;

/// A kernel, which this CPU may or may not be able to run. Its functions are safe if it can.
pub(crate) struct KernelEntry {
    pub(crate) name: &'static str,
    pub(crate) is_supported: fn() -> bool,
    /// [`crate::scan::first_suspect`] on a whole text.
    pub(crate) first_suspect: unsafe fn(&[u8]) -> Option<usize>,
    /// The same on a fragment of a stream.
    pub(crate) first_suspect_after: unsafe fn(&[u8], Tail) -> Option<usize>,
    /// The offset of the first byte in a class.
    pub(crate) find: unsafe fn(&ByteClass, &[u8]) -> Option<usize>,
}

impl KernelEntry {
    /// The entry of a kernel that needs no more than the target promises.
    pub(crate) const fn of<K: Kernel + Default>(name: &'static str) -> Self {
        Self {
            name,
            is_supported: || true,
            first_suspect: |bytes| first_suspect(K::default(), Edges::WHOLE, bytes),
            first_suspect_after: |bytes, before| {
                first_suspect(K::default(), Edges::after(before), bytes)
            },
            find: |class, bytes| K::default().find(class, bytes),
        }
    }
}
