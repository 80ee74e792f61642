//! The body of a long input: survey a stretch, plan for it, and keep to the plan while it works.
//!
//! Branching on each block's content mispredicts on real text, which costs more than the checks
//! that it saves. So blocks are *marked* without branching, and the marked ones checked afterwards.

use super::checks::{check_marked, dense_run, sieve_run};
use super::plan::Plan;
use super::skip_ascii;
use super::stretch::{STRETCH, Stretch};
use crate::kernel::{ANY_WIDTH, Kernel};

/// The most stretches that one survey is trusted for. Trust grows while the surveys agree.
const LONGEST_RUN: usize = 64;

/// Where the first stretch that holds a bad position starts, among the whole blocks from `at` on.
#[inline(always)]
pub(super) fn first_bad_stretch<K: Kernel>(
    kernel: K,
    bytes: &[u8],
    mut at: usize,
) -> Option<usize> {
    let end = bytes.len();
    let mut run = K::TUNING.first_run;
    let mut deferred: Option<(Stretch, u64)> = None;
    loop {
        let stretch = Stretch::new(bytes, at, end);
        let plan = if at < end { Some(Plan::for_stretch(kernel, stretch)) } else { None };
        if let Some((earlier, marks)) = deferred.take()
            && !check_marked::<K, ANY_WIDTH>(kernel, earlier, marks)
        {
            return Some(earlier.start);
        }
        let stop = end.min(at + run * STRETCH);
        let reached = match plan? {
            Plan::Ascii => skip_ascii(kernel, bytes, stretch.end),
            Plan::Sparse { marks, .. } if K::TUNING.defers_marks => {
                deferred = Some((stretch, marks));
                stretch.end
            }
            Plan::Sparse { marks, width } => {
                let passed = match width {
                    3 => check_marked::<K, 3>(kernel, stretch, marks),
                    _ => check_marked::<K, ANY_WIDTH>(kernel, stretch, marks),
                };
                // Returning here keeps the next survey from waiting for this verdict.
                if !passed {
                    return Some(at);
                }
                stretch.end
            }
            Plan::MostlyTwoByte => sieve_run(kernel, bytes, at, stop),
            Plan::Dense { width: 3 } => dense_run::<K, 3>(kernel, bytes, at, stop),
            Plan::Dense { .. } => dense_run::<K, ANY_WIDTH>(kernel, bytes, at, stop),
        };
        // The plan fits the stretch that was surveyed, so only an error fails that one. A later
        // one may just hold other text, which its own survey will show.
        if reached == at {
            return Some(at);
        }
        run = if reached == stop { LONGEST_RUN.min(4 * run) } else { K::TUNING.first_run };
        at = reached;
    }
}
