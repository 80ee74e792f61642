//! Inputs of a few blocks: no alignment and no survey, and one branch for each group of blocks.

use super::{STRIDE, merged, skip_ascii, window_at};
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BLOCK, CONTEXT, Check, Kernel};
use utf8scan_scalar::Tail;

/// Takes `group` bytes at a time: a constant number of blocks, which with their context must fit.
#[inline(always)]
pub(super) fn first_suspect<K: Kernel>(
    kernel: K,
    edges: Edges,
    bytes: &[u8],
    group: usize,
) -> Option<usize> {
    let mut at = 0;
    if K::TUNING.group < STRIDE && bytes.len() > STRIDE {
        at = skip_ascii(kernel, bytes, 0);
    }
    if at > 0 || can_skip(kernel, merged(kernel, &bytes[..group]), group) {
        if at == bytes.len() || edges.before.is_open() {
            return edges.bad_ascii_start();
        }
    } else if !first_group_passes(kernel, edges.before, &bytes[..group]) {
        return Some(locate(kernel, edges.before, &bytes[..group]));
    }
    let locate_from = {
        #[inline(always)]
        |at| at + locate(kernel, edges.before.followed_by(&bytes[..at]), &bytes[at..at + group])
    };
    let last = bytes.len() - group;
    at = at.max(group);
    while at < last {
        if !group_passes(kernel, &bytes[at - CONTEXT..at + group]) {
            return Some(locate_from(at));
        }
        at += group;
    }
    // The last group overlaps the one before, so that its length costs no branch.
    if !group_passes(kernel, &bytes[last - CONTEXT..][..CONTEXT + group]) {
        return Some(locate_from(last));
    }
    edges.bad_end(bytes)
}

#[inline(always)]
fn first_group_passes<K: Kernel>(kernel: K, before: Tail, group: &[u8]) -> bool {
    let mut check = kernel.check::<ANY_WIDTH>();
    check.add_first(before, group.first_chunk().expect("a block"));
    for block in 1..group.len() / BLOCK {
        check.add_next(window_at(group, block * BLOCK));
    }
    check.passed()
}

/// Whether the group that follows the context at the front of `windows` passes.
#[inline(always)]
pub(super) fn group_passes<K: Kernel>(kernel: K, windows: &[u8]) -> bool {
    let group = &windows[CONTEXT..];
    // A lead just before the group makes it matter too. A branch on that alone would mispredict.
    let all = kernel.merge(merged(kernel, group), kernel.load(&windows[CONTEXT - 1..]));
    if can_skip(kernel, all, group.len()) {
        return true;
    }
    let mut check = kernel.check::<ANY_WIDTH>();
    check.add(window_at(windows, CONTEXT));
    for block in 1..group.len() / BLOCK {
        check.add_next(window_at(windows, CONTEXT + block * BLOCK));
    }
    check.passed()
}

/// Whether `len` merged bytes are ASCII. Less than a full group is not worth the branch.
#[inline(always)]
fn can_skip<K: Kernel>(kernel: K, merged: K::Vector, len: usize) -> bool {
    len == K::TUNING.group && kernel.is_ascii(merged)
}

/// The first suspect in a group that failed. Going backwards needs no branch to stop.
#[inline(always)]
fn locate<K: Kernel>(kernel: K, before: Tail, group: &[u8]) -> usize {
    let mut good = 0;
    for block in (0..group.len() / BLOCK).rev() {
        let (earlier, rest) = group.split_at(block * BLOCK);
        let edges = Edges::after(before.followed_by(earlier));
        good = kernel.first_suspect_short(edges, &rest[..BLOCK]).unwrap_or(BLOCK + good);
    }
    good
}
