//! What comes of a fix.

use std::{fmt, io};

use utf8scan_detect::Label;

use super::refusal::Refusal;

/// What became of a file that was to be replaced.
#[derive(Debug)]
pub enum Outcome {
    /// It has been replaced.
    Fixed(Fixed),
    /// It needs a fix, and is as it was.
    Refused(Refusal),
}

/// What a fix did to one text.
#[derive(Clone, Debug, Default)]
pub struct Fixed {
    /// How many bytes it read, after decompression.
    pub size: u64,
    /// The encoding that the text was converted from.
    pub from: Option<Label>,
    /// The first label in the text that now says UTF-8, as it was.
    pub relabelled: Option<String>,
    /// How many bytes were read as CESU-8.
    pub cesu8: u64,
    /// How many bytes beyond ASCII were read in the fallback encoding.
    pub fallback: u64,
    /// How many bytes were lost to U+FFFD.
    pub replaced: u64,
    /// How many byte order marks of UTF-8 were removed.
    pub boms: u64,
    /// Why a copy may not be the true text. In place, this would have been a refusal.
    pub warning: Option<Refusal>,
}

impl Fixed {
    /// Whether the output differs from the input.
    pub fn is_change(&self) -> bool {
        self.from.is_some()
            || self.relabelled.is_some()
            || self.cesu8 + self.fallback + self.replaced + self.boms > 0
    }
}

/// Why a text was not fixed.
#[derive(Debug)]
pub enum Error {
    /// The input could not be read.
    Read(io::Error),
    /// The output could not be written.
    Write(io::Error),
    /// The input is not text, but this: "tar archive", "PNG image".
    NotText(&'static str),
    /// Going on might lose or garble text.
    Refused(Refusal),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(error) => error.fmt(f),
            Self::Write(error) => write!(f, "not written: {error}"),
            Self::NotText(what) => write!(f, "{what}: only plain text is rewritten"),
            Self::Refused(refusal) => refusal.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
