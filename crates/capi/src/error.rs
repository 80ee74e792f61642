//! Every error of the Rust library, in one form.

use std::ffi::{CStr, c_char};

use utf8scan::{Cause, ErrorKind, Finding, StreamError};

/// Why bytes were not accepted. Later versions may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(non_camel_case_types)]
pub enum Kind {
    /// A continuation byte that no lead asked for: `80`.
    UTF8SCAN_UNEXPECTED_CONTINUATION = 1,
    /// A character that stops before it is whole: `E6 B0 41`.
    UTF8SCAN_MISSING_CONTINUATION,
    /// The input ends inside a character: `E6 B0`.
    UTF8SCAN_TRUNCATED,
    /// A longer form than the value needs: `C0 80`.
    UTF8SCAN_OVERLONG,
    /// A UTF-16 surrogate: `ED A0 80`.
    UTF8SCAN_SURROGATE,
    /// A value past U+10FFFF: `F4 90 80 80`.
    UTF8SCAN_TOO_LARGE,
    /// A byte that UTF-8 has no use for: `F8` to `FF`.
    UTF8SCAN_INVALID_BYTE,
    /// A well-formed character that the profile refuses.
    UTF8SCAN_REFUSED,
    /// An offset of a column is negative, or past the end of the values.
    UTF8SCAN_OFFSET_OUT_OF_RANGE,
    /// A row of a column ends before it starts.
    UTF8SCAN_FALLING_OFFSET,
}

/// In the order of [`Kind`], from 0.
const NAMES: [&CStr; Kind::UTF8SCAN_FALLING_OFFSET as usize + 1] = [
    c"unknown",
    c"unexpected-continuation",
    c"missing-continuation",
    c"truncated",
    c"overlong",
    c"surrogate",
    c"too-large",
    c"invalid-byte",
    c"refused",
    c"offset-out-of-range",
    c"falling-offset",
];

/// The name of a `utf8scan_kind`, such as "overlong", or else "unknown". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn utf8scan_kind_name(kind: u32) -> *const c_char {
    NAMES.get(kind as usize).unwrap_or(&NAMES[0]).as_ptr()
}

/// The first bytes that were not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Error {
    /// Where they start, from the start of the input. All before them is valid.
    pub offset: u64,
    /// How many there are: those of one maximal ill-formed subpart, or of one character.
    pub length: u32,
    /// What is wrong with them.
    pub kind: Kind,
}

impl From<ErrorKind> for Kind {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::UnexpectedContinuation => Self::UTF8SCAN_UNEXPECTED_CONTINUATION,
            ErrorKind::MissingContinuation => Self::UTF8SCAN_MISSING_CONTINUATION,
            ErrorKind::Truncated => Self::UTF8SCAN_TRUNCATED,
            ErrorKind::Overlong => Self::UTF8SCAN_OVERLONG,
            ErrorKind::Surrogate => Self::UTF8SCAN_SURROGATE,
            ErrorKind::TooLarge => Self::UTF8SCAN_TOO_LARGE,
            ErrorKind::InvalidByte => Self::UTF8SCAN_INVALID_BYTE,
        }
    }
}

impl From<utf8scan::Error> for Error {
    fn from(error: utf8scan::Error) -> Self {
        let (offset, length) = (error.valid_up_to() as u64, error.byte_len() as u32);
        Self { offset, length, kind: error.kind().into() }
    }
}

impl From<StreamError> for Error {
    fn from(error: StreamError) -> Self {
        let (offset, length) = (error.offset(), error.bytes().len() as u32);
        Self { offset, length, kind: error.kind().into() }
    }
}

impl From<Finding> for Error {
    fn from(finding: Finding) -> Self {
        let kind = match finding.cause() {
            Cause::IllFormed(kind) => kind.into(),
            Cause::Refused { .. } => Kind::UTF8SCAN_REFUSED,
        };
        Self { offset: finding.offset(), length: finding.bytes().len() as u32, kind }
    }
}
