//! Inputs of up to a block.

use super::simd::{PositionCheck, Positions, Simd};
use crate::edges::Edges;
use crate::kernel::{BLOCK, CONTEXT};
use utf8scan_scalar::Tail;

#[inline(always)]
pub(super) fn first_suspect<S: Simd>(simd: S, edges: Edges, bytes: &[u8]) -> Option<usize> {
    let Some(last) = bytes.len().checked_sub(S::LANES) else {
        // An empty slice often points at no page, where even a fully masked load takes 80 ns.
        if bytes.is_empty() {
            return edges.bad_end(bytes);
        }
        let padded = simd.load_padded(bytes);
        if can_skip(simd, padded) {
            return edges.bad_ascii_start();
        }
        // A character that the end cuts meets the padding, and fails there.
        let good = first_bad_after(simd, edges.before, padded).unwrap_or(S::LANES);
        return (good < if edges.is_last { S::LANES } else { bytes.len() }).then_some(good);
    };
    let mut all = simd.load(&bytes[last..]);
    for vector in 0..BLOCK / S::LANES - 1 {
        all = simd.max(all, simd.load(&bytes[last.min(vector * S::LANES)..]));
    }
    if can_skip(simd, all) {
        return edges.bad_ascii_start();
    }
    if let Some(lane) = first_bad_after(simd, edges.before, simd.load(bytes)) {
        return Some(lane);
    }
    for at in (1..BLOCK / S::LANES - 1).map(|vector| vector * S::LANES) {
        if at < last
            && let Some(lane) = first_bad_within(simd, &bytes[at - CONTEXT..])
        {
            return Some(at + lane);
        }
    }
    let lane = match last {
        0 => None,
        1..CONTEXT => {
            let before = edges.before.followed_by(&bytes[..last]);
            first_bad_after(simd, before, simd.load(&bytes[last..]))
        }
        _ => first_bad_within(simd, &bytes[last - CONTEXT..]),
    };
    lane.map(|lane| last + lane).or(edges.bad_end(bytes))
}

/// Whether the `merged` bytes are ASCII, and it pays to ask.
///
/// Where one vector holds a block, checking it costs less than a mispredicted branch.
#[inline(always)]
fn can_skip<S: Simd>(simd: S, merged: S::Vector) -> bool {
    S::LANES < BLOCK && !simd.any_high_bit(merged)
}

/// The first bad lane of a vector whose context is `before`.
#[inline(always)]
fn first_bad_after<S: Simd>(simd: S, before: Tail, bytes: S::Vector) -> Option<usize> {
    let mut verdict = S::Any::new(simd);
    verdict.go_on_from(before);
    verdict.add_next(Positions::after(simd, before, bytes));
    simd.first_nonzero(verdict.errors(simd))
}

/// The first bad lane of the vector that follows the context at the front of `bytes`.
#[inline(always)]
fn first_bad_within<S: Simd>(simd: S, bytes: &[u8]) -> Option<usize> {
    let mut verdict = S::Any::new(simd);
    verdict.add(Positions::within(simd, bytes));
    simd.first_nonzero(verdict.errors(simd))
}
