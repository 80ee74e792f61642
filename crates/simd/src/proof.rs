//! Proof by exhaustion: every window of four bytes, through each kernel's check in each mode.
//!
//! Each window is put at the very end of a block, after whatever makes its start well-formed. The
//! verdict on the block is then the verdict on that one position.

use crate::arch::ENTRIES;
use crate::edges::Edges;
use crate::kernel::{ANY_WIDTH, Check, Kernel, Window};
use crate::rules::first_lead;
use std::{println, thread, vec::Vec};
use utf8scan_scalar::{ErrorKind, Tail, is_continuation, validate};

const ASCII: Window = [b' '; _];

/// How many bytes at the end of a block are not padding: a lead, then the four.
const TAIL: usize = 5;

/// Blocks that end in the same three bytes, and then each possible byte.
pub(crate) type Windows = [Window; 256];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Alone {
        width: usize,
    },
    Next {
        width: usize,
    },
    Short,
    /// As two fragments of a stream, the second of them `last` bytes long.
    Split {
        last: usize,
    },
}

const MODES: [Mode; 10] = [
    Mode::Alone { width: 2 },
    Mode::Alone { width: 3 },
    Mode::Alone { width: 4 },
    Mode::Next { width: 2 },
    Mode::Next { width: 3 },
    Mode::Next { width: 4 },
    Mode::Short,
    Mode::Split { last: 1 },
    Mode::Split { last: 2 },
    Mode::Split { last: 3 },
];

/// Whether each of `windows` passes, or `None` if the scan never uses this kernel in this mode.
pub(crate) fn verdicts<K: Kernel>(kernel: K, mode: Mode, windows: &Windows) -> Option<[bool; 256]> {
    #[inline(always)]
    fn passes<K: Kernel, const WIDTH: usize>(kernel: K, mode: Mode, window: &Window) -> bool {
        let mut check = kernel.check::<WIDTH>();
        match mode {
            Mode::Alone { .. } => check.add(window),
            Mode::Next { .. } => {
                check.add(&ASCII);
                check.add_next(window);
            }
            Mode::Short => return kernel.first_suspect_short(Edges::WHOLE, tail(window)).is_none(),
            Mode::Split { last } => {
                let (first, second) = tail(window).split_at(TAIL - last);
                let seam = Edges::after(Tail::START.followed_by(first));
                return kernel.first_suspect_short(Edges::after(Tail::START), first).is_none()
                    && kernel.first_suspect_short(seam, second).is_none();
            }
        }
        check.passed()
    }

    let width = mode.width();
    if width < ANY_WIDTH && K::TUNING.sieve_above.is_none() {
        return None;
    }
    kernel.call(
        &[],
        #[inline(always)]
        |_| {
            let mut verdicts = [false; 256];
            for (verdict, window) in verdicts.iter_mut().zip(windows) {
                *verdict = match width {
                    2 => passes::<K, 2>(kernel, mode, window),
                    3 => passes::<K, 3>(kernel, mode, window),
                    _ => passes::<K, ANY_WIDTH>(kernel, mode, window),
                };
            }
            Some(verdicts)
        },
    )
}

impl Mode {
    fn width(self) -> usize {
        match self {
            Self::Alone { width } | Self::Next { width } => width,
            Self::Short | Self::Split { .. } => ANY_WIDTH,
        }
    }
}

fn tail(window: &Window) -> &[u8] {
    &window[window.len() - TAIL..]
}

/// Compares every kernel with the reference on `context` followed by each byte.
fn prove(context: [u8; 3], windows: &mut Windows) {
    let continuations = context.iter().take_while(|&&byte| is_continuation(byte)).count();
    let lead = [b' ', 0xC2, 0xE1, 0xF1][continuations];
    let [first, second, third] = context;
    let highest = lead.max(first).max(second).max(third);

    let (mut valid, mut good, mut undecided) = ([false; 256], [false; 256], [false; 256]);
    for (last, window) in windows.iter_mut().enumerate() {
        let bytes = [lead, first, second, third, last as u8];
        *window.last_chunk_mut().unwrap() = bytes;
        let error = validate(&bytes).err();
        valid[last] = error.is_none();
        good[last] = error.is_none_or(|error| error.kind() == ErrorKind::Truncated);
        // A last byte that is never valid may be left for the next position, or the end, to fail.
        undecided[last] = last >= 0xC0
            && error.is_some_and(|error| error.valid_up_to() == TAIL - 1)
            && !good[last];
    }
    for entry in ENTRIES.iter().filter(|entry| (entry.is_supported)()) {
        for mode in MODES {
            // SAFETY: the entry is supported.
            let Some(mut verdicts) = (unsafe { (entry.verdicts)(mode, windows) }) else { continue };
            let expected = match mode {
                Mode::Short => valid,
                _ if mode.width() < ANY_WIDTH && highest >= first_lead(mode.width() + 1) => {
                    [false; 256]
                }
                _ => {
                    verdicts
                        .iter_mut()
                        .zip(undecided)
                        .for_each(|(verdict, open)| *verdict &= !open);
                    good
                }
            };
            if verdicts != expected {
                let last = (0..256).find(|&last| verdicts[last] != expected[last]).unwrap();
                panic!("{} in {mode:?} is wrong on {:02X?}", entry.name, tail(&windows[last]));
            }
        }
    }
}

/// Proves each window whose first three bytes are among those given.
fn prove_all(firsts: &[u8], seconds: &[u8], thirds: &[u8]) {
    let mut windows = [ASCII; 256];
    for &first in firsts {
        for &second in seconds {
            thirds.iter().for_each(|&third| prove([first, second, third], &mut windows));
        }
    }
}

#[test]
fn every_pair_after_each_kind_of_context() {
    let before = [b'a', 0x80, 0xBF, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4];
    prove_all(&before, &before, &(0..=u8::MAX).collect::<Vec<_>>());
}

#[test]
#[ignore = "takes minutes; run it in release mode"]
fn every_window_of_four_bytes() {
    let bytes: Vec<u8> = (0..=u8::MAX).collect();
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for firsts in bytes.chunks(bytes.len().div_ceil(threads)) {
            scope.spawn(|| prove_all(firsts, &bytes, &bytes));
        }
    });
    for entry in ENTRIES.iter().filter(|entry| (entry.is_supported)()) {
        println!("{}: all {} windows agree with the reference", entry.name, bytes.len().pow(4));
    }
}
