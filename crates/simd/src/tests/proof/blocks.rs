//! The proof with each window at the end of a block, after whatever makes its start well-formed.
//! The verdict on the block is then the verdict on that one position.

use super::required::{Context, fits, for_each_context, must_take, with_lead};
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, BlockCheck, BlockInContext, Kernel};
use utf8scan_scalar::Tail;

const ASCII: BlockInContext = [b' '; _];

/// How many bytes at the end of a block are not padding: a lead, then the four.
const TEXT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    /// A check of some width, on this block only.
    Alone(usize),
    /// The same after another block.
    Next(usize),
    /// As a whole input.
    Short,
    /// As two fragments of a stream, the second of this length.
    Split(usize),
}

const MODES: [Mode; 10] = {
    use Mode::*;
    [Alone(2), Alone(3), Alone(4), Next(2), Next(3), Next(4), Short, Split(1), Split(2), Split(3)]
};

pub(super) fn prove<K: Kernel>(name: &str, kernel: K, contexts: &mut dyn Iterator<Item = Context>) {
    let mut windows = [ASCII; 256];
    for_each_context(contexts, core::convert::identity, |context, required| {
        let start @ [a, b, c, d] = with_lead(context);
        for (last, window) in windows.iter_mut().enumerate() {
            *window.last_chunk_mut().unwrap() = [a, b, c, d, last as u8];
        }
        for mode in MODES {
            let width =
                if let Mode::Alone(width) | Mode::Next(width) = mode { width } else { ANY_WIDTH };
            if width < ANY_WIDTH && !K::HAS_NARROW_CHECKS {
                continue;
            }
            let is_too_wide = !start.iter().all(|&byte| fits(width, byte));
            let is_due = start.iter().all(|&byte| must_take(width, byte));
            let verdicts = verdicts(kernel, mode, &windows);
            let wrong = (0..256).find(|&last| match (mode, verdicts[last]) {
                (Mode::Short, passed) => passed != required.end[last],
                (_, true) => is_too_wide || required.fail[last],
                (_, false) => is_due && required.pass[last],
            });
            assert_eq!(wrong, None, "{name} in {mode:?} is wrong on a byte after {start:02X?}");
        }
    });
}

/// Whether each of `windows` passes.
fn verdicts<K: Kernel>(kernel: K, mode: Mode, windows: &[BlockInContext; 256]) -> [bool; 256] {
    kernel.call(
        &[],
        #[inline(always)]
        |_| {
            let mut verdicts = [false; 256];
            for (verdict, window) in verdicts.iter_mut().zip(windows) {
                let text = &window[window.len() - TEXT..];
                *verdict = match mode {
                    Mode::Alone(2) | Mode::Next(2) => passes::<K, K::Two>(kernel, mode, window),
                    Mode::Alone(3) | Mode::Next(3) => passes::<K, K::Three>(kernel, mode, window),
                    Mode::Alone(_) | Mode::Next(_) => passes::<K, K::Any>(kernel, mode, window),
                    Mode::Short => kernel.first_suspect_short(Edges::WHOLE, text).is_none(),
                    Mode::Split(len) => {
                        let (first, second) = text.split_at(TEXT - len);
                        let seam = Edges::after(Tail::START.followed_by(first));
                        kernel.first_suspect_short(Edges::after(Tail::START), first).is_none()
                            && kernel.first_suspect_short(seam, second).is_none()
                    }
                };
            }
            verdicts
        },
    )
}

#[inline(always)]
fn passes<K: Kernel, C: BlockCheck<K>>(kernel: K, mode: Mode, window: &BlockInContext) -> bool {
    let mut check = C::new(kernel);
    if let Mode::Alone(_) = mode {
        check.add(window);
    } else {
        check.add(&ASCII);
        check.add_next(window);
    }
    check.passed()
}
