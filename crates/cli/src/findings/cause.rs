//! The likely cause of a finding, in words.

use std::fmt;

use utf8scan_engine::check::Cause;

use crate::report::push;

const CUT: &str = "a character cut at the end of the line";

/// Appends `cause`, with `quote` around any character, which is printable and not ASCII.
#[inline]
pub fn push_cause(out: &mut Vec<u8>, cause: Cause, quote: &str) {
    // Every finding of a Western text has one, and formatting is slow.
    let mut push_quoted = |label: &str, character: char| {
        for part in [label, quote, character.encode_utf8(&mut [0; 4]), quote] {
            out.extend_from_slice(part.as_bytes());
        }
    };
    match cause {
        Cause::Bom(encoding) if encoding.is_utf16() => push(out, "a UTF-16 BOM"),
        Cause::Bom(_) => push(out, "a UTF-32 BOM"),
        Cause::Cesu8(character) => push_quoted("a CESU-8 pair for ", character),
        Cause::JavaNul => push(out, "C0 80, Java's form of NUL"),
        Cause::OldForm(len) => push(out, format_args!("an old {len}-byte form")),
        Cause::CutAtLineEnd => push(out, CUT),
        Cause::Windows1252(letter) => push_quoted("Windows-1252 ", letter),
        Cause::Windows1252OrCut(letter) => {
            push_quoted("Windows-1252 ", letter);
            push(out, format_args!(", or {CUT}"));
        }
    }
}

/// A binary format, as in "a Parquet file, not text".
pub struct NotText(pub &'static str);

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starts = |start: &&str| self.0.starts_with(start);
        let article = match self.0 {
            name if name.ends_with(" audio") || name.ends_with(" media") => "",
            _ if ["A", "E", "O", "i", "HDF", "LLVM", "SQL"].iter().any(starts) => "an ",
            _ => "a ",
        };
        write!(f, "{article}{}, not text", self.0)
    }
}
