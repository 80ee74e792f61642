//! Finds where UTF-8 may start in legacy text, by a bit for each byte of a window.

use crate::window::{WINDOW, Window};

/// The places that one window settles. Each needs the byte before it and the three after.
const STEP: usize = WINDOW - 4;

/// The first lead byte from `from` on that a continuation byte follows.
pub(super) fn next_pair(bytes: &[u8], from: usize) -> Option<usize> {
    next_place(bytes, from, pairs)
}

/// The first such pair with ASCII before it that is well-formed as far as four bytes show.
pub(super) fn next_word(bytes: &[u8], from: usize) -> Option<usize> {
    next_place(bytes, from, |window| {
        let (ascii, pairs) = (!window.high(), pairs(window));
        let starts = ascii << 1 & pairs;
        if starts == 0 {
            return 0;
        }
        let (of_two, of_fewer_than_four) = (window.below(0xE0), window.below(0xF0));
        let (third, fourth) = (window.below(0xC0) >> 2, window.below(0xC0) >> 3);
        starts & (of_two & (ascii | pairs) >> 2 | !of_two & third & (of_fewer_than_four ^ fourth))
    })
}

#[inline(always)]
fn pairs(window: &Window) -> u64 {
    window.below(0xF5) & !window.below(0xC2) & window.below(0xC0) >> 1
}

/// The first of `places` from `from` on. Each window starts a byte early, and NULs surround `bytes`.
#[inline(always)]
fn next_place(bytes: &[u8], from: usize, places: impl Fn(&Window) -> u64) -> Option<usize> {
    (from..bytes.len()).step_by(STEP).find_map(|at| {
        let whole = bytes.get(at.wrapping_sub(1)..at + WINDOW - 1).map(Window::new);
        let window = whole.unwrap_or_else(|| {
            let rest = &bytes[at.saturating_sub(1)..bytes.len().min(at + WINDOW - 1)];
            let mut padded = [0; WINDOW];
            padded[usize::from(at == 0)..][..rest.len()].copy_from_slice(rest);
            Window::new(&padded)
        });
        let found = places(&window) >> 1 & ((1 << STEP) - 1);
        (found != 0).then(|| at + found.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_and_every_well_formed_word_is_found() {
        let mut random = fastrand::Rng::with_seed(1);
        let kinds = b"aa \x80\x90\xA0\xBF\xC1\xC2\xDF\xE0\xEF\xF0\xF4\xF5";
        for _ in 0..2000 {
            let mut bytes = vec![b'a'; random.usize(..100)];
            bytes.extend((0..random.usize(..100)).map(|_| kinds[random.usize(..kinds.len())]));
            let from = random.usize(..=bytes.len());
            let is_pair = |at: usize| matches!(bytes[at..], [0xC2..=0xF4, 0x80..=0xBF, ..]);
            assert_eq!(next_pair(&bytes, from), (from..bytes.len()).find(|&at| is_pair(at)));

            let starts_word = |at: usize| is_pair(at) && (at == 0 || bytes[at - 1].is_ascii());
            let word = |at: usize| bytes[at..].split(u8::is_ascii).next().unwrap();
            let first =
                (from..bytes.len()).find(|&at| starts_word(at) && utf8scan::is_valid(word(at)));
            let found = next_word(&bytes, from);
            assert!(found.is_none_or(starts_word), "{bytes:X?}");
            assert!(first.is_none_or(|first| found.is_some_and(|it| it <= first)), "{bytes:X?}");
        }
    }
}
