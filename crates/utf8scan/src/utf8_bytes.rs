//! A string that shares a [`Bytes`] buffer.

use alloc::string::String;
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, RangeBounds};

use bytes::Bytes;

use crate::string::FromUtf8Error;
use crate::trusted::CheckedBytes;

/// A string in a [`Bytes`] buffer: made, cloned and sliced without a copy.
///
/// ```
/// # use {bytes::Bytes, utf8scan::Utf8Bytes};
/// let frame = Bytes::from("id=42");
/// let text = Utf8Bytes::from_utf8(frame.clone()).unwrap();
/// assert_eq!(text.strip_prefix("id="), Some("42"));
/// assert_eq!(text.as_ptr(), frame.as_ptr());
/// ```
#[derive(Clone, Default)]
pub struct Utf8Bytes(CheckedBytes);

impl Utf8Bytes {
    /// Validates `bytes`, and gives them back if they are not UTF-8.
    ///
    /// ```
    /// # use {bytes::Bytes, utf8scan::Utf8Bytes};
    /// let error = Utf8Bytes::from_utf8(Bytes::from_static(b"a\xFF")).unwrap_err();
    /// assert_eq!(error.into_bytes(), b"a\xFF"[..]);
    /// ```
    #[inline]
    pub fn from_utf8(bytes: Bytes) -> Result<Self, FromUtf8Error<Bytes>> {
        CheckedBytes::validate(bytes)
            .map(Self)
            .map_err(|(bytes, error)| FromUtf8Error { bytes, error })
    }

    /// The string.
    ///
    /// ```
    /// assert_eq!(utf8scan::Utf8Bytes::from("水").as_str(), "水");
    /// ```
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// A part of the string, in the same buffer.
    ///
    /// # Panics
    ///
    /// If `range` is out of bounds or cuts a character, as indexing a `str` does.
    ///
    /// ```
    /// assert_eq!(utf8scan::Utf8Bytes::from("id=水").slice(3..), "水");
    /// ```
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        Self(self.0.slice((range.start_bound().cloned(), range.end_bound().cloned())))
    }

    /// The buffer.
    ///
    /// ```
    /// assert_eq!(utf8scan::Utf8Bytes::from("ok").into_bytes(), b"ok"[..]);
    /// ```
    #[inline]
    pub fn into_bytes(self) -> Bytes {
        self.0.into_bytes()
    }
}

impl From<String> for Utf8Bytes {
    #[inline]
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&'static str> for Utf8Bytes {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self(text.into())
    }
}

impl TryFrom<Bytes> for Utf8Bytes {
    type Error = FromUtf8Error<Bytes>;

    #[inline]
    fn try_from(bytes: Bytes) -> Result<Self, Self::Error> {
        Self::from_utf8(bytes)
    }
}

impl From<Utf8Bytes> for Bytes {
    #[inline]
    fn from(text: Utf8Bytes) -> Self {
        text.into_bytes()
    }
}

impl Deref for Utf8Bytes {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Utf8Bytes {
    #[inline]
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Utf8Bytes {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Utf8Bytes {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Utf8Bytes {}

impl PartialOrd for Utf8Bytes {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Utf8Bytes {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

/// Hashes as a `str` does, so that a map with these keys can be asked with a `&str`.
impl Hash for Utf8Bytes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Utf8Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Display for Utf8Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}
