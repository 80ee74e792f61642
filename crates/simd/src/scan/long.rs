//! Long inputs: aligned blocks between two unaligned ends.

use super::ascii::{is_ascii, skip_ascii};
use super::stretch::{NEAR_AHEAD, STRETCH, check_every_block};
use super::{groups, planned};
use crate::edges::Edges;
use crate::kernel::{BLOCK, CONTEXT, Kernel, window_at};

/// After a text's first ASCII, so many bytes go by groups. In damaged text the next error is
/// usually among them, and a survey for each error would make listing them several times slower.
pub(crate) const OPENING: usize = 512;

#[inline(always)]
pub(super) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    // Blocks are aligned, and each has its context before it.
    let block_start = |at: usize| at - (bytes.as_ptr().addr() + at) % BLOCK;
    let (mut at, end) = (block_start(CONTEXT + BLOCK - 1), block_start(bytes.len()));

    if is_ascii(kernel, &bytes[..2 * BLOCK]) {
        if let Some(suspect) = edges.bad_ascii_start() {
            return Some(suspect);
        }
        at = skip_ascii(kernel, &bytes[..end], at);
    } else if let Some(suspect) = groups::within(kernel, edges, bytes, 0..at.max(BLOCK)) {
        return Some(suspect);
    }
    // A stream fails only once, so a fragment does not stop to look for that.
    if edges.is_last && at + OPENING <= end {
        if let Some(suspect) = groups::within(kernel, edges, bytes, at..at + OPENING) {
            return Some(suspect);
        }
        at += OPENING;
    }
    if bytes.len() <= K::TUNING.survey_above {
        let stretch_len = if edges.is_last { STRETCH } else { end };
        at = check_every_block::<K, K::Any, NEAR_AHEAD>(kernel, bytes, at..end, stretch_len);
    } else {
        while at < end {
            let failed = kernel.call(
                &bytes[..end],
                #[inline(always)]
                move |blocks| planned::first_failure(kernel, blocks, at).unwrap_or(blocks.len()),
            );
            // A narrow check fails some good text too.
            at = end.min(failed + STRETCH);
            if failed < end
                && let Some(suspect) = groups::recheck(kernel, edges, bytes, failed..at)
            {
                return Some(suspect);
            }
        }
    }
    if at == end && groups::passes(kernel, window_at(bytes, bytes.len() - BLOCK)) {
        return edges.bad_end(bytes);
    }
    groups::recheck(kernel, edges, bytes, at..bytes.len())
}
