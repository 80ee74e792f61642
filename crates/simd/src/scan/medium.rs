//! Inputs of a few blocks: no alignment and no survey, and one branch for each group of blocks.

use super::{STRIDE, is_ascii, skip_ascii, window_at};
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BLOCK, CONTEXT, Check, Kernel};
use utf8scan_scalar::Tail;

/// Takes `group` bytes at a time: a constant number of blocks, and no more than there are.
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
    let mut check = kernel.check::<ANY_WIDTH>();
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
    let mut check = kernel.check::<ANY_WIDTH>();
    check.add(window_at(windows, CONTEXT));
    rest_passes(check, group)
}

/// The verdict on `group`, from a check that has had its first block.
#[inline(always)]
fn rest_passes<K>(mut check: impl Check<K>, group: &[u8]) -> bool {
    for block in 1..group.len() / BLOCK {
        check.add_next(window_at(group, block * BLOCK));
    }
    check.passed()
}

/// Whether `group` is ASCII. Less than a full group is not worth the branch.
#[inline(always)]
fn can_skip<K: Kernel>(kernel: K, group: &[u8]) -> bool {
    group.len() == K::TUNING.group && is_ascii(kernel, group)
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
