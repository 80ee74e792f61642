//! Some of the reference's answers from a table, for places where branches would be mispredicted.

use core::hint::select_unpredictable;

use crate::sequence::word_at;
use crate::{Error, ErrorKind, char_len, is_continuation};

/// By a byte and the high nibble of the next: the length of the character that they can start, or
/// 0 if the first is an error by itself.
static LENGTHS: [[u8; 16]; 256] = {
    let mut lengths = [[0; 16]; 256];
    let mut index = 0;
    while index < 256 * 16 {
        let (first, nibble) = (index / 16, index % 16);
        if let Ok(len) = char_len(&[first as u8, nibble as u8 * 16, 0x80, 0x80]) {
            lengths[first][nibble] = len as u8;
        }
        index += 1;
    }
    lengths
};

/// By a byte from `80` on and the high nibble of the next: what is wrong if they start an error.
static KINDS: [[ErrorKind; 16]; 128] = {
    let mut kinds = [[ErrorKind::MissingContinuation; 16]; 128];
    let mut index = 0;
    while index < 128 * 16 {
        let (first, nibble) = (index / 16, index % 16);
        if let Err(error) = char_len(&[0x80 + first as u8, nibble as u8 * 16, b' ']) {
            kinds[first][nibble] = error.kind();
        }
        index += 1;
    }
    kinds
};

#[inline]
pub(crate) fn error_kind(first: u8, second: u8) -> ErrorKind {
    KINDS[usize::from(first % 0x80)][usize::from(second >> 4)]
}

#[inline]
pub(crate) fn wanted_len(first: u8, second: u8) -> usize {
    usize::from(LENGTHS[usize::from(first)][usize::from(second >> 4)])
}

/// The length of the character or error that `bytes` starts with, and whether it is a character.
///
/// ```
/// use utf8scan_scalar::branchless::measure;
/// assert_eq!(measure(*b"\xE6\xB0\xB4!"), (3, true));
/// assert_eq!(measure(*b"\xE6\xB0!!"), (2, false));
/// ```
#[inline]
pub fn measure([first, second, third, fourth]: [u8; 4]) -> (usize, bool) {
    let wanted = wanted_len(first, second);
    let (third, fourth) = (is_continuation(third), is_continuation(fourth));
    let len = wanted.clamp(1, 2 + usize::from(third) + usize::from(third & fourth));
    (len, len == wanted)
}

/// The error that starts at `at` in `bytes`, if one does. Panics if `at` is past the end.
///
/// ```
/// use utf8scan_scalar::{ErrorKind, branchless::error_at};
/// assert_eq!(error_at(b"a\xED\xA0\x80", 1).unwrap().kind(), ErrorKind::Surrogate);
/// assert_eq!(error_at(b"a\xED\x80\x80", 1), None);
/// ```
#[inline]
pub fn error_at(bytes: &[u8], at: usize) -> Option<Error> {
    assert!(at <= bytes.len());
    let window = (word_at(bytes, at) as u32).to_le_bytes();
    let (len, is_character) = measure(window);
    let kind = error_kind(window[0], window[1]);
    // The zeros past the end are no continuations either.
    let is_cut = (kind == ErrorKind::MissingContinuation) & (at + len == bytes.len());
    let kind = select_unpredictable(is_cut, ErrorKind::Truncated, kind);
    (!is_character).then_some(Error::new(at, len as u8, kind))
}

/// The error of a first byte that no character starts with, as in UTF-16, PNG and JPEG files.
///
/// ```
/// use utf8scan_scalar::{ErrorKind, branchless::false_start};
/// assert_eq!(false_start(b"\xFF\xFEa\0").unwrap().kind(), ErrorKind::InvalidByte);
/// assert_eq!(false_start(b"\xE9t"), None);
/// ```
#[inline(always)]
pub fn false_start(bytes: &[u8]) -> Option<Error> {
    ALONE[usize::from(*bytes.first()?)].map(|kind| Error::new(0, 1, kind))
}

/// By a byte: what is wrong with it, if no later byte can mend that.
static ALONE: [Option<ErrorKind>; 256] = {
    let mut kinds = [None; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        match char_len(&[byte as u8]) {
            Err(error) if error.error_len().is_some() => kinds[byte] = Some(error.kind()),
            _ => {}
        }
        byte += 1;
    }
    kinds
};

/// [`crate::boundary::cut_len`] under RFC 3629, from an input's last three bytes.
#[inline]
pub(crate) fn cut_len([third_last, second_last, last]: [u8; 3]) -> usize {
    // Every lead allows one of these two second bytes, and at most one of the cases can hold.
    let one = wanted_len(last, 0x80) | wanted_len(last, 0xBF) > 1;
    let two = wanted_len(second_last, last) > 2;
    let three = (wanted_len(third_last, second_last) > 3) & is_continuation(last);
    usize::from(one) + 2 * usize::from(two) + 3 * usize::from(three)
}
