//! The encoding that a text has instead of UTF-8.
//!
//! A pipe cannot be read twice, so the guess rests on the text around the first fault.

use utf8scan_detect::{Detection, Detector, Encoding};
use utf8scan_scalar::is_continuation;

use super::kind::Kind;
use crate::input::View;

/// How far to either side of the fault the text is looked at.
pub const SAMPLE: u64 = 16 << 10;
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
    /// Whether a first fault of this `kind` can come from another encoding.
    pub(super) fn is_due(kind: Kind) -> bool {
        matches!(kind, Kind::IllFormed(_) | Kind::Profile('\0', _))
    }

    /// For the text whose first fault is at `offset`.
    pub(super) fn of_text(view: View<'_>, offset: u64) -> Option<Self> {
        // One stray letter says nothing about the text as a whole.
        let (guess, sample) = Self::around(view, offset)?;
        let is_stray = sample.iter().filter(|byte| !byte.is_ascii()).nth(1).is_none();
        (!(is_stray && guess.encoding.is_single_byte())).then_some(guess)
    }

    /// For the `record` whose first fault is at `offset`.
    pub(super) fn of_record(record: View<'_>, offset: u64) -> Option<Self> {
        // Records end at a byte, and so may start in the middle of a unit of UTF-16.
        let is_aligned = |guess: &Self| record.start == 0 || guess.encoding.is_ascii_compatible();
        Self::around(record, offset).map(|(guess, _)| guess).filter(is_aligned)
    }

    /// The guess and the sample that it rests on, unless that is UTF-8 with some damage.
    fn around(view: View<'_>, offset: u64) -> Option<(Self, &[u8])> {
        // The sample must not start inside a character of UTF-8, nor inside a unit of UTF-16.
        let starts_character =
            |&at: &u64| !view.get(at..offset).first().is_some_and(|&byte| is_continuation(byte));
        let earliest = offset.saturating_sub(SAMPLE).next_multiple_of(2).max(view.start);
        let start = (earliest..offset).step_by(2).find(starts_character).unwrap_or(offset);
        let end = offset + SAMPLE;
        let sample = view.get(start..end);
        let fault = (offset - start) as usize;
        let onward = &sample[fault..];
        if !onward[0].is_ascii() && (has_only_strays(onward) || is_damaged_utf8(onward)) {
            return None;
        }
        let detection =
            early_answer(sample, fault).unwrap_or_else(|| detect(sample, view.end() > end));
        let encoding = detection.other_encoding()?;
        Some((Self { encoding, is_clear: !detection.is_ambiguous() }, sample))
    }
}

/// Whether well-formed characters far outnumber the errors, as they do in no other encoding. It
/// saves scoring every encoding for each damaged file of a tree.
fn has_only_strays(bytes: &[u8]) -> bool {
    const CHARACTERS_PER_ERROR: usize = 16;
    let leads = bytes.iter().map(|&byte| u32::from(byte >= 0xC2)).sum::<u32>() as usize;
    // An error may hold one of the leads.
    utf8scan::errors(bytes).nth(leads / (CHARACTERS_PER_ERROR + 1)).is_none()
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
    let detection = detect(&sample[..end], true);
    (detection.is_sure() && !detection.encoding()?.is_single_byte()).then_some(detection)
}

fn detect(bytes: &[u8], is_cut: bool) -> Detection {
    let mut detector = Detector::new();
    detector.push(bytes);
    if is_cut { detector.finish_cut() } else { detector.finish() }
}
