//! Places where a character is sure to start, which most encodings have.

use std::ops::Range;

use encoding_rs::Encoding;

/// A part of `bytes`, which lie at `offset` in a text, that decodes the same by itself.
///
/// ```
/// use utf8scan_detect::{encoding_rs::BIG5, whole_characters};
///
/// // The first byte may be the end of a character, and the last is the start of one.
/// assert_eq!(whole_characters(BIG5, 100, b"x \xA5\x78\n\xA5"), 2..5);
/// ```
pub fn whole_characters(encoding: &'static Encoding, offset: u64, bytes: &[u8]) -> Range<usize> {
    let is_surrogate = |high_byte: u8| matches!(high_byte, 0xD8..=0xDF);
    let ends_character = |&at: &usize| {
        let ends_unit = at > 0 && (offset + at as u64) % 2 == 1;
        if encoding == encoding_rs::UTF_16LE {
            ends_unit && !is_surrogate(bytes[at])
        } else if encoding == encoding_rs::UTF_16BE {
            ends_unit && !is_surrogate(bytes[at - 1])
        } else {
            // No trail byte is lower than gb18030's digits. ISO-2022-JP is not ASCII-compatible.
            encoding.is_single_byte() || encoding.is_ascii_compatible() && bytes[at] < b'0'
        }
    };
    let first = (0..bytes.len()).find(ends_character);
    match first.zip(first.and_then(|_| (0..bytes.len()).rfind(ends_character))) {
        Some((first, last)) => first + 1..last + 1,
        None => 0..0,
    }
}
