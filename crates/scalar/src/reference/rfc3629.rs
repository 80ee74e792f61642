//! The grammar of RFC 3629, section 4, one character at a time.

use super::error::{Error, ErrorKind};

/// Checks that `bytes` is well-formed UTF-8, and describes the first error if it is not.
///
/// ```
/// assert!(utf8scan_scalar::validate("水".as_bytes()).is_ok());
/// assert_eq!(utf8scan_scalar::validate(b"ab\xFF").unwrap_err().valid_up_to(), 2);
/// ```
#[inline]
pub fn validate(bytes: &[u8]) -> Result<(), Error> {
    let mut at = 0;
    while at < bytes.len() {
        at += char_len(&bytes[at..]).map_err(|error| error.after(at))?;
    }
    Ok(())
}

/// The length of the character that `bytes` starts with, or 0 if `bytes` is empty.
///
/// # Relied on by `unsafe` code
///
/// Through `walk`: what it accepts becomes part of a `str`.
///
/// ```
/// assert_eq!(utf8scan_scalar::char_len("水!".as_bytes()), Ok(3));
/// ```
#[inline]
pub const fn char_len(bytes: &[u8]) -> Result<usize, Error> {
    let Some(&lead) = bytes.first() else {
        return Ok(0);
    };
    let len = match lead {
        0x00..=0x7F => return Ok(1),
        0x80..=0xBF => return fail(ErrorKind::UnexpectedContinuation, 1),
        0xC0..=0xC1 => return fail(ErrorKind::Overlong, 1),
        0xC2..=0xDF => 2,
        0xE0..=0xEF => 3,
        0xF0..=0xF4 => 4,
        0xF5..=0xF7 => return fail(ErrorKind::TooLarge, 1),
        0xF8..=0xFF => return fail(ErrorKind::InvalidByte, 1),
    };
    // Four leads allow only some of the continuation bytes right after them.
    match bytes {
        [0xE0, 0x80..=0x9F, ..] | [0xF0, 0x80..=0x8F, ..] => return fail(ErrorKind::Overlong, 1),
        [0xED, 0xA0..=0xBF, ..] => return fail(ErrorKind::Surrogate, 1),
        [0xF4, 0x90..=0xBF, ..] => return fail(ErrorKind::TooLarge, 1),
        _ => {}
    }
    let mut seen = 1;
    while seen < len {
        if seen == bytes.len() {
            return fail(ErrorKind::Truncated, seen);
        }
        if !is_continuation(bytes[seen]) {
            return fail(ErrorKind::MissingContinuation, seen);
        }
        seen += 1;
    }
    Ok(len)
}

#[inline]
const fn fail(kind: ErrorKind, len: usize) -> Result<usize, Error> {
    Err(Error::new(0, len as u8, kind))
}

/// Whether `byte` is in `80..=BF`, and so can only continue a character.
///
/// ```
/// assert!(utf8scan_scalar::is_continuation(0xA9));
/// ```
#[inline]
pub const fn is_continuation(byte: u8) -> bool {
    matches!(byte, 0x80..=0xBF)
}
