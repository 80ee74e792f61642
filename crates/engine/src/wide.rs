//! Tells UTF-16 and UTF-32 by the start of a text.

use utf8scan_detect::{Detector, Encoding, ascii_utf16};

/// For ASCII-range text, which is well-formed UTF-8 by accident, provided that its length turns out to fit.
pub fn by_start(start: &[u8]) -> Option<Encoding> {
    let fitting_len = start.len() / 4 * 4;
    ascii_utf16(start, fitting_len as u64)
}

/// For text in any script. Without the NUL that any line end has, even a BOM is only two bad bytes.
pub fn detected(start: &[u8]) -> Option<Encoding> {
    memchr::memchr(0, start)?;
    let mut detector = Detector::new();
    detector.push(start);
    detector.finish_cut().other_encoding().filter(|it| it.is_utf16() || it.is_utf32())
}
