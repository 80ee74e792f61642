//! Western lines that have too little beyond ASCII for the model to be clear about.
//!
//! One character is seldom enough to outweigh the rest of a text: `©` in UTF-8 is 漏 in GBK, and
//! `’s` in Windows-1252 is 痴 in Shift_JIS. So these go by their shape, and raise only a doubt.

use std::cell::LazyCell;

use encoding_rs::Encoding as Whatwg;
use memchr::{memchr, memchr2_iter, memchr3_iter, memrchr};

use super::place::{Disagreement, line_around};
use crate::Encoding;
use crate::lines::Contender;

/// The most odd characters of a block that are judged, and the bytes on either side of each.
const MOST_JUDGED: usize = 8;
const REACH: usize = 32;

/// The first line of `block`, which is taken for a multi-byte encoding, that may be Western.
pub(super) fn line_among_ideographs(own: &Contender, block: &[u8]) -> Option<Disagreement> {
    let mut at = 0;
    loop {
        let first = at + Whatwg::ascii_valid_up_to(&block[at..]);
        let end = memchr(b'\n', &block[first..]).map_or(block.len(), |end| first + end + 1);
        // Nearly every line leaves here.
        if let [_, 0..=0x7F, ..] | [0xC2 | 0xC3 | 0xE0..=0xF4, 0x80..=0xBF, ..] = block[first..] {
            let line = memrchr(b'\n', &block[at..first]).map_or(at, |end| at + end + 1)..end;
            let better = match &block[line.clone()] {
                bytes if is_utf8(bytes, own) => Some(Encoding::UTF_8),
                bytes => is_windows_1252(bytes, own.encoding).then_some(Encoding::WINDOWS_1252),
            };
            if let Some(better) = better {
                return Some(Disagreement { line, better, is_clear: false });
            }
        }
        at = Some(end).filter(|&end| end < block.len())?;
    }
}

/// Whether `line` is well-formed, and has ASCII words with signs, accents or likelier ideographs.
fn is_utf8(line: &[u8], own: &Contender) -> bool {
    let Ok(text) = str::from_utf8(line) else { return false };
    let is_letter = |at: usize| line.get(at).is_some_and(u8::is_ascii_alphabetic);
    let is_likelier = LazyCell::new(|| {
        Contender::of(Encoding::UTF_8).cost(text.chars()) < own.cost_of_bytes(line)
    });
    let fits = |(at, character)| match character {
        '\u{A0}'..='¿' | '×' | '÷' | 'à' | 'è' | 'é' | '\u{2000}'..='\u{2BFF}' => true,
        // Everyday words are these by accident: 每 is ÿ, 位 is λ, and 目录 is Ŀ¼.
        'À'..='ÿ' => is_letter(usize::wrapping_sub(at, 1)) || is_letter(at + 2),
        '\0'..='\u{7FF}' => false,
        _ => *is_likelier,
    };
    line.iter().any(u8::is_ascii_alphanumeric)
        && !text.contains(|character| matches!(character, '\u{100}'..='\u{7FF}'))
        && text.char_indices().any(fits)
}

/// Whether each byte of `line` beyond ASCII stands alone, and one where Western text would have it.
/// The others may be quotes and letters.
fn is_windows_1252(line: &[u8], encoding: Encoding) -> bool {
    let byte = |at: usize| line.get(at).copied().unwrap_or(b'\n');
    let (mut at, mut fits, mut before) = (0, false, [b'\n'; 2]);
    while at < line.len() {
        let [this, next, after] = [at, at + 1, at + 2].map(byte);
        if this.is_ascii() {
            (at, before) = (at + 1, [before[1], this]);
            continue;
        }
        if !next.is_ascii() {
            return false;
        }
        let is_kana = encoding == Encoding::SHIFT_JIS && matches!(this, 0xA1..=0xDF);
        let is_after_letter = before[1].is_ascii_alphabetic();
        let keeps_case = !(before[1].is_ascii_lowercase() && next.is_ascii_uppercase());
        let is_in_place = is_kana
            || next.is_ascii_alphabetic()
                && match this {
                    // ° and µ
                    0xB0 | 0xB5 => matches!(before, [_, b'0'..=b'9'] | [b'0'..=b'9', b' ']),
                    // Apostrophes, dashes and the ellipsis, in a word. `P値` has none.
                    0x85 | 0x92 | 0x96 | 0x97 | 0xB4 => {
                        let is_word =
                            matches!(before, [b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'z'] | [_, b'I']);
                        is_word || is_after_letter && after.is_ascii_lowercase()
                    }
                    0xC0.. => keeps_case && (is_after_letter || after.is_ascii_lowercase()),
                    _ => false,
                };
        if !is_in_place && !matches!(this, 0x91..=0x94 | 0xC0..) {
            return false;
        }
        fits |= is_in_place;
        // The next byte is the end of a character, and no letter for another to follow.
        (at, before) = (at + 2, [b'\n'; 2]);
    }
    fits
}

/// A line of `block` in which a single-byte encoding has a usual stand-in for another's letter, if
/// that other reads it better at all: a sign that ends no word, as in `Attivit€`, or a letter that
/// only Icelandic and Faroese have, as in `dogaðaj`.
pub(super) fn stand_in(
    own: &Contender,
    rivals: &[Contender],
    block: &[u8],
) -> Option<Disagreement> {
    let table = own.table?;
    // One that the encoding lacks gets a byte that no text has.
    let byte = |wanted| (0x80..=0xFF).find(|&at| table[usize::from(at)] == wanted).unwrap_or(0);
    let ends_word = |&at: &usize| matches!(block[..at], [.., b'a'..=b'z', b'a'..=b'z']);
    let signs = memchr3_iter(byte('€'), byte('„'), byte('‚'), block).filter(ends_word);
    let letters = memchr2_iter(byte('ð'), byte('þ'), block);
    better_rival(own, rivals, block, signs).or_else(|| better_rival(own, rivals, block, letters))
}

/// Judges the lines around the first few `places` as one text, for any one may be an odd word.
fn better_rival(
    own: &Contender,
    rivals: &[Contender],
    block: &[u8],
    places: impl Iterator<Item = usize>,
) -> Option<Disagreement> {
    let places: Vec<_> = places.take(MOST_JUDGED).collect();
    let odd = usize::from(block[*places.first()?]);
    let mut lines: Vec<_> = places.iter().map(|&at| line_around(block, at, REACH)).collect();
    lines.dedup();
    let text: Vec<_> = lines.iter().flat_map(|line| &block[line.clone()]).copied().collect();
    let reading = |contender: &Contender| Some(contender.table?[odd]);
    let has_letter = |rival: &&Contender| {
        reading(rival).is_some_and(char::is_lowercase) && reading(rival) != reading(own)
    };
    let costs = rivals.iter().filter(has_letter).map(|rival| (rival, rival.cost_of_bytes(&text)));
    let (best, cost) = costs.min_by_key(|(rival, cost)| rival.prior + cost)?;
    let found = Disagreement { line: lines.swap_remove(0), better: best.encoding, is_clear: false };
    (cost < own.cost_of_bytes(&text)).then_some(found)
}
