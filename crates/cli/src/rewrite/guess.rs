//! What the verbs ask of detection.

use std::io::{self, BufRead, Read};

use utf8scan::Profile;
use utf8scan_detect::{Detection, Detector, Encoding};

use super::{Stop, transform};
use crate::escape;
use crate::rewrite::Content;

/// Detects the whole of `content`. An empty `among` allows any answer.
pub fn detect(content: &mut Content, among: &[Encoding]) -> Result<Detection, Stop> {
    detect_start(content, u64::MAX, among)
}

/// Detects the first `len` bytes of `content`.
pub fn detect_start(
    content: &mut Content,
    len: u64,
    among: &[Encoding],
) -> Result<Detection, Stop> {
    let mut detector = Detector::among(among);
    let mut start = content.reread().map_err(Stop::Read)?.take(len);
    transform::copy(&mut start, &mut detector)?;
    let is_whole = start.into_inner().fill_buf().map_err(Stop::Read)?.is_empty();
    Ok(if is_whole { detector.finish() } else { detector.finish_cut() })
}

/// Detects the lines of `content` that are not UTF-8.
pub fn detect_bad_lines(content: &mut Content) -> Result<Detection, Stop> {
    let (input, mut detector) = (content.reread().map_err(Stop::Read)?, Detector::new());
    transform::sort_lines(input, Profile::default(), &mut io::sink(), &mut detector)?;
    Ok(detector.finish())
}

/// The confidence that the text is in `assumed`, even if some of its bytes are not.
pub fn chance(detection: &Detection, assumed: Encoding) -> f64 {
    if detection.damaged() == Some(assumed) { 1.0 } else { detection.confidence_in(assumed) }
}

/// `verdict`, with the likeliest readings side by side below it.
pub fn with_readings(verdict: &str, detection: &Detection) -> String {
    detection.candidates().take(4).fold(verdict.to_owned(), |above, reading| {
        let (name, percent) = (reading.encoding().name(), reading.confidence() * 100.0);
        let preview = reading.preview();
        format!(
            "{above}\n  {name:<14} {percent:5.1}%  {}",
            escape::text(preview.trim_end().as_bytes())
        )
    })
}
