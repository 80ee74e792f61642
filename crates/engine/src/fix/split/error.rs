//! Why a text was not split.

use std::{fmt, io};

use crate::check::Kind;

/// Why a text was not split.
#[derive(Debug)]
pub enum Error {
    /// It could not be read.
    Read(io::Error),
    /// This output could not be written.
    Write(Side, io::Error),
    /// It has no records, being [binary](Kind::Binary) or [wide](Kind::Wide).
    Refused(Kind),
    /// The sink ended the run.
    Stopped,
}

/// One of the two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// For the records without a finding.
    Good,
    /// For the others.
    Bad,
}

impl Side {
    pub(super) fn failed(self, error: io::Error) -> Error {
        Error::Write(self, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(error) => error.fmt(f),
            Self::Write(_, error) => write!(f, "not written: {error}"),
            Self::Refused(Kind::Wide(encoding)) => {
                write!(f, "this is {encoding}, whose lines cannot be split; convert it first")
            }
            Self::Refused(_) => f.write_str("only text can be split"),
            Self::Stopped => f.write_str("the run was ended early"),
        }
    }
}

impl std::error::Error for Error {}
