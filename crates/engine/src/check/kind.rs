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
    /// The whole input is of this binary format, such as "Parquet file".
    Binary(&'static str),
    /// A reader of JSON does not take this.
    Json(JsonFault),
    /// This character's UTF-8 was read in this encoding, and encoded again.
    DoubleEncoded(char, Encoding),
    /// U+FFFD, which stands where an earlier reader dropped bytes.
    Replacement,
    /// This control from U+0080 to U+009F, mostly a byte of Windows-1252 that was read as Latin-1.
    C1Control(char),
    /// A quote that never closes, so that its record runs to the end. Only a split reports it.
    UnclosedQuote,
}

/// What a reader of JSON does not take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonFault {
    /// A byte order mark at the start of a line.
    LeadingBom,
    /// An escape from `\uD800` to `\uDFFF` without its partner.
    UnpairedSurrogate,
    /// `\u0000`, which PostgreSQL's `jsonb` cannot hold.
    NulEscape,
}

/// Bytes that break a rule.
#[derive(Clone, Copy)]
pub struct Fault {
    pub kind: Kind,
    pub offset: u64,
    pub len: usize,
}

impl Kind {
    /// Its name, such as `missing-continuation`.
    pub fn name(self) -> &'static str {
        match self {
            Self::IllFormed(kind) => kind.name(),
            Self::Profile(..) | Self::Json(_) => "profile",
            Self::Bom => "bom",
            Self::Wide(encoding) if encoding.is_utf16() => "utf-16",
            Self::Wide(_) => "utf-32",
            Self::Binary(_) => "binary",
            Self::DoubleEncoded(..) => "double-encoded",
            Self::Replacement => "replacement",
            Self::C1Control(_) => "c1-control",
            Self::UnclosedQuote => "unclosed-quote",
        }
    }

    /// Whether a first fault of this kind can come from another encoding.
    pub(super) fn calls_for_guess(self) -> bool {
        matches!(self, Self::IllFormed(_) | Self::Profile('\0', _))
    }

    /// The profile that refuses it, if its name is `profile`.
    pub fn profile(self) -> Option<&'static str> {
        match self {
            Self::Profile(_, rule) => Some(rule.name()),
            Self::Json(JsonFault::NulEscape) => Some("jsonb"),
            Self::Json(_) => Some("json"),
            _ => None,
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
