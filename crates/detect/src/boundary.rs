//! Where a text can be cut into blocks that decode the same by themselves.

use memchr::memrchr;
use utf8scan_scalar::is_continuation;

use crate::{Decoder, Encoding};

/// The best place to cut in the second half of `bytes`: after a line, or else between characters.
/// They start with a whole character, and are in `encoding` or, if the text `is_mixed`, in UTF-8.
/// ISO-2022-JP has no such place, since what a byte means depends on the last escape sequence.
///
/// ```
/// use utf8scan_detect::{Encoding, block_end};
///
/// assert_eq!(block_end(Encoding::BIG5, false, b"one two \xA5\x78\n\xA5\x78\xA5"), 11);
/// ```
pub fn block_end(encoding: Encoding, is_mixed: bool, bytes: &[u8]) -> usize {
    let half = bytes.len() / 2;
    if encoding.is_utf16() || encoding.is_utf32() {
        let high_byte = |end: usize| bytes[end - 1 - usize::from(encoding == Encoding::UTF_16BE)];
        return match bytes.len() / 4 * 4 {
            end @ 1.. if encoding.is_utf16() && matches!(high_byte(end), 0xD8..=0xDB) => end - 2,
            end => end,
        };
    }
    // No encoding has a byte below the digits within a character.
    let gap = || bytes[half..].iter().rposition(|&byte| byte < b'0');
    if let Some(end) = memrchr(b'\n', &bytes[half..]).or_else(gap) {
        return half + end + 1;
    }
    // The two halves of a CESU-8 pair stay together.
    let starts = |&at: &usize| {
        !is_continuation(bytes[at]) && !matches!(bytes[at..], [0xED] | [0xED, 0xB0..=0xBF, ..])
    };
    let end = (bytes.len().saturating_sub(8)..bytes.len()).rfind(starts).unwrap_or(bytes.len());
    let is_utf8 = encoding == Encoding::UTF_8 || is_mixed && utf8scan::is_valid(&bytes[..end]);
    if encoding.is_single_byte() || is_utf8 {
        return end;
    }
    // Only decoding from the start shows whether the last character is whole.
    let mut last = 0..0;
    Decoder::new(encoding).decode_lossy(bytes, true, &mut Vec::new(), |error| last = error.bytes);
    if last.end == bytes.len() as u64 { half.max(last.start as usize) } else { bytes.len() }
}
