//! Looks for words of UTF-8 in a legacy file, which converting the file would garble.
//!
//! Decoding does not find them: most UTF-8 is well-formed GBK too, and all of it Windows-1252. Nor
//! does validating, since a large legacy file has many words that are UTF-8 by accident. So each
//! word that is well-formed UTF-8 is judged as language, with the rest of its line.

use crate::doubt::random_cost;
use crate::field::{self, Entrant};
use crate::model::BIT;
use crate::reading::{NO_RIVAL, Reading};

/// The most bytes that are judged together.
const STRETCH: usize = 64;
/// How much better than a single-byte encoding UTF-8 must read. One "Ã©" is enough.
const SINGLE_BYTE_MARGIN: i32 = 16 * BIT;
/// Multi-byte encodings have far more accidents, so it takes a few different characters.
const MULTI_BYTE_MARGIN: i32 = 28 * BIT;
const MULTI_BYTE_CHARACTERS: usize = 3;

pub(crate) struct Lookout {
    legacy: Entrant,
    /// Input that has not been searched, for want of what follows it.
    pending: Vec<u8>,
    has_seen_utf8: bool,
}

impl Lookout {
    /// Starts on `sample`, which stands for the input so far.
    pub(crate) fn new(legacy: &Entrant, sample: &[u8]) -> Self {
        // A word is found by the ASCII before it, so the first needs some too.
        let pending = [b"\n", sample].concat();
        Self { legacy: Entrant { prior: 0, ..*legacy }, pending, has_seen_utf8: false }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        if !self.has_seen_utf8 {
            self.pending.extend_from_slice(bytes);
            match self.search(&self.pending, self.pending.len().saturating_sub(STRETCH)) {
                Some(searched) => drop(self.pending.drain(..searched)),
                None => self.has_seen_utf8 = true,
            }
        }
    }

    /// Ends the input, and says whether it has UTF-8 in it.
    pub(crate) fn found_utf8(self) -> bool {
        self.has_seen_utf8 || self.search(&self.pending, self.pending.len()).is_none()
    }

    /// Judges the stretches that start before `end`. Unless one is UTF-8, returns where to go on.
    fn search(&self, bytes: &[u8], end: usize) -> Option<usize> {
        let mut at = 0;
        while let Some(start) = next_word(bytes, at).filter(|&start| start < end) {
            let stretch = well_formed_words(&bytes[start..]);
            if self.is_utf8(stretch) {
                return None;
            }
            at = start + stretch.len().saturating_sub(1).max(1);
        }
        Some(at.max(end))
    }

    fn is_utf8(&self, stretch: &str) -> bool {
        let bytes = stretch.as_bytes();
        let (margin, most) = if self.legacy.encoding.is_single_byte() {
            (SINGLE_BYTE_MARGIN, NO_RIVAL)
        } else if distinct_characters(stretch) >= MULTI_BYTE_CHARACTERS {
            // Rare characters are no sign of UTF-8, so they count as no worse than random bytes.
            (MULTI_BYTE_MARGIN, random_cost(bytes))
        } else {
            return false;
        };
        let utf8 = Reading::of_utf8(&field::UTF_8, bytes, None, NO_RIVAL);
        let legacy = Reading::of_bytes(&self.legacy, bytes, false, NO_RIVAL, 0);
        utf8.zip(legacy).is_some_and(|(utf8, legacy)| utf8.cost + margin <= legacy.cost.min(most))
    }
}

/// The first ASCII byte from `from` on that has the first two bytes of a UTF-8 character after it.
fn next_word(bytes: &[u8], mut from: usize) -> Option<usize> {
    const BLOCK: usize = u32::BITS as usize;
    let is_start = |ascii: u8, lead: u8, next: u8| {
        ascii.is_ascii() & matches!(lead, 0xC2..=0xF4) & matches!(next, 0x80..=0xBF)
    };
    // Without a branch for each byte, a block takes a fraction of the time.
    while let Some(block) = bytes[from..].first_chunk::<{ BLOCK + 2 }>() {
        let starts = || (0..BLOCK).map(|i| is_start(block[i], block[i + 1], block[i + 2]));
        if starts().fold(false, |any, is_start| any | is_start) {
            let bits = starts().fold(0, |bits, is_start| bits << 1 | u32::from(is_start));
            return Some(from + bits.leading_zeros() as usize);
        }
        from += BLOCK;
    }
    Some(from + bytes[from..].windows(3).position(|w| is_start(w[0], w[1], w[2]))?)
}

/// The start of `bytes`, up to the end of its line or the first word that is not UTF-8.
fn well_formed_words(bytes: &[u8]) -> &str {
    let window = &bytes[..bytes.len().min(STRETCH)];
    let text = utf8scan::utf8_chunks(window).next().map_or("", |chunk| chunk.valid());
    match text.bytes().skip(1).position(|byte| byte == b'\n') {
        Some(last) => &text[..last + 2],
        // Nothing is ill-formed, but for a character that the window may have cut.
        None if text.len() == window.len() || text.len() + 3 >= STRETCH => text,
        None => text.trim_end_matches(|character: char| !character.is_ascii()),
    }
}

/// How many different characters beyond ASCII there are.
fn distinct_characters(text: &str) -> usize {
    text.char_indices().filter(|&(at, c)| !c.is_ascii() && !text[..at].contains(c)).count()
}
