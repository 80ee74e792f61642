//! Inputs of up to a page or so, on kernels that have narrow checks.
//!
//! A branch for each block would be mispredicted. So text that starts outside ASCII is checked
//! ASCII and all, with the narrowest check that works, until there is a long gap of ASCII. After
//! such a gap the rest is surveyed. What fails is left to `groups`.

use super::ascii::{STRIDE, merged, merged_ends, skip_ascii};
use super::groups;
use super::stretch::{STRETCH, Stretch};
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BLOCK, BlockCheck, CONTEXT, Kernel, window_at};
use core::hint::select_unpredictable;
use utf8scan_scalar::Tail;

/// The longest input. What follows its first stride fits one stretch.
pub(crate) const LONGEST: usize = STRIDE + STRETCH - 1;

/// The bytes that are checked for each branch.
pub(crate) const STEP: usize = 2 * BLOCK;

/// After so many bytes of ASCII, a survey of the rest is worth its mispredictions.
pub(crate) const ASCII_GAP: usize = 3 * STEP;

/// [`super::first_suspect`].
#[inline(always)]
pub(super) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    if bytes.len() <= K::SHORT {
        kernel.first_suspect_short(edges, bytes)
    } else if bytes.len() <= STRIDE / 2 {
        in_halves::<K, { STRIDE / 4 }>(kernel, edges, bytes)
    } else if bytes.len() <= STRIDE {
        in_halves::<K, { STRIDE / 2 }>(kernel, edges, bytes)
    } else {
        kernel.call(
            bytes,
            #[inline(always)]
            move |bytes| in_steps(kernel, edges, bytes),
        )
    }
}

/// Takes the first and the last `HALF` bytes, which overlap, so that no branch is on the length.
#[inline(always)]
fn in_halves<K: Kernel, const HALF: usize>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    let all = merged_ends::<K, HALF>(kernel, bytes);
    if kernel.is_ascii(all) {
        return edges.bad_ascii_start();
    }
    let passed = match kernel.width(all) {
        2 => halves_pass::<K, K::Two, HALF>(kernel, edges.before, bytes),
        3 => halves_pass::<K, K::Three, HALF>(kernel, edges.before, bytes),
        _ => halves_pass::<K, K::Any, HALF>(kernel, edges.before, bytes),
    };
    if passed {
        edges.bad_end(bytes)
    } else {
        groups::recheck(kernel, edges, bytes, 0..bytes.len())
    }
}

#[inline(always)]
fn halves_pass<K: Kernel, C: BlockCheck<K>, const HALF: usize>(
    kernel: K,
    before: Tail,
    bytes: &[u8],
) -> bool {
    let mut check = C::new(kernel);
    add_blocks(&mut check, before, bytes, 0, HALF);
    add_blocks(&mut check, before, bytes, bytes.len() - HALF, HALF);
    check.passed()
}

/// Takes more than a stride.
#[inline(always)]
fn in_steps<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    let first = merged(kernel, &bytes[..STRIDE]);
    if kernel.is_ascii(first) {
        return if edges.before.is_open() {
            Some(0)
        } else {
            after_ascii(kernel, edges, bytes, STRIDE)
        };
    }
    let (width, mut reached) = (kernel.width(first), Err(0));
    if width == 2 {
        reached = check_until_gap::<K, K::Two>(kernel, edges.before, bytes, 0);
    }
    if let (Err(good), ..ANY_WIDTH) = (reached, width) {
        reached = check_until_gap::<K, K::Three>(kernel, edges.before, bytes, good);
    }
    if let Err(good) = reached {
        reached = check_until_gap::<K, K::Any>(kernel, edges.before, bytes, good);
    }
    match reached {
        Ok(end) if end == bytes.len() => edges.bad_end(bytes),
        Ok(end) => after_ascii(kernel, edges, bytes, end),
        Err(good) => groups::recheck(kernel, edges, bytes, good..bytes.len()),
    }
}

/// Checks from `at` to the end or through an [`ASCII_GAP`], or fails. Returns how far it is good.
#[inline(always)]
fn check_until_gap<K: Kernel, C: BlockCheck<K>>(
    kernel: K,
    before: Tail,
    bytes: &[u8],
    at: usize,
) -> Result<usize, usize> {
    let last = bytes.len() - STEP;
    let (mut check, mut good) = (C::new(kernel), at.min(last));
    add_blocks(&mut check, before, bytes, good, BLOCK);
    let (mut rest, mut gap) = (&bytes[good + BLOCK - CONTEXT..], 0);
    while rest.len() > CONTEXT + STEP {
        check.add_next(window_at(rest, CONTEXT));
        check.add_next(window_at(rest, CONTEXT + BLOCK));
        if !check.passed() {
            return Err(good);
        }
        gap = select_unpredictable(check.seems_ascii(window_at(rest, CONTEXT)), gap + STEP, 0);
        rest = &rest[STEP..];
        good = bytes.len() + CONTEXT - rest.len();
        if gap == ASCII_GAP {
            return Ok(good);
        }
    }
    // The last step overlaps the one before, so that it is whole.
    add_blocks(&mut check, before, bytes, last, STEP);
    if check.passed() { Ok(bytes.len()) } else { Err(good) }
}

/// The first suspect from `at` on, which is at least a stride in and probably follows ASCII.
#[inline(always)]
fn after_ascii<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8], mut at: usize) -> Option<usize> {
    if bytes[at - 1].is_ascii() {
        at = skip_ascii(kernel, bytes, at);
        if at == bytes.len() {
            return None;
        }
    }
    let start = at.min(bytes.len() - BLOCK);
    let stretch = Stretch::new(bytes, start, bytes.len() - (bytes.len() - start) % BLOCK);
    assert!(stretch.end + BLOCK > bytes.len(), "the rest fits a stretch");
    let marks = stretch.survey(kernel).0;
    if rest_passes::<K, K::Three>(kernel, bytes, stretch, marks)
        || rest_passes::<K, K::Any>(kernel, bytes, stretch, marks)
    {
        return edges.bad_end(bytes);
    }
    groups::recheck(kernel, edges, bytes, at..bytes.len())
}

/// Whether the marked blocks of `stretch` pass, and the last block of `bytes`, which overlaps them.
#[inline(always)]
fn rest_passes<K: Kernel, C: BlockCheck<K>>(
    kernel: K,
    bytes: &[u8],
    stretch: Stretch,
    marks: u64,
) -> bool {
    let mut last = C::new(kernel);
    last.add(window_at(bytes, bytes.len() - BLOCK));
    last.passed() && stretch.marked_pass::<K, C>(kernel, marks)
}

/// Adds a constant number of blocks from anywhere in `bytes`, which come after `before`.
#[inline(always)]
fn add_blocks<K>(
    check: &mut impl BlockCheck<K>,
    before: Tail,
    bytes: &[u8],
    at: usize,
    len: usize,
) {
    let blocks = &bytes[at..][..len];
    check.add_first(before.followed_by(&bytes[..at]), blocks.first_chunk().expect("a block"));
    for block in 1..len / BLOCK {
        check.add_next(window_at(blocks, block * BLOCK));
    }
}
