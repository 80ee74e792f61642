//! Validates a stream, up to its first error.

use core::{fmt, iter::FusedIterator, mem};

use utf8scan_scalar::boundary::{Carry, before_cut};
use utf8scan_scalar::{Grammar, Sequence, Tail};

use crate::trusted::valid_prefix;
use crate::{Backend, ErrorKind};

/// The most bytes in a character.
#[cfg(feature = "std")]
pub(crate) const CHAR_LEN: usize = 4;

/// Validates a stream that comes in fragments of any size, without allocating or copying them.
///
/// It gives the error of [`from_utf8`](crate::from_utf8) wherever the fragments are cut, from the
/// first push after which no more input could make the stream valid. The error then stays until
/// [`reset`](Self::reset).
///
/// ```
/// let mut validator = utf8scan::Validator::new();
/// validator.push(b"ok \xF4")?;
/// assert_eq!(validator.push(b"\x90").unwrap_err().offset(), 3);
/// # Ok::<(), utf8scan::StreamError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Validator {
    backend: Backend,
    /// The last bytes that were accepted. Which of them begin a character is worked out if asked.
    tail: Tail,
    /// The character that [`pieces`](Self::pieces) last completed, kept for it to lend.
    seam: Sequence,
    /// How many bytes were accepted.
    len: u64,
    error: Option<StreamError>,
}

impl Validator {
    /// A validator at the start of a stream.
    ///
    /// ```
    /// assert!(utf8scan::Validator::new().finish().is_ok());
    /// ```
    #[inline]
    pub fn new() -> Self {
        let (tail, seam) = Default::default();
        Self { backend: Backend::best(), tail, seam, len: 0, error: None }
    }

    /// Uses `backend` instead of the fastest kernel.
    ///
    /// ```
    /// # use utf8scan::{Backend, Validator};
    /// for backend in Backend::available() {
    ///     assert!(Validator::new().with_backend(backend).push(b"\xFF").is_err());
    /// }
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Validates the next fragment, which may start and end inside a character.
    ///
    /// ```
    /// let mut validator = utf8scan::Validator::new();
    /// assert!(validator.push(b"caf\xC3").is_ok());
    /// assert!(validator.push(b"\xA9").is_ok());
    /// ```
    #[inline(always)]
    pub fn push(&mut self, fragment: &[u8]) -> Result<(), StreamError> {
        self.status()?;
        match self.backend.first_suspect_after(self.tail, fragment) {
            None => {
                self.accept(fragment);
                Ok(())
            }
            Some(suspect) => {
                self.push_suspect(fragment, suspect);
                self.status()
            }
        }
    }

    /// Like [`push`](Self::push), but hands back the text, and then the error if there is one.
    ///
    /// There are at most two pieces of text, neither empty: a character that this fragment
    /// completes, and a part of the fragment itself. The fragment is validated by this call,
    /// whether or not the pieces are read.
    ///
    /// ```
    /// let mut validator = utf8scan::Validator::new();
    /// let mut text = String::new();
    /// for fragment in [&b"caf\xC3"[..], b"\xA9 noir"] {
    ///     for piece in validator.pieces(fragment) {
    ///         text += piece?;
    ///     }
    /// }
    /// validator.finish()?;
    /// assert_eq!(text, "café noir");
    /// # Ok::<(), utf8scan::StreamError>(())
    /// ```
    #[inline]
    pub fn pieces<'a>(&'a mut self, fragment: &'a [u8]) -> Pieces<'a> {
        let body;
        (self.seam, body) = self.advance(fragment);
        let seam = if self.seam.is_empty() { "" } else { valid_prefix(self.backend, &self.seam).0 };
        Pieces { texts: [seam, body], error: self.error }
    }

    /// Ends the stream, which fails if it stops inside a character.
    ///
    /// After a success the validator is at the start of a new stream.
    ///
    /// ```
    /// # use utf8scan::{ErrorKind, Validator};
    /// let mut validator = Validator::new();
    /// validator.push(b"caf\xC3")?;
    /// assert_eq!(validator.finish().unwrap_err().kind(), ErrorKind::Truncated);
    /// # Ok::<(), utf8scan::StreamError>(())
    /// ```
    #[inline]
    pub fn finish(&mut self) -> Result<(), StreamError> {
        self.status()?;
        if self.is_holding() {
            self.fail(self.valid_len(), self.held(), ErrorKind::Truncated);
        } else {
            self.reset();
        }
        self.status()
    }

    /// Forgets the stream and its error, to start another.
    ///
    /// ```
    /// let mut validator = utf8scan::Validator::new();
    /// assert!(validator.push(b"\xFF").is_err());
    /// assert!(validator.push(b"ok").is_err());
    /// validator.reset();
    /// assert!(validator.push(b"ok").is_ok());
    /// ```
    #[inline]
    pub fn reset(&mut self) {
        (self.tail, self.len, self.error) = Default::default();
    }

    /// The error so far.
    #[inline]
    pub(crate) fn status(&self) -> Result<(), StreamError> {
        self.error.map_or(Ok(()), Err)
    }

    /// Whether the start of a character waits for the next push.
    #[inline]
    pub(crate) fn is_holding(&self) -> bool {
        self.tail.is_open()
    }

    /// That start.
    #[inline]
    pub(crate) fn held(&self) -> Sequence {
        *Carry::from(self.tail).held()
    }

    /// How many bytes of whole characters have been accepted.
    #[inline]
    pub(crate) fn valid_len(&self) -> u64 {
        self.error.map_or(self.len - self.tail.open_len() as u64, |error| error.offset)
    }

    /// Moves past `bytes`, which are known to be right at this place.
    #[inline]
    pub(crate) fn accept(&mut self, bytes: &[u8]) {
        self.tail = self.tail.followed_by(bytes);
        self.len += bytes.len() as u64;
    }

    /// Pushes a fragment that is known to be right up to `suspect`.
    #[cold]
    fn push_suspect(&mut self, fragment: &[u8], suspect: usize) {
        self.accept(&fragment[..suspect]);
        self.advance(&fragment[suspect..]);
    }

    /// Validates `fragment`, and returns the character that it completes and its valid text after.
    #[inline(always)]
    fn advance<'a>(&mut self, fragment: &'a [u8]) -> (Sequence, &'a str) {
        if self.error.is_some() {
            return Default::default();
        }
        let start = self.valid_len();
        let step = Carry::from(self.tail).advance(fragment, Grammar::Rfc3629);
        if let Some(kind) = step.seam_error {
            self.fail(start, step.seam, kind);
            return Default::default();
        }
        let (text, error) = valid_prefix(self.backend, step.body);
        match error.map(before_cut) {
            None => self.accept(fragment),
            Some(error) => {
                let bytes = Sequence::new(step.body, text.len(), error.byte_len());
                self.fail(start + (step.seam.len() + text.len()) as u64, bytes, error.kind());
            }
        }
        (step.seam, text)
    }

    #[inline]
    fn fail(&mut self, offset: u64, bytes: Sequence, kind: ErrorKind) {
        self.error = Some(StreamError { offset, bytes, kind });
    }
}

impl Default for Validator {
    fn default() -> Self {
        Self::new()
    }
}

/// The iterator of [`Validator::pieces`].
///
/// ```
/// let mut validator = utf8scan::Validator::new();
/// let mut pieces: utf8scan::Pieces = validator.pieces(b"ok\xFF");
/// assert_eq!(pieces.next(), Some(Ok("ok")));
/// assert_eq!(pieces.next().unwrap().unwrap_err().offset(), 2);
/// ```
#[derive(Clone, Debug)]
#[must_use = "the last piece may be an error"]
pub struct Pieces<'a> {
    texts: [&'a str; 2],
    error: Option<StreamError>,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Result<&'a str, StreamError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.texts.iter_mut().find(|text| !text.is_empty()) {
            Some(text) => Some(Ok(mem::take(text))),
            None => self.error.take().map(Err),
        }
    }
}

impl FusedIterator for Pieces<'_> {}

/// The first ill-formed sequence in a stream.
///
/// ```
/// let error = utf8scan::Validator::new().push(b"ab\xED\xA0").unwrap_err();
/// assert_eq!(error.to_string(), "invalid UTF-8 at byte 2: a UTF-16 surrogate");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StreamError {
    offset: u64,
    bytes: Sequence,
    kind: ErrorKind,
}

impl StreamError {
    /// Where the sequence starts, from the start of the stream. That can be in an earlier fragment.
    ///
    /// ```
    /// assert_eq!(utf8scan::Validator::new().push(b"ab\xFF").unwrap_err().offset(), 2);
    /// ```
    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The rule that the sequence breaks.
    ///
    /// ```
    /// # use utf8scan::{ErrorKind, Validator};
    /// assert_eq!(Validator::new().push(b"\xC0").unwrap_err().kind(), ErrorKind::Overlong);
    /// ```
    #[inline]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The one to three bytes of the sequence.
    ///
    /// ```
    /// assert_eq!(utf8scan::Validator::new().push(b"\xE6\xB0!").unwrap_err().bytes(), b"\xE6\xB0");
    /// ```
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::Finding::new(self.offset, self.bytes, crate::Cause::IllFormed(self.kind)).fmt(f)
    }
}

impl core::error::Error for StreamError {}
