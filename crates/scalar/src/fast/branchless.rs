//! Some of the reference's answers from a table, for places where branches would be mispredicted.

use crate::reference::{ErrorKind, char_len, is_continuation};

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

/// By a byte from `80` on: what is wrong with it if no continuation follows.
static KINDS: [ErrorKind; 128] = {
    let mut kinds = [ErrorKind::MissingContinuation; 128];
    let mut index = 0;
    while index < kinds.len() {
        if let Err(error) = char_len(&[0x80 + index as u8, b' ']) {
            kinds[index] = error.kind();
        }
        index += 1;
    }
    kinds
};

#[inline]
pub(super) fn kind_alone(byte: u8) -> ErrorKind {
    KINDS[usize::from(byte % 0x80)]
}

/// The entry in [`LENGTHS`].
///
/// # Relied on by `unsafe` code
///
/// Through `walk`, which takes a length of 2 or 3 to mean that these two bytes are right.
#[inline]
pub(super) fn wanted_len(first: u8, second: u8) -> usize {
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

/// [`crate::boundary::cut_len`] under RFC 3629, from an input's last three bytes.
#[inline]
pub(crate) fn cut_len([third_last, second_last, last]: [u8; 3]) -> usize {
    // Every lead allows one of these two second bytes, and at most one of the cases can hold.
    let one = wanted_len(last, 0x80) | wanted_len(last, 0xBF) > 1;
    let two = wanted_len(second_last, last) > 2;
    let three = (wanted_len(third_last, second_last) > 3) & is_continuation(last);
    usize::from(one) + 2 * usize::from(two) + 3 * usize::from(three)
}
