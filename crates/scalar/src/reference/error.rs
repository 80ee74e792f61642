//! Where and why bytes are not UTF-8.

use core::fmt;

/// The first ill-formed sequence in a slice.
///
/// It covers one maximal ill-formed subpart, as [`core::str::Utf8Error`] does.
///
/// ```
/// # use utf8scan_scalar::{ErrorKind, validate as from_utf8};
/// let error = from_utf8(b"ok \xE6\xB0!").unwrap_err();
/// assert_eq!(error.valid_up_to(), 3);
/// assert_eq!(error.error_len(), Some(2));
/// assert_eq!(error.kind(), ErrorKind::MissingContinuation);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    valid_up_to: usize,
    len: u8,
    kind: ErrorKind,
}

impl Error {
    #[inline]
    pub(crate) const fn new(valid_up_to: usize, len: u8, kind: ErrorKind) -> Self {
        Self { valid_up_to, len, kind }
    }

    /// The length of the longest valid prefix.
    ///
    /// ```
    /// # use utf8scan_scalar::validate as from_utf8;
    /// assert_eq!(from_utf8(b"ab\xFF").unwrap_err().valid_up_to(), 2);
    /// ```
    #[inline]
    pub const fn valid_up_to(&self) -> usize {
        self.valid_up_to
    }

    /// How many bytes are ill-formed, or `None` if the input ends inside a character.
    ///
    /// ```
    /// # use utf8scan_scalar::validate as from_utf8;
    /// assert_eq!(from_utf8(b"\xE6\xB0!").unwrap_err().error_len(), Some(2));
    /// assert_eq!(from_utf8(b"\xE6\xB0").unwrap_err().error_len(), None);
    /// ```
    #[inline]
    pub const fn error_len(&self) -> Option<usize> {
        match self.kind {
            ErrorKind::Truncated => None,
            _ => Some(self.byte_len()),
        }
    }

    /// How many bytes the error covers, also when the input ends inside a character.
    ///
    /// ```
    /// # use utf8scan_scalar::validate as from_utf8;
    /// assert_eq!(from_utf8(b"\xE6\xB0").unwrap_err().byte_len(), 2);
    /// ```
    #[inline]
    pub const fn byte_len(&self) -> usize {
        self.len as usize
    }

    /// The rule that the bytes break.
    ///
    /// ```
    /// # use utf8scan_scalar::{ErrorKind, validate as from_utf8};
    /// assert_eq!(from_utf8(b"\xED\xA0\x80").unwrap_err().kind(), ErrorKind::Surrogate);
    /// ```
    #[inline]
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error in an input that has `prefix` more bytes in front.
    ///
    /// ```
    /// # use utf8scan_scalar::validate as from_utf8;
    /// assert_eq!(from_utf8(b"a\xFF").unwrap_err().after(10).valid_up_to(), 11);
    /// ```
    #[inline]
    #[must_use]
    pub const fn after(self, prefix: usize) -> Self {
        Self { valid_up_to: prefix + self.valid_up_to, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid UTF-8 at byte {}: {}", self.valid_up_to, self.kind)
    }
}

impl core::error::Error for Error {}

/// The rule of UTF-8 that a sequence breaks.
///
/// ```
/// # use utf8scan_scalar::{ErrorKind, validate as from_utf8};
/// assert_eq!(from_utf8(b"\xC0\x80").unwrap_err().kind(), ErrorKind::Overlong);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// A continuation byte that no lead asked for: `80`.
    UnexpectedContinuation,
    /// A character that stops before it is whole: `E6 B0 41`.
    MissingContinuation,
    /// The input ends inside a character: `E6 B0`.
    Truncated,
    /// A longer form than the value needs: `C0`, `C1`, `E0 80`, `F0 80`.
    Overlong,
    /// A UTF-16 surrogate, U+D800 to U+DFFF: `ED A0`.
    Surrogate,
    /// A value past U+10FFFF: `F4 90`, `F5` to `F7`.
    TooLarge,
    /// A byte that UTF-8 has no use for: `F8` to `FF`.
    InvalidByte,
}

impl ErrorKind {
    /// The kind's stable name, as in the command's JSON.
    ///
    /// ```
    /// # use utf8scan_scalar::ErrorKind;
    /// assert_eq!(ErrorKind::TooLarge.name(), "too-large");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Self::UnexpectedContinuation => "unexpected-continuation",
            Self::MissingContinuation => "missing-continuation",
            Self::Truncated => "truncated",
            Self::Overlong => "overlong",
            Self::Surrogate => "surrogate",
            Self::TooLarge => "too-large",
            Self::InvalidByte => "invalid-byte",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnexpectedContinuation => "a continuation byte has no lead",
            Self::MissingContinuation => "a character lacks a continuation byte",
            Self::Truncated => "the input ends inside a character",
            Self::Overlong => "an overlong form",
            Self::Surrogate => "a UTF-16 surrogate",
            Self::TooLarge => "a value past U+10FFFF",
            Self::InvalidByte => "a byte that UTF-8 never uses",
        })
    }
}
