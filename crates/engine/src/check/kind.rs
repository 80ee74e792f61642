//! The kinds of finding.

use utf8scan::{ErrorKind, profile::Rule};
use utf8scan_detect::Encoding;

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The bytes are no character.
    IllFormed(ErrorKind),
    /// The destination does not take this character.
    Profile(char, Rule),
    /// A byte order mark, where those are forbidden.
    Bom,
    /// ASCII-range text in UTF-16 or UTF-32, which is well-formed UTF-8 by accident.
    Wide(Encoding),
}

impl Kind {
    /// Its name, such as `missing-continuation`.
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

impl From<utf8scan::Cause> for Kind {
    fn from(cause: utf8scan::Cause) -> Self {
        match cause {
            utf8scan::Cause::IllFormed(kind) => Self::IllFormed(kind),
            utf8scan::Cause::Refused { character, rule } => Self::Profile(character, rule),
        }
    }
}
