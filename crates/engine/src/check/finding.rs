//! Something that is wrong with a text, and where.

use super::{cause::Cause, excerpt::Excerpt, guess::Guess, kind::Kind};

/// Something that is wrong with a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub kind: Kind,
    /// Where it starts, in decompressed bytes from 0.
    pub offset: u64,
    /// Its line, from 1. Lines end at LF.
    pub line: u64,
    /// Its place in that line, in bytes from 1.
    pub column: u64,
    /// The number of its record, from 1 with the header, where records are CSV.
    pub record: Option<u64>,
    /// The offset at which its record starts.
    pub record_start: u64,
    /// Its bytes, and those around it.
    pub excerpt: Excerpt,
    /// How it likely came about, where the bytes show that.
    pub cause: Option<Cause>,
    /// What the text is instead of UTF-8. Only the first finding of a text or record says, and not
    /// beside a better cause.
    pub guess: Option<Guess>,
}
