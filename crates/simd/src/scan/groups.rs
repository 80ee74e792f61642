//! The plain way to scan: skip or check a group of blocks, and stop at the first that fails.

use super::ascii::{STRIDE, is_ascii, merged_ends, skip_ascii};
use crate::edges::Edges;
use crate::kernel::{BLOCK, BlockCheck, CONTEXT, Kernel, window_at};
use core::ops::Range;
use utf8scan_scalar::Tail;

/// Where there are narrow checks this way is mostly for errors, and single blocks stop soonest.
const fn group_len<K: Kernel>() -> usize {
    if K::HAS_NARROW_CHECKS { BLOCK } else { K::TUNING.group * BLOCK }
}

/// [`super::first_suspect`], for any input.
#[inline(always)]
pub(super) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    let (len, group) = (bytes.len(), group_len::<K>());
    if len <= K::SHORT {
        kernel.first_suspect_short(edges, bytes)
    } else if len <= group.min(2 * BLOCK) {
        in_groups(kernel, edges, bytes, BLOCK)
    } else if len <= STRIDE && is_short_ascii(kernel, bytes) {
        edges.bad_ascii_start()
    } else if len <= group {
        in_groups(kernel, edges, bytes, 2 * BLOCK)
    } else {
        kernel.call(
            bytes,
            #[inline(always)]
            move |bytes| in_groups(kernel, edges, bytes, group_len::<K>()),
        )
    }
}

/// The first suspect in `bytes[part]`.
#[inline(always)]
pub(super) fn within<K: Kernel>(
    kernel: K,
    edges: Edges,
    bytes: &[u8],
    part: Range<usize>,
) -> Option<usize> {
    let (start, edges) = (part.start, edges.of_part(bytes, &part));
    first_suspect(kernel, edges, &bytes[part]).map(|suspect| start + suspect)
}

/// [`within`] in a function of its own, for a part that a quicker way has failed.
#[inline(always)]
pub(super) fn recheck<K: Kernel>(
    kernel: K,
    edges: Edges,
    bytes: &[u8],
    part: Range<usize>,
) -> Option<usize> {
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| within(kernel, edges, bytes, part),
    )
}

/// Whether from one to four blocks' worth of bytes are ASCII.
#[inline(always)]
fn is_short_ascii<K: Kernel>(kernel: K, bytes: &[u8]) -> bool {
    kernel.is_ascii(match bytes.len() > 2 * BLOCK {
        true => merged_ends::<K, { 2 * BLOCK }>(kernel, bytes),
        false => merged_ends::<K, BLOCK>(kernel, bytes),
    })
}

/// Takes `group` bytes at a time: a constant number of blocks, and no more than there are.
#[inline(always)]
fn in_groups<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8], group: usize) -> Option<usize> {
    let mut at = 0;
    if group_len::<K>() < STRIDE && bytes.len() > STRIDE {
        at = skip_ascii(kernel, bytes, 0);
    }
    if at == 0 {
        if !passes_after(kernel, edges.before, &bytes[..group]) {
            return Some(locate(kernel, edges.before, &bytes[..group]));
        }
        at = group;
    } else if at == bytes.len() || edges.before.is_open() {
        return edges.bad_ascii_start();
    }
    let mut rest = &bytes[at - CONTEXT..];
    while rest.len() > CONTEXT + group && passes(kernel, &rest[..CONTEXT + group]) {
        rest = &rest[group..];
    }
    // This is the group that failed, or else the last, which overlaps so that it is whole.
    let start = bytes.len() - (rest.len() - CONTEXT).max(group);
    let (before, blocks) = (edges.before.followed_by(&bytes[..start]), &bytes[start..][..group]);
    if rest.len() <= CONTEXT + group && passes_after(kernel, before, blocks) {
        return edges.bad_end(bytes);
    }
    Some(start + locate(kernel, before, blocks))
}

/// Whether a group passes whose context is `before`.
#[inline(always)]
fn passes_after<K: Kernel>(kernel: K, before: Tail, group: &[u8]) -> bool {
    if can_skip(kernel, group) {
        return !before.is_open();
    }
    let mut check = K::Any::new(kernel);
    check.add_first(before, group.first_chunk().expect("a block"));
    rest_passes(check, group)
}

/// Whether the group that follows the context at the front of `windows` passes.
#[inline(always)]
pub(super) fn passes<K: Kernel>(kernel: K, windows: &[u8]) -> bool {
    let (context, group) = windows.split_at(CONTEXT);
    if can_skip(kernel, group) {
        return context[CONTEXT - 1].is_ascii() || !Tail::START.followed_by(context).is_open();
    }
    let mut check = K::Any::new(kernel);
    check.add(window_at(windows, CONTEXT));
    rest_passes(check, group)
}

/// The verdict on `group`, from a check that has had its first block.
#[inline(always)]
fn rest_passes<K>(mut check: impl BlockCheck<K>, group: &[u8]) -> bool {
    for block in 1..group.len() / BLOCK {
        check.add_next(window_at(group, block * BLOCK));
    }
    check.passed()
}

/// Whether `group` is ASCII. Less than a full group is not worth the branch.
#[inline(always)]
fn can_skip<K: Kernel>(kernel: K, group: &[u8]) -> bool {
    group.len() == group_len::<K>() && is_ascii(kernel, group)
}

/// The first suspect in a group that failed. Going backwards needs no branch to stop.
#[inline(always)]
fn locate<K: Kernel>(kernel: K, before: Tail, group: &[u8]) -> usize {
    // How many positions are good from the start of the block at hand.
    let mut good = 0;
    for block in (0..group.len() / BLOCK).rev() {
        let (earlier, rest) = group.split_at(block * BLOCK);
        let edges = Edges::after(before.followed_by(earlier));
        good = kernel.first_suspect_short(edges, &rest[..BLOCK]).unwrap_or(BLOCK + good);
    }
    good
}
