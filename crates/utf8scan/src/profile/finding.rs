//! What a profile does not accept, and where.

use core::fmt;

use utf8scan_scalar::Sequence;

use super::rule::Rule;
use crate::{Error, ErrorKind};

/// An ill-formed sequence, or a character that a [`Profile`](crate::Profile) refuses.
///
/// ```
/// let profile: utf8scan::Profile = "postgres".parse()?;
/// assert_eq!(
///     profile.check(b"k\0v").unwrap_err().to_string(),
///     "U+0000 at byte 1 is refused by postgres: PostgreSQL text cannot hold NUL",
/// );
/// # Ok::<(), utf8scan::profile::ParseProfileError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    offset: u64,
    bytes: Sequence,
    cause: Cause,
}

/// Why there is a [`Finding`].
///
/// ```
/// use utf8scan::{Cause, profile::{Rule, Strict}};
///
/// let finding = Strict::new(&[Rule::Xml]).from_utf8(b"\x1B[0m").unwrap_err();
/// assert_eq!(finding.cause(), Cause::Refused { character: '\x1B', rule: Rule::Xml });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The bytes are no character.
    IllFormed(ErrorKind),
    /// The bytes are a character that the destination does not take.
    Refused {
        /// The character.
        character: char,
        /// The rule that refuses it. Of several, the first in the order of [`Rule`].
        rule: Rule,
    },
}

impl Finding {
    #[inline]
    pub(crate) fn new(offset: u64, bytes: Sequence, cause: Cause) -> Self {
        Self { offset, bytes, cause }
    }

    /// The finding for the `len` bytes at `offset` in `input`.
    #[inline]
    pub(crate) fn within(input: &[u8], offset: usize, len: usize, cause: Cause) -> Self {
        Self::new(offset as u64, Sequence::new(input, offset, len), cause)
    }

    /// The finding for an `error` in `input`.
    #[inline]
    pub(crate) fn ill_formed(input: &[u8], error: Error) -> Self {
        Self::within(input, error.valid_up_to(), error.byte_len(), Cause::IllFormed(error.kind()))
    }

    /// Where the bytes start, from the start of the input.
    ///
    /// ```
    /// assert_eq!(utf8scan::Profile::default().check(b"ab\xFF").unwrap_err().offset(), 2);
    /// ```
    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes: one maximal ill-formed subpart, or one character.
    ///
    /// ```
    /// assert_eq!(utf8scan::Profile::default().check(b"ab\xFF").unwrap_err().bytes(), b"\xFF");
    /// ```
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What is wrong with them.
    ///
    /// ```
    /// # use utf8scan::{Cause, ErrorKind, Profile};
    /// let finding = Profile::default().check(b"\xFF").unwrap_err();
    /// assert_eq!(finding.cause(), Cause::IllFormed(ErrorKind::InvalidByte));
    /// ```
    #[inline]
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offset = self.offset;
        match self.cause {
            Cause::IllFormed(kind) => write!(f, "invalid UTF-8 at byte {offset}: {kind}"),
            Cause::Refused { character, rule } => {
                let (code, name) = (u32::from(character), rule.name());
                write!(f, "U+{code:04X} at byte {offset} is refused by {name}: {rule}")
            }
        }
    }
}

impl core::error::Error for Finding {}
