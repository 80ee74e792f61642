//! Places where a character is sure to start, which most encodings have.

use std::ops::Range;

use crate::Encoding;

/// A part of `bytes`, which lie at `offset` in a text, that decodes the same by itself.
///
/// ```
/// use utf8scan_detect::{Encoding, whole_characters};
///
/// // The first byte may be the end of a character, and the last is the start of one.
/// assert_eq!(whole_characters(Encoding::BIG5, 100, b"x \xA5\x78\n\xA5"), 2..5);
/// ```
pub fn whole_characters(encoding: Encoding, offset: u64, bytes: &[u8]) -> Range<usize> {
    let is_surrogate = |high_byte: u8| matches!(high_byte, 0xD8..=0xDF);
    let ends_character = |&at: &usize| {
        let ends_unit = |len| (offset + at as u64 + 1).is_multiple_of(len);
        match encoding {
            Encoding::UTF_16LE => ends_unit(2) && !is_surrogate(bytes[at]),
            Encoding::UTF_16BE => at > 0 && ends_unit(2) && !is_surrogate(bytes[at - 1]),
            Encoding::UTF_32LE | Encoding::UTF_32BE => ends_unit(4),
            // What a byte means depends on the last escape sequence, however far back.
            Encoding::ISO_2022_JP => false,
            // No trail byte is lower than gb18030's digits.
            _ => bytes[at] < b'0' || encoding.is_single_byte(),
        }
    };
    let first = (0..bytes.len()).find(ends_character);
    match first.zip(first.and_then(|_| (0..bytes.len()).rfind(ends_character))) {
        Some((first, last)) => first + 1..last + 1,
        None => 0..0,
    }
}
