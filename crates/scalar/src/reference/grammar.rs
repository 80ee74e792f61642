//! Today's grammar, and two looser ones that older systems wrote.

use super::error::{Error, ErrorKind};
use super::rfc3629::{char_len, is_continuation};

/// What counts as a character. Each grammar takes all that RFC 3629 does.
///
/// ```
/// use utf8scan_scalar::Grammar;
/// assert!(Grammar::Rfc3629.char_len(b"\xC0\x80").is_err());
/// assert_eq!(Grammar::Structural.char_len(b"\xC0\x80"), Ok(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// UTF-8.
    Rfc3629,
    /// A lead of one to four bytes and its continuations, whatever value they spell.
    Structural,
    /// The shortest form of any 31-bit value, in up to six bytes.
    Rfc2279,
}

impl Grammar {
    /// The length of the character that `bytes` starts with, or 0 if `bytes` is empty.
    ///
    /// ```
    /// # use utf8scan_scalar::Grammar;
    /// assert_eq!(Grammar::Rfc2279.char_len(b"\xF8\x88\x80\x80\x80"), Ok(5));
    /// ```
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> Result<usize, Error> {
        match (self, bytes) {
            (Self::Rfc3629, _) => char_len(bytes),
            (Self::Structural, _) => shaped_len(bytes, 4),
            (
                Self::Rfc2279,
                [0xC0..=0xC1, ..]
                | [0xE0, 0x80..=0x9F, ..]
                | [0xF0, 0x80..=0x8F, ..]
                | [0xF8, 0x80..=0x87, ..]
                | [0xFC, 0x80..=0x83, ..],
            ) => Err(Error::new(0, 1, ErrorKind::Overlong)),
            (Self::Rfc2279, _) => shaped_len(bytes, 6),
        }
    }
}

/// The length that the lead announces, if it is at most `longest` and the continuations follow.
#[inline]
fn shaped_len(bytes: &[u8], longest: u8) -> Result<usize, Error> {
    let Some(lead) = bytes.first() else {
        return Ok(0);
    };
    let (kind, len) = match lead.leading_ones() as u8 {
        0 => return Ok(1),
        1 => (ErrorKind::UnexpectedContinuation, 1),
        len if len > longest => (ErrorKind::InvalidByte, 1),
        len => {
            let due = bytes[1..].iter().take(usize::from(len) - 1);
            match 1 + due.take_while(|&&byte| is_continuation(byte)).count() as u8 {
                seen if seen == len => return Ok(usize::from(len)),
                seen if usize::from(seen) == bytes.len() => (ErrorKind::Truncated, seen),
                seen => (ErrorKind::MissingContinuation, seen),
            }
        }
    };
    Err(Error::new(0, len, kind))
}
