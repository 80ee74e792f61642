//! The explanations that need no language. Their costs are on the scale of the readings.

use crate::interpretation::RULING;
use crate::model::{BIT, ascii_cost};
use crate::sample::Sample;

/// The prior cost of bytes that are not text, at 8 bits each.
const NOISE: i32 = 28 * BIT;
/// The prior cost of an encoding that is not considered. It is about the lead that a rewrite needs,
/// so a text that reads no better than random letters is not rewritten.
const UNLISTED: i32 = 18 * BIT;
/// The prior cost of UTF-8 that only mentions characters. Up to four times this is taken off again, the
/// more the ASCII around them is like a page.
const MENTIONS: i32 = 6 * BIT;
/// ASCII that is longer than this is more than a record.
const RECORD_LEN: usize = 96;

/// The input is not text.
pub(crate) fn noise_cost(sample: &Sample) -> i32 {
    NOISE + 8 * BIT * sample.covered() as i32 - sample.omitted_cost
}

/// The input is text in an encoding that is not considered: ASCII with random bytes in it.
pub(crate) fn unlisted_cost(sample: &Sample) -> i32 {
    let (mut cost, mut recent) = (UNLISTED, [b' '; 4]);
    for &byte in &sample.bytes {
        cost += match recent {
            _ if byte.is_ascii() => ascii_cost(byte),
            // Leaving ASCII has a price of its own.
            [.., 0..=0x7F] => 10 * BIT,
            [far, _, near, _] if [far, near] == [byte; 2] => RULING,
            _ => 7 * BIT,
        };
        recent = [recent[1], recent[2], recent[3], byte];
    }
    cost
}

/// The input is ASCII prose or code in UTF-8 that mentions other characters, as "©" or "ñ", rather
/// than spelling words with them. `head` is its start.
pub(crate) fn mentions_cost(sample: &str, head: &[u8]) -> i32 {
    let (mut cost, mut previous) = (MENTIONS - page_likeness(head), ' ');
    for character in sample.chars() {
        let is_familiar = matches!(character, '\0'..='ÿ' | 'Α'..='Ρ' | 'Σ'..='Ω' | 'α'..='ω');
        cost += match (is_familiar, previous.is_ascii()) {
            _ if character.is_ascii() => ascii_cost(character as u8),
            (true, true) => 9 * BIT,
            (true, false) => 14 * BIT,
            (false, true) => 17 * BIT,
            (false, false) => 22 * BIT,
        };
        previous = character;
    }
    cost
}

/// The evidence of words with spaces between them, and of length. A legacy file like that would
/// hardly have only a few other bytes, and those well-formed by accident.
fn page_likeness(head: &[u8]) -> i32 {
    let start = &head[..head.len().min(2 * RECORD_LEN)];
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let is_gap = |w: &&[u8]| w[1] == b' ' && is_word(w[0]) && is_word(w[2]) && (w[0] & w[2]) < 0x80;
    let gaps = start.windows(3).filter(is_gap).count();
    let of_start = BIT * (2 * gaps + start.len().saturating_sub(RECORD_LEN) / 8) as i32;
    let of_length = BIT * ((head.len() - start.len()) / RECORD_LEN) as i32;
    of_start.min(2 * MENTIONS) + of_length.min(2 * MENTIONS)
}
