//! Why an input could not be read to its end.

use std::sync::Arc;
use std::{fmt, io};

/// Why an archive or one of its members could not be read to its end.
#[derive(Clone, Debug)]
pub struct Error {
    /// What the message is about, such as "gzip stream".
    subject: &'static str,
    kind: ErrorKind,
    level: usize,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data stops before the format says that it should.
    EndsEarly,
    /// A tar stops between two members, and no checksum shows whether it was cut there.
    NoEndMarker,
    /// The data breaks a rule of its format. The text says which.
    Corrupt(&'static str),
    /// The data does not match its checksum.
    Checksum,
    /// Something other than zero padding follows the end.
    TrailingBytes,
    /// The member needs a password.
    Encrypted,
    /// The format is known, but there is no reader for it.
    UnsupportedFormat,
    /// The data uses the named feature of its format, for which there is no reader.
    UnsupportedFeature(&'static str),
    /// One stream was asked for, but the input holds separate files.
    Container,
    /// The input is past a limit, which has the given value.
    Limit(Limit, u64),
    /// Reading the input failed.
    Io(Arc<io::Error>),
}

/// A limit that can refuse an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::depth`](crate::Limits::depth).
    Depth,
    /// [`Limits::tar_header`](crate::Limits::tar_header).
    TarHeader,
    /// [`Limits::expansion`](crate::Limits::expansion).
    Expansion,
}

impl ErrorKind {
    /// A decompressor has rejected its input.
    pub(crate) const UNDECODABLE: Self = Self::Corrupt("its data cannot be decompressed");

    /// For the decompressors that do not tell the two apart.
    pub(crate) const DATA_OR_CHECKSUM: Self = Self::Corrupt("its data or its checksum is wrong");

    pub(crate) fn out_of_memory() -> Self {
        Self::Io(Arc::new(io::ErrorKind::OutOfMemory.into()))
    }

    pub(crate) fn of(self, subject: &'static str) -> Error {
        Error { subject, kind: self, level: 0 }
    }
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// How many of the [`names`](crate::Member::names) that come with this failure lead to the
    /// archive that failed. No checksum vouches for the members that were shown from inside it.
    pub fn level(&self) -> usize {
        self.level
    }

    pub(crate) fn at_level(self, level: usize) -> Self {
        Self { level, ..self }
    }

    /// The limit that refused the input, if one did.
    pub fn limit(&self) -> Option<Limit> {
        match self.kind {
            ErrorKind::Limit(limit, _) => Some(limit),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject;
        match &self.kind {
            ErrorKind::EndsEarly => write!(f, "the {subject} ends early"),
            ErrorKind::NoEndMarker => write!(
                f,
                "the {subject} ends early, without its end marker: it may be cut, or written so"
            ),
            ErrorKind::Corrupt(why) => write!(f, "the {subject} is corrupt: {why}"),
            ErrorKind::Checksum => write!(f, "the {subject} has a wrong checksum"),
            ErrorKind::TrailingBytes => write!(f, "the {subject} has trailing bytes after its end"),
            ErrorKind::Encrypted => write!(f, "the {subject} is encrypted"),
            ErrorKind::UnsupportedFormat => {
                write!(f, "the {subject} cannot be opened: that format is not supported")
            }
            ErrorKind::UnsupportedFeature(what) => {
                write!(f, "the {subject} uses {what}, which is not supported")
            }
            ErrorKind::Container => write!(f, "the {subject} holds separate files, not one stream"),
            ErrorKind::Limit(Limit::Depth, max) => {
                write!(f, "the {subject} is nested past the depth limit of {max}")
            }
            ErrorKind::Limit(Limit::TarHeader, max) => {
                write!(f, "the {subject} has a name or PAX record past the limit of {max} bytes")
            }
            ErrorKind::Limit(Limit::Expansion, max) => {
                write!(f, "the {subject} is past the expansion limit of {max} times the input")
            }
            ErrorKind::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

// An error crosses the `Read` interface of every layer above its own, and comes out unchanged.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        io::Error::new(io::ErrorKind::InvalidData, error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| ErrorKind::Io(Arc::new(other)).of("input"))
    }
}
