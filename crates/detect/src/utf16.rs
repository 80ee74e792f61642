//! Tells UTF-16 and UTF-32 by the start of a text.

use crate::{Encoding, detect_start};

/// Anything shorter is as likely to be a few NUL-terminated letters.
const MIN_UNITS: usize = 4;
/// How much of the start of an input [`ascii_utf16`] examines.
pub const ASCII_UTF16_WINDOW: usize = 1024;

/// Recognises ASCII-range text in UTF-16 without a byte order mark, which is well-formed UTF-8 by
/// accident.
///
/// `head` is the start of the input (1,024 bytes, or all of a shorter one), and `len` is the length
/// of the whole. The rule is deterministic:
///
/// - the length is even, and at least 8 bytes;
/// - the first 8 bytes hold a NUL;
/// - in the first 1,024 bytes, at least nine in ten pairs of bytes are a NUL and a text character
///   (printable ASCII, tab, LF or CR), always in the same order, and no pair is two NULs.
///
/// UTF-32 is recognised by the same rule on units of four bytes, three of them NULs, from 16 bytes
/// on.
///
/// The odd pair out lets a curly quote through. A stray NUL, or the output of `find -print0`, does
/// not come near.
///
/// ```
/// use utf8scan_detect::{Encoding, ascii_utf16};
///
/// assert_eq!(ascii_utf16(b"i\0d\0,\0n\0", 8), Some(Encoding::UTF_16LE));
/// assert_eq!(ascii_utf16(b"./a\0./b\0", 8), None);
/// ```
#[inline]
pub fn ascii_utf16(head: &[u8], len: u64) -> Option<Encoding> {
    // Ordinary files leave here.
    if !head.first_chunk::<8>()?.contains(&0) {
        return None;
    }
    let window = &head[..head.len().min(ASCII_UTF16_WINDOW)];
    byte_order::<2>(window, len, [Encoding::UTF_16LE, Encoding::UTF_16BE])
        .or_else(|| byte_order::<4>(window, len, [Encoding::UTF_32LE, Encoding::UTF_32BE]))
}

/// UTF-16 or UTF-32, if the text that starts with `head` is that, in any script and at any length.
///
/// Without the NUL that any line end has, even a byte order mark is only two bad bytes.
pub fn wide_encoding(head: &[u8]) -> Option<Encoding> {
    memchr::memchr(0, head)?;
    let unmarked = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head);
    let detected = || detect_start(head, &[], false).other_encoding();
    let found = ascii_utf16(unmarked, 0).or_else(detected);
    found.filter(|encoding| encoding.is_utf16() || encoding.is_utf32())
}

/// Applies the rule to units of `N` bytes.
fn byte_order<const N: usize>(
    window: &[u8],
    len: u64,
    [little, big]: [Encoding; 2],
) -> Option<Encoding> {
    let units = window.as_chunks::<N>().0;
    if units.len() < MIN_UNITS || !len.is_multiple_of(N as u64) || units.contains(&[0; N]) {
        return None;
    }
    let mostly = |text: usize| {
        let is_text = |unit: &&[u8; N]| {
            matches!(unit[text], b' '..=b'~' | b'\t' | b'\n' | b'\r')
                && unit.iter().filter(|&&byte| byte != 0).count() == 1
        };
        units.iter().filter(is_text).count() * 10 >= units.len() * 9
    };
    if mostly(0) { Some(little) } else { mostly(N - 1).then_some(big) }
}
