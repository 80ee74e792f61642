//! Telling ASCII, many bytes at a time.

use crate::kernel::{BLOCK, Kernel};

/// The bytes of ASCII skipped for each branch.
pub(crate) const STRIDE: usize = 4 * BLOCK;

/// Moves `at` on by whole strides of ASCII, or to the end if the rest is ASCII.
///
/// The position at `at` must be known to be good, or else follow ASCII.
#[inline(always)]
pub(super) fn skip_ascii<K: Kernel>(kernel: K, bytes: &[u8], mut at: usize) -> usize {
    for stride in bytes[at..].as_chunks::<STRIDE>().0 {
        if !is_ascii(kernel, stride) {
            return at;
        }
        at += STRIDE;
    }
    match bytes.last_chunk::<STRIDE>() {
        Some(last) if at < bytes.len() && is_ascii(kernel, last) => bytes.len(),
        _ => at,
    }
}

#[inline(always)]
pub(super) fn is_ascii<K: Kernel>(kernel: K, vectors: &[u8]) -> bool {
    kernel.is_ascii(merged(kernel, vectors))
}

/// The first and the last `LEN` bytes, merged into one vector.
#[inline(always)]
pub(super) fn merged_ends<K: Kernel, const LEN: usize>(kernel: K, bytes: &[u8]) -> K::Vector {
    kernel.merge(merged(kernel, &bytes[..LEN]), merged(kernel, &bytes[bytes.len() - LEN..]))
}

/// One or more whole vectors, merged into one.
#[inline(always)]
pub(super) fn merged<K: Kernel>(kernel: K, vectors: &[u8]) -> K::Vector {
    let mut all = kernel.load(vectors);
    for vector in 1..vectors.len() / K::LANES {
        all = kernel.merge(all, kernel.load(&vectors[vector * K::LANES..]));
    }
    all
}
