//! Holds a stream to a profile, up to its first finding.

use super::scanner::{Piece, Scanner};
use super::{choice::Profile, finding::Finding};
use crate::Backend;

/// A [`Validator`](crate::Validator) for a [`Profile`].
///
/// A refusal names its character, so it comes from the push that completes that character.
///
/// ```
/// use utf8scan::profile::{ProfileValidator, Rule};
///
/// let mut validator = ProfileValidator::new(Rule::MysqlUtf8mb3);
/// validator.push(b"k\xF0\x9F")?;
/// assert_eq!(validator.push(b"\x8C\xB2").unwrap_err().offset(), 1);
/// # Ok::<(), utf8scan::Finding>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProfileValidator {
    scanner: Scanner,
    status: Result<(), Finding>,
}

impl ProfileValidator {
    /// A validator at the start of a stream.
    ///
    /// ```
    /// # use utf8scan::profile::{Loose, ProfileValidator};
    /// assert!(ProfileValidator::new(Loose::Structural).push(b"\xC0\x80").is_ok());
    /// ```
    #[inline]
    pub fn new(profile: impl Into<Profile>) -> Self {
        Self { scanner: Scanner::new(profile), status: Ok(()) }
    }

    /// Uses `backend` instead of the fastest kernel.
    ///
    /// ```
    /// # use utf8scan::{Backend, profile::{ProfileValidator, Rule}};
    /// for backend in Backend::available() {
    ///     assert!(ProfileValidator::new(Rule::W3c).with_backend(backend).push(b"\x7F").is_err());
    /// }
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { scanner: self.scanner.with_backend(backend), ..self }
    }

    /// Checks the next fragment. A finding stays until [`reset`](Self::reset).
    ///
    /// ```
    /// # use utf8scan::profile::{ProfileValidator, Rule};
    /// assert!(ProfileValidator::new(Rule::Postgres).push(b"k\0v").is_err());
    /// ```
    #[inline]
    pub fn push(&mut self, fragment: &[u8]) -> Result<(), Finding> {
        self.status?;
        self.status = self.scanner.push(fragment, |piece| match piece {
            Piece::Valid(_) => Ok(()),
            Piece::Invalid(finding) => Err(finding),
        });
        self.status
    }

    /// Ends the stream, which fails if it stops inside a character.
    ///
    /// After a success the validator is at the start of a new stream.
    ///
    /// ```
    /// # use utf8scan::profile::{ProfileValidator, Rule};
    /// let mut validator = ProfileValidator::new(Rule::Xml);
    /// assert!(validator.push(b"caf\xC3").is_ok());
    /// assert!(validator.finish().is_err());
    /// ```
    #[inline]
    pub fn finish(&mut self) -> Result<(), Finding> {
        self.status?;
        self.status = self.scanner.finish();
        self.status
    }

    /// Forgets the stream and its finding, to start another.
    ///
    /// ```
    /// # use utf8scan::profile::{ProfileValidator, Rule};
    /// let mut validator = ProfileValidator::new(Rule::Postgres);
    /// assert!(validator.push(b"\0").is_err());
    /// validator.reset();
    /// assert!(validator.push(b"ok").is_ok());
    /// ```
    pub fn reset(&mut self) {
        self.scanner.reset();
        self.status = Ok(());
    }
}
