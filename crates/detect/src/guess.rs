//! The encoding that a text has instead of UTF-8.
//!
//! A pipe cannot be read twice, so the guess rests on the text around the first fault.

use utf8scan_scalar::is_continuation;

use crate::sample::count_from;
use crate::{Detection, Encoding, detect_start};

/// This many bytes beyond ASCII mostly settle a text in a multi-byte encoding.
const ENOUGH: usize = 48;

/// The encoding that a text seems to have instead of UTF-8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The likeliest encoding.
    pub encoding: Encoding,
    /// Whether no other comes close.
    pub is_clear: bool,
}

impl Guess {
    /// How far to either side of the fault the text is looked at.
    pub const REACH: usize = 16 << 10;

    /// For a text whose first fault is at offset `fault`, and that has `bytes` at `offset`.
    pub fn of_text(bytes: &[u8], offset: u64, fault: u64) -> Option<Self> {
        // One stray letter says nothing about the text as a whole.
        let (guess, sample) = Self::around(bytes, offset, fault)?;
        let is_stray = sample.iter().filter(|byte| !byte.is_ascii()).nth(1).is_none();
        (!(is_stray && guess.encoding.is_single_byte())).then_some(guess)
    }

    /// As [`of_text`](Self::of_text), for one record of it.
    pub fn of_record(bytes: &[u8], offset: u64, fault: u64) -> Option<Self> {
        // Records end at a byte, and so may start in the middle of a unit of UTF-16.
        let is_aligned = |guess: &Self| offset == 0 || guess.encoding.is_ascii_compatible();
        Self::around(bytes, offset, fault).map(|(guess, _)| guess).filter(is_aligned)
    }

    /// The guess and the sample that it rests on, unless that is UTF-8 with some damage.
    fn around(bytes: &[u8], offset: u64, fault: u64) -> Option<(Self, &[u8])> {
        // The sample must not start inside a character of UTF-8, nor inside a unit of UTF-16.
        let earliest = fault.saturating_sub(Self::REACH as u64).next_multiple_of(2);
        let [earliest, fault] = [earliest, fault].map(|at| at.saturating_sub(offset) as usize);
        let start = (earliest..fault).step_by(2).find(|&at| !is_continuation(bytes[at]));
        let (start, end) = (start.unwrap_or(fault), bytes.len().min(fault + Self::REACH));
        let (sample, onward) = (&bytes[start..end], &bytes[fault..end]);
        if !onward[0].is_ascii() && (has_only_strays(onward) || is_damaged_utf8(onward)) {
            return None;
        }
        let detection = early_answer(sample, fault - start)
            .unwrap_or_else(|| detect_start(sample, &[], end == bytes.len()));
        let encoding = detection.other_encoding()?;
        Some((Self { encoding, is_clear: !detection.is_ambiguous() }, sample))
    }
}

/// Whether well-formed characters far outnumber the errors, as they do in no other encoding. It
/// saves scoring every encoding for each damaged file of a tree.
fn has_only_strays(bytes: &[u8]) -> bool {
    const CHARACTERS_PER_ERROR: usize = 16;
    let count = |least| count_from(least, bytes);
    // An error may hold one of the leads.
    let (leads, high) = (count(0xC2), count(0x80));
    let most = leads / (CHARACTERS_PER_ERROR + 1);
    // Each lead calls for its continuations, and an error upsets that balance by three at most.
    let called_for = leads + count(0xE0) + count(0xF0);
    called_for.abs_diff(high - leads) <= 3 * most && utf8scan::errors(bytes).nth(most).is_none()
}

/// Whether every error still has the shape of UTF-8: a whole form that the standard forbids, or a
/// character that a line end cuts. Other encodings do not keep to that for long.
fn is_damaged_utf8(mut bytes: &[u8]) -> bool {
    while let Err(error) = utf8scan::from_utf8(bytes) {
        bytes = &bytes[error.valid_up_to()..];
        let full_len @ 2..=6 = bytes[0].leading_ones() as usize else { return false };
        let tail = bytes[1..].iter().take(full_len - 1).take_while(|&&byte| is_continuation(byte));
        let len = 1 + tail.count();
        bytes = &bytes[len..];
        let is_cut = len > 1 && full_len <= 4 && matches!(bytes, [b'\n' | b'\r', ..]);
        if len < full_len && !is_cut && !bytes.is_empty() {
            return false;
        }
    }
    true
}

/// The answer from just past the `fault`, if that is sure and the sample ends in errors too.
fn early_answer(sample: &[u8], fault: usize) -> Option<Detection> {
    let last = sample.iter().rposition(|byte| !byte.is_ascii())?;
    // A character that this cuts makes up to three errors.
    utf8scan::errors(&sample[last.checked_sub(ENOUGH)?..=last]).nth(ENOUGH / 8)?;
    let end = (fault..sample.len()).filter(|&at| !sample[at].is_ascii()).nth(ENOUGH)?;
    let detection = detect_start(&sample[..end], &[], false);
    (detection.is_sure() && !detection.encoding()?.is_single_byte()).then_some(detection)
}
