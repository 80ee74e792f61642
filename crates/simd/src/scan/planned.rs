//! The body of a long input: survey a stretch, plan for it, and keep to the plan while it works.
//!
//! Branching on each block's content mispredicts on real text, which costs more than the checks
//! that it saves. So blocks are *marked* without branching, and the marked ones checked afterwards.

use super::ascii::skip_ascii;
use super::strategy::Strategy;
use super::stretch::{FAR_AHEAD, STRETCH, Stretch, check_every_block};
use crate::kernel::{ANY_WIDTH, BlockCheck, Kernel};
use crate::rules::first_lead;
use core::ops::Range;

/// The stretches that a survey is trusted for. That grows while the surveys agree.
pub(crate) const FIRST_RUN: usize = 4;
pub(crate) const RUN_GROWTH: usize = 4;
pub(crate) const LONGEST_RUN: usize = 64;

/// With more blocks of a stretch failing the sieve than this, checking them all is quicker.
pub(crate) const MOST_SIEVED: u32 = 16;

/// Where the first stretch that fails its own plan starts, among the whole blocks from `at` on.
#[inline(always)]
pub(super) fn first_failure<K: Kernel>(kernel: K, bytes: &[u8], mut at: usize) -> Option<usize> {
    let (end, mut run_len) = (bytes.len(), FIRST_RUN);
    let mut deferred: Option<(Stretch, u64)> = None;
    loop {
        let stretch = Stretch::new(bytes, at, end);
        let plan = if at < end { Some(Strategy::for_stretch(kernel, stretch)) } else { None };
        if let Some((earlier, marks)) = deferred.take()
            && !earlier.marked_pass::<K, K::Any>(kernel, marks)
        {
            return Some(earlier.start);
        }
        let stop = end.min(at + run_len * STRETCH);
        let reached = match plan? {
            Strategy::Ascii => skip_ascii(kernel, bytes, stretch.end),
            Strategy::Sparse { marks, .. } if K::TUNING.defers_marks => {
                deferred = Some((stretch, marks));
                stretch.end
            }
            Strategy::Sparse { marks, width } => {
                let passed = match width {
                    ANY_WIDTH => stretch.marked_pass::<K, K::Any>(kernel, marks),
                    _ => stretch.marked_pass::<K, K::Three>(kernel, marks),
                };
                // Returning here keeps the next survey from waiting for this verdict.
                if !passed {
                    return Some(at);
                }
                stretch.end
            }
            Strategy::Sieve => sieve(kernel, bytes, at..stop),
            Strategy::Dense { width: ANY_WIDTH } => dense::<K, K::Any>(kernel, bytes, at..stop),
            Strategy::Dense { .. } => dense::<K, K::Three>(kernel, bytes, at..stop),
        };
        // A later stretch that fails may just hold other text, which its own survey will show.
        if reached == at {
            return Some(at);
        }
        run_len = if reached == stop { LONGEST_RUN.min(RUN_GROWTH * run_len) } else { FIRST_RUN };
        at = reached;
    }
}

/// [`check_every_block`] in a function of its own, which has all the registers.
#[inline(always)]
fn dense<K: Kernel, C: BlockCheck<K>>(kernel: K, bytes: &[u8], run: Range<usize>) -> usize {
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| check_every_block::<K, C, FAR_AHEAD>(kernel, bytes, run, STRETCH),
    )
}

/// Like [`dense`], but the cheap two-byte check marks the blocks that need the full one.
///
/// That check is blind to a wider character that began in the block before. But such a character
/// fails that block's last position, which marks this one too.
#[inline(always)]
fn sieve<K: Kernel>(kernel: K, bytes: &[u8], run: Range<usize>) -> usize {
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| {
            let mut at = run.start;
            while at < run.end {
                let stretch = Stretch::new(bytes, at, run.end);
                let is_wide = |byte: &u8| *byte >= first_lead(3);
                let marks = u64::from(stretch.before().bytes().iter().any(is_wide))
                    | stretch.mark::<K>(
                        kernel,
                        true,
                        #[inline(always)]
                        |window| kernel.sieve(window),
                    );
                if !stretch.marked_pass::<K, K::Any>(kernel, marks) {
                    break;
                }
                at = stretch.end;
                if marks.count_ones() > MOST_SIEVED {
                    // Wide characters come in bursts, so the next survey is soon.
                    let stop = run.end.min(at + FIRST_RUN * STRETCH);
                    return dense::<K, K::Three>(kernel, bytes, at..stop);
                }
            }
            at
        },
    )
}
