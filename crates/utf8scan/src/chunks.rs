//! Walks a slice from error to error.

use core::iter::FusedIterator;

use crate::trusted::{valid_prefix, valid_prefix_by_walking};
use crate::{Backend, Error};

/// Up to this mean gap between errors, a walk finds the next one sooner than a kernel.
const SHORT_GAP: usize = 24;

/// Splits `bytes` into valid text and the errors between, as [`slice::utf8_chunks`] does.
///
/// [`slice::utf8_chunks`]: https://doc.rust-lang.org/std/primitive.slice.html#method.utf8_chunks
///
/// ```
/// let text: String = utf8scan::utf8_chunks(b"caf\xE9 noir").map(|chunk| chunk.valid()).collect();
/// assert_eq!(text, "caf noir");
/// ```
#[inline]
pub fn utf8_chunks(bytes: &[u8]) -> Utf8Chunks<'_> {
    Utf8Chunks::new(Backend::best(), bytes)
}

/// Every error in `bytes`, in order. [`Error::valid_up_to`] gives each one's offset in `bytes`.
///
/// ```
/// let offsets: Vec<_> = utf8scan::errors(b"\xE9t\xE9").map(|error| error.valid_up_to()).collect();
/// assert_eq!(offsets, [0, 2]);
/// ```
#[inline]
pub fn errors(bytes: &[u8]) -> Errors<'_> {
    Errors { chunks: utf8_chunks(bytes), len: bytes.len() }
}

/// Some valid text, and the ill-formed bytes that end it.
///
/// ```
/// let chunk = utf8scan::utf8_chunks(b"ab\xE6\xB0!").next().unwrap();
/// assert_eq!((chunk.valid(), chunk.invalid()), ("ab", &b"\xE6\xB0"[..]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Utf8Chunk<'a> {
    valid: &'a str,
    invalid: &'a [u8],
}

impl<'a> Utf8Chunk<'a> {
    /// The text, which is empty between two adjacent errors.
    ///
    /// ```
    /// assert_eq!(utf8scan::utf8_chunks(b"ab\xFF").next().unwrap().valid(), "ab");
    /// ```
    #[inline]
    pub fn valid(&self) -> &'a str {
        self.valid
    }

    /// The one to three bytes of the error. Only the last chunk can have none.
    ///
    /// ```
    /// assert_eq!(utf8scan::utf8_chunks(b"ab\xFF").next().unwrap().invalid(), b"\xFF");
    /// ```
    #[inline]
    pub fn invalid(&self) -> &'a [u8] {
        self.invalid
    }
}

/// The iterator of [`utf8_chunks`].
///
/// ```
/// let chunks: utf8scan::Utf8Chunks = utf8scan::utf8_chunks(b"a\xFFb");
/// assert_eq!(chunks.count(), 2);
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Utf8Chunks<'a> {
    rest: &'a [u8],
    backend: Backend,
    /// A running mean of the bytes between errors.
    gap: usize,
}

impl<'a> Utf8Chunks<'a> {
    #[inline]
    pub(crate) fn new(backend: Backend, bytes: &'a [u8]) -> Self {
        Self { rest: bytes, backend, gap: 4 * SHORT_GAP }
    }

    /// The bytes that have not been walked yet.
    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Moves past the next valid text, and returns it with the error that now comes first.
    #[inline(always)]
    pub(crate) fn take_valid(&mut self) -> (&'a str, Option<Error>) {
        let (valid, error) = if self.gap > SHORT_GAP {
            valid_prefix(self.backend, self.rest)
        } else {
            valid_prefix_by_walking(self.backend, self.rest)
        };
        self.gap = (3 * self.gap + valid.len().min(4 * SHORT_GAP)) / 4;
        self.rest = &self.rest[valid.len()..];
        (valid, error)
    }

    /// Moves past `len` bytes, and returns them.
    #[inline]
    pub(crate) fn take_bytes(&mut self, len: usize) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        taken
    }
}

impl<'a> Iterator for Utf8Chunks<'a> {
    type Item = Utf8Chunk<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Utf8Chunk<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (valid, error) = self.take_valid();
        let invalid = self.take_bytes(error.map_or(0, |error| error.byte_len()));
        Some(Utf8Chunk { valid, invalid })
    }
}

impl FusedIterator for Utf8Chunks<'_> {}

/// The iterator of [`errors`].
///
/// ```
/// let errors: utf8scan::Errors = utf8scan::errors(b"\xC0\x80");
/// assert_eq!(errors.count(), 2);
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Errors<'a> {
    chunks: Utf8Chunks<'a>,
    len: usize,
}

impl Iterator for Errors<'_> {
    type Item = Error;

    #[inline]
    fn next(&mut self) -> Option<Error> {
        let start = self.len - self.chunks.rest.len();
        let error = self.chunks.take_valid().1?;
        self.chunks.take_bytes(error.byte_len());
        Some(error.after(start))
    }
}

impl FusedIterator for Errors<'_> {}
