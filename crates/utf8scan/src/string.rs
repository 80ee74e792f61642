//! Owned strings, without a copy.
//!
//! ```
//! assert_eq!(utf8scan::string::from_utf8(b"ok".to_vec()).unwrap(), "ok");
//! ```

use alloc::{string::String, vec::Vec};
use core::fmt;

use crate::{Error, trusted};

/// Turns `bytes` into a string in the same buffer, as [`String::from_utf8`] does.
///
/// ```
/// let error = utf8scan::string::from_utf8(b"caf\xE9".to_vec()).unwrap_err();
/// assert_eq!(error.utf8_error().valid_up_to(), 3);
/// assert_eq!(error.into_bytes(), b"caf\xE9");
/// ```
#[inline]
pub fn from_utf8(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
    trusted::into_string(bytes).map_err(|(bytes, error)| FromUtf8Error { bytes, error })
}

/// An error, with the buffer that could not become a string.
///
/// ```
/// let error = utf8scan::string::from_utf8(vec![0x80]).unwrap_err();
/// assert_eq!(error.to_string(), "invalid UTF-8 at byte 0: a continuation byte has no lead");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FromUtf8Error<B = Vec<u8>> {
    pub(crate) bytes: B,
    pub(crate) error: Error,
}

impl<B: AsRef<[u8]>> FromUtf8Error<B> {
    /// All the bytes of the buffer.
    ///
    /// ```
    /// assert_eq!(utf8scan::string::from_utf8(vec![b'a', 0xFF]).unwrap_err().as_bytes(), b"a\xFF");
    /// ```
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    /// Gives the buffer back.
    ///
    /// ```
    /// assert_eq!(utf8scan::string::from_utf8(vec![0xFF]).unwrap_err().into_bytes(), [0xFF]);
    /// ```
    pub fn into_bytes(self) -> B {
        self.bytes
    }

    /// The first error in the buffer.
    ///
    /// ```
    /// let error = utf8scan::string::from_utf8(vec![b'a', 0xFF]).unwrap_err();
    /// assert_eq!(error.utf8_error().valid_up_to(), 1);
    /// ```
    pub fn utf8_error(&self) -> Error {
        self.error
    }
}

impl<B> fmt::Display for FromUtf8Error<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<B: fmt::Debug> core::error::Error for FromUtf8Error<B> {}
