//! Long inputs: aligned blocks between two unaligned ends.

use super::checks::check_run;
use super::stretch::{NEXT, STRETCH};
use super::{is_ascii, medium, skip_ascii, surveyed, unsurveyed, window_at};
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BLOCK, CONTEXT, Kernel};
use core::ops::Range;

/// After a text's first ASCII, so many bytes are checked in small steps. Most text that is not
/// UTF-8 fails in them.
const NEAR: usize = 512;

#[inline(always)]
pub(super) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    // Blocks are aligned, and each has its context before it.
    let block_start = |at: usize| at - (bytes.as_ptr().addr() + at) % BLOCK;
    let (start, end) = (block_start(CONTEXT + BLOCK - 1), block_start(bytes.len()));

    let mut at = start;
    if is_ascii(kernel, &bytes[..2 * BLOCK]) {
        if let Some(suspect) = edges.bad_ascii_start() {
            return Some(suspect);
        }
        at = skip_ascii(kernel, &bytes[..end], at);
    } else if let Some(suspect) = within(kernel, edges, bytes, 0..start.max(BLOCK)) {
        return Some(suspect);
    }
    // In a stream's fragments these steps would be paid for again and again.
    if edges.is_last && at + NEAR <= end {
        if let Some(suspect) = within(kernel, edges, bytes, at..at + NEAR) {
            return Some(suspect);
        }
        at += NEAR;
    }
    at = if bytes.len() <= K::TUNING.survey_above {
        // A stream fails only once, so a fragment does not stop to look for that.
        let stretch_len = if edges.is_last { STRETCH } else { end };
        check_run::<K, ANY_WIDTH, NEXT>(kernel, bytes, at, end, stretch_len)
    } else {
        kernel.call(
            &bytes[..end],
            #[inline(always)]
            move |blocks| surveyed::first_bad_stretch(kernel, blocks, at).unwrap_or(blocks.len()),
        )
    };
    if at == end && medium::passes(kernel, window_at(bytes, bytes.len() - BLOCK)) {
        return edges.bad_end(bytes);
    }
    // Something from `at` on has failed. Small steps find out what.
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| within(kernel, edges, bytes, at..bytes.len()),
    )
}

/// The first suspect in `bytes[part]`.
#[inline(always)]
fn within<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8], part: Range<usize>) -> Option<usize> {
    let (start, edges) = (part.start, edges.of_part(bytes, &part));
    unsurveyed(kernel, edges, &bytes[part]).map(|suspect| start + suspect)
}
