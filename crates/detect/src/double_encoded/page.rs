//! Turns characters back into the bytes of a code page, and reads those as UTF-8.

use std::sync::LazyLock;

use crate::Encoding;

/// The most bytes that a character becomes: three for each of its four.
pub(super) const MAX_LEN: usize = 12;
/// Nearly all characters of the code pages come before this one.
const NEAR: char = '─';

pub(super) struct Page {
    pub(super) encoding: Encoding,
    /// The byte of each character before [`NEAR`], or 0 if that is ASCII or there is none.
    near: Vec<u8>,
    far: Vec<(char, u8)>,
}

/// The code pages, commonest first.
pub(super) fn pages() -> &'static [Page; 3] {
    static PAGES: LazyLock<[Page; 3]> = LazyLock::new(|| {
        [Encoding::WINDOWS_1252, Encoding::WINDOWS_1251, Encoding::named("macintosh")]
            .map(Page::new)
    });
    &PAGES
}

impl Page {
    fn new(encoding: Encoding) -> Self {
        let mut page = Self { encoding, near: vec![0; NEAR as usize], far: Vec::new() };
        let characters = encoding.single_byte_characters().expect("it is a code page");
        for byte in 0x80..=0xFF {
            match characters[usize::from(byte)] {
                character @ ..NEAR => page.near[character as usize] = byte,
                character => page.far.push((character, byte)),
            }
            // Latin-1 differs only in having controls for Windows' punctuation.
            if encoding == Encoding::WINDOWS_1252 {
                page.near[usize::from(byte)] = byte;
            }
        }
        page
    }

    /// The byte beyond ASCII that the first character of `text` stands for, and its length there.
    fn first_byte(&self, text: &[u8]) -> Option<(u8, usize)> {
        let (character, len) = first_character(text)?;
        let far = || self.far.iter().find(|far| far.0 == character).map(|far| far.1);
        let byte = self.near.get(character as usize).copied().or_else(far)?;
        (byte != 0).then_some((byte, len))
    }

    /// Whether the first character of `text` stands for a continuation byte.
    pub(super) fn continues(&self, text: &[u8]) -> bool {
        self.first_byte(text).is_some_and(|(byte, _)| byte < 0xC0)
    }

    /// The character whose UTF-8, read in this page, `text` starts with; and its length there.
    pub(super) fn restore(&self, text: &[u8]) -> Option<(char, usize)> {
        let (lead, mut len) =
            self.first_byte(text).filter(|(lead, _)| matches!(lead, 0xC2..=0xF4))?;
        let mut bytes = [lead; 4];
        let bytes = &mut bytes[..lead.leading_ones() as usize];
        for place in &mut bytes[1..] {
            let (byte, more) = self.first_byte(&text[len..]).filter(|&(byte, _)| byte < 0xC0)?;
            (*place, len) = (byte, len + more);
        }
        Some((first_character(bytes)?.0, len))
    }
}

/// The character that `text` starts with, if that is well-formed, and its length.
pub(super) fn first_character(text: &[u8]) -> Option<(char, usize)> {
    let len = text.first()?.leading_ones().max(1) as usize;
    Some((str::from_utf8(text.get(..len)?).ok()?.chars().next()?, len))
}
