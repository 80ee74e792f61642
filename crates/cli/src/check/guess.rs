//! The encoding that a text has instead of UTF-8.
//!
//! A pipe cannot be read twice, so the guess rests on the text around the first fault.

use utf8scan_detect::{Detection, Detector, Encoding};
use utf8scan_scalar::is_continuation;

use super::view::View;

/// How far to either side of the fault the text is looked at.
pub const SAMPLE: u64 = 16 << 10;
/// This many bytes beyond ASCII mostly settle a text in a multi-byte encoding.
const GLANCE: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub encoding: Encoding,
    pub is_clear: bool,
}

impl Guess {
    /// For the text whose first fault is at `offset`, unless it is UTF-8 with some damage.
    pub fn around(view: View<'_>, offset: u64) -> Option<Self> {
        // The sample must not start inside a character of UTF-8, nor inside a unit of UTF-16.
        let starts_character =
            |&at: &u64| !view.get(at..offset).first().is_some_and(|&byte| is_continuation(byte));
        let earliest = offset.saturating_sub(SAMPLE).next_multiple_of(2);
        let start = (earliest..offset).step_by(2).find(starts_character).unwrap_or(offset);
        let end = offset + SAMPLE;
        let sample = view.get(start..end);
        let glanced = glance(sample, (offset - start) as usize);
        let detection = glanced.unwrap_or_else(|| detect(sample, view.end() > end));
        let encoding = detection.other_encoding()?;
        // One stray letter says nothing about the text as a whole.
        let is_stray = encoding.is_single_byte()
            && sample.iter().filter(|byte| !byte.is_ascii()).nth(1).is_none();
        (!is_stray).then(|| Self { encoding, is_clear: !detection.is_ambiguous() })
    }
}

/// The answer from just past the `fault`, if that is sure and the sample ends in errors too.
fn glance(sample: &[u8], fault: usize) -> Option<Detection> {
    let last = sample.iter().rposition(|byte| !byte.is_ascii())?;
    // A character that this cuts makes up to three errors.
    utf8scan::errors(&sample[last.checked_sub(GLANCE)?..=last]).nth(GLANCE / 8)?;
    let end = (fault..sample.len()).filter(|&at| !sample[at].is_ascii()).nth(GLANCE)?;
    let detection = detect(&sample[..end], true);
    (detection.is_sure() && !detection.encoding()?.is_single_byte()).then_some(detection)
}

fn detect(bytes: &[u8], is_cut: bool) -> Detection {
    let mut detector = Detector::new();
    detector.push(bytes);
    if is_cut { detector.finish_cut() } else { detector.finish() }
}
