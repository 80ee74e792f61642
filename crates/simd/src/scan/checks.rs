//! The loop that carries out each plan.

use super::stretch::{FAR, STRETCH, Stretch};
use crate::kernel::{ANY_WIDTH, CONTEXT, Check, Kernel};
use utf8scan_scalar::Tail;

/// Whether the blocks that have their bit set in `marks` pass.
#[inline(always)]
pub(super) fn check_marked<K: Kernel, const WIDTH: usize>(
    kernel: K,
    stretch: Stretch,
    mut marks: u64,
) -> bool {
    let mut check = kernel.check::<WIDTH>();
    while marks != 0 {
        check.add(stretch.window(marks.trailing_zeros() as usize));
        marks &= marks - 1;
    }
    check.passed()
}

/// Checks every block from `at` to `stop`, and returns where the first stretch that fails starts.
#[inline(always)]
pub(super) fn check_run<K: Kernel, const WIDTH: usize, const AHEAD: usize>(
    kernel: K,
    bytes: &[u8],
    mut at: usize,
    stop: usize,
    stretch_len: usize,
) -> usize {
    let mut check = kernel.check::<WIDTH>();
    check.go_on_from(Tail::START.followed_by(&bytes[at - CONTEXT..at]));
    while at < stop {
        let stretch = Stretch::of_len(bytes, at, stretch_len, stop);
        stretch.for_each_window::<K, AHEAD>(
            kernel,
            #[inline(always)]
            |_, window| check.add_next(window),
        );
        if !check.passed() {
            break;
        }
        at = stretch.end;
    }
    at
}

/// [`check_run`] in a function of its own, which has all the registers.
#[inline(always)]
pub(super) fn dense_run<K: Kernel, const WIDTH: usize>(
    kernel: K,
    bytes: &[u8],
    at: usize,
    stop: usize,
) -> usize {
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| check_run::<K, WIDTH, FAR>(kernel, bytes, at, stop, STRETCH),
    )
}

/// Like [`dense_run`], but the cheap two-byte check marks the blocks that need the full one.
#[inline(always)]
pub(super) fn sieve_run<K: Kernel>(kernel: K, bytes: &[u8], at: usize, stop: usize) -> usize {
    kernel.call(
        bytes,
        #[inline(always)]
        move |bytes| {
            let mut at = at;
            while at < stop {
                let stretch = Stretch::new(bytes, at, stop);
                let mut marks = 0;
                stretch.for_each_window::<K, FAR>(
                    kernel,
                    #[inline(always)]
                    |block, window| {
                        let mut check = kernel.check::<2>();
                        check.add(window);
                        marks |= u64::from(!check.passed()) << block;
                    },
                );
                if !check_marked::<K, ANY_WIDTH>(kernel, stretch, marks) {
                    break;
                }
                at = stretch.end;
                if marks.count_ones() > u64::BITS / 3 {
                    // This text is too wide for the sieve to pay.
                    return if at < stop { dense_run::<K, 3>(kernel, bytes, at, stop) } else { at };
                }
            }
            at
        },
    )
}
