//! ASCII-range text in UTF-16 or UTF-32, which is well-formed UTF-8 by accident.

use utf8scan_detect::{Encoding, ascii_utf16};

/// The encoding that the `start` of a text shows, provided that its length turns out to fit.
pub fn by_start(start: &[u8]) -> Option<Encoding> {
    let fitting_len = start.len() / 4 * 4;
    ascii_utf16(start, fitting_len as u64)
}
