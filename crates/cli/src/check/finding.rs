//! Something that is wrong with a text, and where.

use utf8scan::{Cause, ErrorKind, profile::Rule};
use utf8scan_detect::Encoding;

use super::guess::Guess;

/// How many bytes on either side of a finding go into its hint and its excerpt.
pub const CONTEXT: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    IllFormed(ErrorKind),
    Profile(char, Rule),
    Bom,
    /// ASCII-range text in UTF-16 or UTF-32, which is well-formed UTF-8 by accident.
    Wide(Encoding),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::IllFormed(kind) => kind.name(),
            Self::Profile(..) => "profile",
            Self::Bom => "bom",
            Self::Wide(encoding) if encoding.is_utf16() => "utf-16",
            Self::Wide(_) => "utf-32",
        }
    }
}

impl From<Cause> for Kind {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::IllFormed(kind) => Self::IllFormed(kind),
            Cause::Refused { character, rule } => Self::Profile(character, rule),
        }
    }
}

pub struct Finding<'a> {
    pub kind: Kind,
    pub offset: u64,
    pub line: u64,
    pub column: u64,
    /// The last bytes before it on its line, up to [`CONTEXT`].
    pub before: &'a [u8],
    /// Its own bytes, and at least the rest of its line or [`CONTEXT`] more.
    pub onward: &'a [u8],
    /// How many bytes are its own.
    pub len: usize,
    /// What the text was taken for at its first finding, if not for damaged UTF-8.
    pub guess: Option<Guess>,
    pub is_first: bool,
}

impl<'a> Finding<'a> {
    pub fn bytes(&self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// The next bytes on its line, up to [`CONTEXT`] and with the LF.
    pub fn after(&self) -> &'a [u8] {
        let after = &self.onward[self.len..self.onward.len().min(self.len + CONTEXT)];
        memchr::memchr(b'\n', after).map_or(after, |end| &after[..=end])
    }

    /// The guess, which is told only with a text's first finding.
    pub fn new_guess(&self) -> Option<Guess> {
        self.guess.filter(|_| self.is_first)
    }

    /// Whether the line starts before [`before`](Self::before) does.
    pub fn line_starts_earlier(&self) -> bool {
        self.column - 1 > self.before.len() as u64
    }
}
