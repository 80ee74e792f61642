//! What a command must write, worked out without utf8scan.

use crate::legacy::Legacy;
use encoding_rs::{Encoding, UTF_16LE};

#[derive(Clone, Copy)]
pub enum Expected {
    /// The input, without a byte order mark.
    Same,
    Decoded(Legacy),
    Utf16,
    /// U+FFFD for each ill-formed sequence.
    Lossy,
    /// The same, but for surrogate pairs and `C0 80`.
    Cesu8,
    /// The lines that are UTF-8.
    GoodLines,
}

/// What a command prints a line for.
#[derive(Clone, Copy)]
pub enum Counted {
    /// Each file that is not UTF-8.
    Files,
    /// Each line that is not.
    Lines,
    /// Each ill-formed sequence.
    Errors,
}

impl Counted {
    pub fn in_file(self, bytes: &[u8]) -> usize {
        match self {
            Self::Files => str::from_utf8(bytes).is_err().into(),
            Self::Lines => lines(bytes).filter(Result::is_err).count(),
            Self::Errors => bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count(),
        }
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<&str, std::str::Utf8Error>> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(str::from_utf8)
}

impl Expected {
    pub fn checksum(self, input: &[u8]) -> u32 {
        let text = match self {
            Self::Same => encoding_rs::UTF_8.decode(input).0,
            Self::Decoded(legacy) => {
                let encoding = Encoding::for_label(legacy.label().as_bytes());
                encoding.expect("a WHATWG label").decode(input).0
            }
            Self::Utf16 => UTF_16LE.decode(input).0,
            Self::Lossy => String::from_utf8_lossy(input),
            Self::Cesu8 => from_cesu8(input).into(),
            Self::GoodLines => lines(input).flatten().collect(),
        };
        crc32fast::hash(text.as_bytes())
    }
}

fn from_cesu8(mut rest: &[u8]) -> String {
    let unit = |high: u8, low: u8| 0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F);
    let mut text = String::new();
    while let Some(chunk) = rest.utf8_chunks().next() {
        text += chunk.valid();
        rest = &rest[chunk.valid().len()..];
        let (meaning, len) = match *rest {
            [0xC0, 0x80, ..] => ("\0".into(), 2),
            [
                0xED,
                a @ 0xA0..=0xAF,
                b @ 0x80..=0xBF,
                0xED,
                c @ 0xB0..=0xBF,
                d @ 0x80..=0xBF,
                ..,
            ] => (String::from_utf16_lossy(&[unit(a, b), unit(c, d)]).into(), 6),
            _ => (String::from_utf8_lossy(chunk.invalid()), chunk.invalid().len()),
        };
        text += &meaning;
        rest = &rest[len..];
    }
    text
}
