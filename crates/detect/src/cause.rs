//! The likely cause of ill-formed bytes, where the bytes themselves show it.

use utf8scan::ErrorKind;
use utf8scan_scalar::is_continuation;

use crate::{Encoding, Guess, cesu8};

/// How ill-formed bytes likely came about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LikelyCause {
    /// They are the byte order mark of this encoding.
    Bom(Encoding),
    /// They start the CESU-8 pair for this character.
    Cesu8(char),
    /// They start `C0 80`, Java's form of NUL.
    JavaNul,
    /// They start an old form of this many bytes.
    OldForm(u32),
    /// A character was cut at the end of the line.
    CutAtLineEnd,
    /// They are this character in Windows-1252.
    Windows1252(char),
    /// A lone lead before a line end, which can be either of the last two.
    Windows1252OrCut(char),
}

impl LikelyCause {
    /// For an error of `len` bytes, with what is `before` it on its line and from it `onward`, in a
    /// text that was taken for `guess`.
    #[inline(always)]
    pub fn of(
        kind: ErrorKind,
        before: &[u8],
        onward: &[u8],
        len: usize,
        guess: Option<Guess>,
    ) -> Option<Self> {
        if onward[0] >= 0xFE
            && let Some((encoding, _)) = Encoding::for_bom(onward)
        {
            // UTF-32's big-endian mark is UTF-16's after two NULs, which are well-formed.
            let is_utf32 = encoding == Encoding::UTF_16BE && before == [0, 0];
            return Some(Self::Bom(if is_utf32 { Encoding::UTF_32BE } else { encoding }));
        }
        // In a text of another encoding, the rest would be coincidences.
        let other = guess.filter(|guess| guess.encoding != Encoding::WINDOWS_1252);
        if other.is_some_and(|other| other.is_clear) {
            return None;
        }
        if let Some(form) = Self::of_form(onward) {
            return Some(form);
        }
        if other.is_some_and(|other| !other.encoding.is_single_byte()) {
            return None;
        }
        let ends_line =
            kind == ErrorKind::MissingContinuation && matches!(onward[len..], [b'\n' | b'\r', ..]);
        match (lone_windows_1252(before, onward.split_at(len)), ends_line) {
            (Some(letter), true) => Some(Self::Windows1252OrCut(letter)),
            (Some(letter), false) => Some(Self::Windows1252(letter)),
            (None, true) => Some(Self::CutAtLineEnd),
            (None, false) => None,
        }
    }

    /// Whether it says that the text is UTF-8 or a relative, which leaves no room for a guess.
    #[inline]
    pub fn is_utf8_damage(self) -> bool {
        matches!(self, Self::Cesu8(_) | Self::JavaNul | Self::OldForm(_) | Self::CutAtLineEnd)
    }

    /// The forms that relatives of UTF-8 have.
    #[inline]
    fn of_form(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0xC0, 0x80, ..] => Some(Self::JavaNul),
            [0xED, ..] => cesu8::decode_pair(bytes).map(Self::Cesu8),
            [lead @ 0xF8..=0xFD, ..] => {
                let (len, rest) =
                    (lead.leading_ones(), bytes.get(1..lead.leading_ones() as usize)?);
                rest.iter().all(|&byte| is_continuation(byte)).then_some(Self::OldForm(len))
            }
            _ => None,
        }
    }
}

/// The finding as a Windows-1252 character, if it is one byte among ASCII, or the first of two as
/// in "Größe".
#[inline]
fn lone_windows_1252(before: &[u8], (bytes, after): (&[u8], &[u8])) -> Option<char> {
    let &[byte] = bytes else { return None };
    let is_lone =
        before.last().is_none_or(u8::is_ascii) && !matches!(after, [0x80..=0xFF, 0x80..=0xFF, ..]);
    let character = Encoding::WINDOWS_1252.single_byte_characters()?[usize::from(byte)];
    (is_lone && !character.is_control()).then_some(character)
}
