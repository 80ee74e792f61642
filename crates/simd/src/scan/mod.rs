//! The driving loop: it decides which bytes need checking, and leaves the checking to a kernel.
//!
//! A short input goes to the kernel whole. Up to [`LONG`] bytes, `medium` skips ASCII by branching.
//! From there on, `long` aligns its blocks, and `surveyed` avoids branches by a first look.

mod checks;
mod long;
mod medium;
mod plan;
mod stretch;
mod surveyed;

use crate::edges::Edges;
use crate::kernel::{BLOCK, CONTEXT, Kernel, LONG, Window};

/// The bytes of ASCII skipped for each branch.
const STRIDE: usize = 4 * BLOCK;

/// `None` if `bytes` is right between its `edges`. Otherwise a position with only good ones before
/// it: the first bad one, or from the portable kernel one up to a few blocks earlier.
#[inline(always)]
pub(crate) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    if bytes.len() < LONG {
        return unsurveyed(kernel, edges, bytes);
    }
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| long::first_suspect(kernel, edges, bytes),
    )
}

/// [`first_suspect`] by the ways that suit a few blocks, and that stop soonest after an error.
#[inline(always)]
fn unsurveyed<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    let (len, group) = (bytes.len(), K::TUNING.group);
    if len <= K::SHORT {
        kernel.first_suspect_short(edges, bytes)
    } else if len <= group.min(2 * BLOCK) {
        medium::first_suspect(kernel, edges, bytes, BLOCK)
    } else if len <= STRIDE && is_short_ascii(kernel, bytes) {
        edges.bad_ascii_start()
    } else if len <= group {
        medium::first_suspect(kernel, edges, bytes, 2 * BLOCK)
    } else {
        kernel.call(
            bytes,
            #[inline(always)]
            move |bytes| medium::first_suspect(kernel, edges, bytes, K::TUNING.group),
        )
    }
}

#[inline(always)]
fn window_at(bytes: &[u8], at: usize) -> &Window {
    bytes[at - CONTEXT..at + BLOCK].try_into().expect("a whole window")
}

/// Moves `at` on by whole strides of ASCII, or to the end if the rest is ASCII.
///
/// The position at `at` must be known to be good, or else follow ASCII.
#[inline(always)]
fn skip_ascii<K: Kernel>(kernel: K, bytes: &[u8], mut at: usize) -> usize {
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

/// Whether from one to four blocks' worth of bytes are ASCII.
#[inline(always)]
fn is_short_ascii<K: Kernel>(kernel: K, bytes: &[u8]) -> bool {
    kernel.is_ascii(match bytes.len() > 2 * BLOCK {
        true => merged_ends::<K, { 2 * BLOCK }>(kernel, bytes),
        false => merged_ends::<K, BLOCK>(kernel, bytes),
    })
}

/// The first and the last `LEN` bytes, merged into one vector.
#[inline(always)]
fn merged_ends<K: Kernel, const LEN: usize>(kernel: K, bytes: &[u8]) -> K::Vector {
    kernel.merge(merged(kernel, &bytes[..LEN]), merged(kernel, &bytes[bytes.len() - LEN..]))
}

#[inline(always)]
fn is_ascii<K: Kernel>(kernel: K, vectors: &[u8]) -> bool {
    kernel.is_ascii(merged(kernel, vectors))
}

/// One or more whole vectors, merged into one.
#[inline(always)]
fn merged<K: Kernel>(kernel: K, vectors: &[u8]) -> K::Vector {
    let mut all = kernel.load(vectors);
    for vector in 1..vectors.len() / K::LANES {
        all = kernel.merge(all, kernel.load(&vectors[vector * K::LANES..]));
    }
    all
}
