//! The likely cause of ill-formed bytes, where the bytes themselves show it.

use utf8scan::ErrorKind;
use utf8scan_detect::Encoding;
use utf8scan_scalar::is_continuation;

use crate::{
    cesu8,
    check::{
        finding::{Finding, Kind},
        guess::Guess,
    },
    escape::is_unprintable,
    report::push,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Bom(Encoding),
    Cesu8(char),
    JavaNul,
    OldForm(u32),
    CutAtLineEnd,
    Windows1252(char),
    /// A lone lead before a line end, which can be either.
    Windows1252OrCut(char),
}

impl Hint {
    pub fn of(finding: &Finding<'_>) -> Option<Self> {
        let Kind::IllFormed(kind) = finding.kind else { return None };
        let onward = &finding.onward[..finding.len + finding.after().len()];
        if let Some((encoding, _)) = Encoding::for_bom(onward) {
            // UTF-32's big-endian mark is UTF-16's after two NULs, which are well-formed.
            let is_utf32 = encoding == Encoding::UTF_16BE && finding.before == [0, 0];
            return Some(Self::Bom(if is_utf32 { Encoding::UTF_32BE } else { encoding }));
        }
        if let Some(form) = Self::of_form(onward) {
            return Some(form);
        }
        // In a text of another encoding, the rest would be coincidences.
        if finding.guess.is_some_and(|Guess { encoding, is_clear }| {
            encoding != Encoding::WINDOWS_1252 && (is_clear || !encoding.is_single_byte())
        }) {
            return None;
        }
        let ends_line = kind == ErrorKind::MissingContinuation
            && matches!(finding.after(), [b'\n' | b'\r', ..]);
        match (lone_windows_1252(finding), ends_line) {
            (Some(letter), true) => Some(Self::Windows1252OrCut(letter)),
            (Some(letter), false) => Some(Self::Windows1252(letter)),
            (None, true) => Some(Self::CutAtLineEnd),
            (None, false) => None,
        }
    }

    /// The forms that relatives of UTF-8 have.
    fn of_form(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0xC0, 0x80, ..] => Some(Self::JavaNul),
            [0xED, ..] => cesu8::decode_pair(bytes).map(Self::Cesu8),
            [lead @ 0xF8..=0xFD, ..] => {
                let rest = bytes.get(1..lead.leading_ones() as usize)?;
                rest.iter()
                    .copied()
                    .all(is_continuation)
                    .then_some(Self::OldForm(lead.leading_ones()))
            }
            _ => None,
        }
    }

    pub fn push_words(self, out: &mut Vec<u8>) {
        const CUT: &str = "a character cut at the end of the line";
        match self {
            Self::Bom(encoding) if encoding.is_utf16() => push(out, "a UTF-16 BOM"),
            Self::Bom(_) => push(out, "a UTF-32 BOM"),
            Self::Cesu8(character) => push(out, format_args!("a CESU-8 pair for \"{character}\"")),
            Self::JavaNul => push(out, "C0 80, Java's form of NUL"),
            Self::OldForm(len) => push(out, format_args!("an old {len}-byte form")),
            Self::CutAtLineEnd => push(out, CUT),
            Self::Windows1252(letter) => push_letter(out, letter),
            Self::Windows1252OrCut(letter) => {
                push_letter(out, letter);
                push(out, format_args!(", or {CUT}"));
            }
        }
    }

    pub fn names_windows_1252(self) -> bool {
        matches!(self, Self::Windows1252(_) | Self::Windows1252OrCut(_))
    }
}

/// The finding as a Windows-1252 character, if it is one byte among ASCII, or the first of two as
/// in "Größe".
fn lone_windows_1252(finding: &Finding<'_>) -> Option<char> {
    let is_lone = finding.len == 1
        && finding.before.last().is_none_or(u8::is_ascii)
        && !matches!(finding.after(), [0x80..=0xFF, 0x80..=0xFF, ..]);
    let characters = Encoding::WINDOWS_1252.single_byte_characters()?;
    let character = characters[usize::from(finding.onward[0])];
    (is_lone && !is_unprintable(character)).then_some(character)
}

/// Every finding of a Western text has this hint, and formatting it is slow.
fn push_letter(out: &mut Vec<u8>, letter: char) {
    out.extend_from_slice(b"Windows-1252 \"");
    out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
    out.push(b'"');
}
