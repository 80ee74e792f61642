//! Turns validated bytes into strings: all of this crate's `unsafe`.
//!
//! Nothing here takes a caller's word for it: each function checks the very bytes that it converts.

#![allow(unsafe_code)]

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::str;

use utf8scan_scalar::walk;

use crate::{Backend, Error, ErrorKind, from_utf8};

/// So much is validated at a time when the text is then read again, from the core's cache.
pub(crate) const BLOCK_LEN: usize = 256 << 10;

/// The longest valid prefix of `bytes`, and the error that ends it.
#[inline]
pub(crate) fn valid_prefix(backend: Backend, bytes: &[u8]) -> (&str, Option<Error>) {
    match backend.from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => {
            let valid = &bytes[..error.valid_up_to()];
            // SAFETY: each byte in front of an error was accepted, by the kernel or the reference.
            (unsafe { str::from_utf8_unchecked(valid) }, Some(error))
        }
    }
}

/// Like [`valid_prefix`], but a [`walk`] goes first, which finds a near error sooner than a kernel.
#[inline(always)]
pub(crate) fn valid_prefix_by_walking(backend: Backend, bytes: &[u8]) -> (&str, Option<Error>) {
    const STEPS: usize = 24;

    let error = match walk(bytes, STEPS) {
        Err(error) => Some(error),
        Ok(at) => backend.from_utf8(&bytes[at..]).err().map(|error| error.after(at)),
    };
    let len = error.map_or(bytes.len(), |error| error.valid_up_to());
    // SAFETY: each byte in front of the error, or the end, was accepted by the walk or the kernel.
    (unsafe { str::from_utf8_unchecked(&bytes[..len]) }, error)
}

/// Like [`from_utf8`], but `inspect` sees each block of valid text and its offset, and may object.
#[inline]
pub(crate) fn from_utf8_inspecting<E>(
    backend: Backend,
    bytes: &[u8],
    mut inspect: impl FnMut(usize, &str) -> Result<(), E>,
) -> Result<Result<&str, Error>, E> {
    let mut at = 0;
    while at < bytes.len() {
        let end = bytes.len().min(at + BLOCK_LEN);
        let (text, error) = valid_prefix(backend, &bytes[at..end]);
        inspect(at, text)?;
        match error {
            // The next block starts with the character that this one cut.
            Some(error) if error.kind() == ErrorKind::Truncated && end < bytes.len() => {}
            Some(error) => return Ok(Err(error.after(at))),
            None => {}
        }
        at += text.len();
    }
    // SAFETY: `at` got to the end by stepping over strings alone.
    Ok(Ok(unsafe { str::from_utf8_unchecked(bytes) }))
}

/// Borrows `bytes` as a mutable string, or describes its first error.
///
/// ```
/// let mut bytes = *b"ok";
/// utf8scan::from_utf8_mut(&mut bytes)?.make_ascii_uppercase();
/// assert_eq!(&bytes, b"OK");
/// # Ok::<(), utf8scan::Error>(())
/// ```
#[inline]
pub fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Error> {
    from_utf8(bytes)?;
    // SAFETY: just validated.
    Ok(unsafe { str::from_utf8_unchecked_mut(bytes) })
}

#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn into_string(bytes: Vec<u8>) -> Result<String, (Vec<u8>, Error)> {
    match from_utf8(&bytes) {
        // SAFETY: just validated.
        Ok(_) => Ok(unsafe { String::from_utf8_unchecked(bytes) }),
        Err(error) => Err((bytes, error)),
    }
}

/// Appends `text`, and is quick about it if that is a short prefix of `source`.
///
/// Between errors the lengths are small and random. A copy of a fixed length, cut back afterwards,
/// saves a call and its mispredicted branches.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn push_prefix(string: &mut String, text: &str, source: &[u8]) {
    match source.first_chunk::<64>() {
        Some(wide) if text.len() <= wide.len() && text.as_ptr() == wide.as_ptr() => {
            // SAFETY: what remains of `wide` after the cut has the address and length of `text`.
            let bytes = unsafe { string.as_mut_vec() };
            let end = bytes.len() + text.len();
            bytes.extend_from_slice(wide);
            bytes.truncate(end);
        }
        _ => string.push_str(text),
    }
}

#[cfg(feature = "bytes")]
pub(crate) use checked_bytes::CheckedBytes;

#[cfg(feature = "bytes")]
mod checked_bytes {
    use core::ops::Bound;

    use bytes::Bytes;

    use super::{Error, String, from_utf8, str};

    /// A buffer that holds UTF-8.
    #[derive(Clone, Default)]
    pub(crate) struct CheckedBytes(Bytes);

    impl CheckedBytes {
        #[inline]
        pub(crate) fn validate(bytes: Bytes) -> Result<Self, (Bytes, Error)> {
            match from_utf8(&bytes) {
                Ok(_) => Ok(Self(bytes)),
                Err(error) => Err((bytes, error)),
            }
        }

        #[inline]
        pub(crate) fn as_str(&self) -> &str {
            // SAFETY: this module fills the field only with strings and with bytes that it has
            // validated, and a `Bytes` never changes.
            unsafe { str::from_utf8_unchecked(&self.0) }
        }

        pub(crate) fn slice(&self, range: (Bound<usize>, Bound<usize>)) -> Self {
            Self(self.0.slice_ref(self.as_str()[range].as_bytes()))
        }

        #[inline]
        pub(crate) fn into_bytes(self) -> Bytes {
            self.0
        }
    }

    impl From<String> for CheckedBytes {
        fn from(text: String) -> Self {
            Self(text.into())
        }
    }

    impl From<&'static str> for CheckedBytes {
        fn from(text: &'static str) -> Self {
            Self(text.into())
        }
    }
}
