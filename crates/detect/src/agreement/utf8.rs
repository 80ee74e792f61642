//! Tells real UTF-8 from legacy bytes that are well-formed by accident.
//!
//! Decoding does not: most UTF-8 is well-formed GBK too, and all of it Windows-1252. Nor does
//! validating, since a large legacy text has many words that pass. So those are judged as language.

use std::ops::Range;

use encoding_rs::Encoding as Whatwg;
use utf8scan::utf8_chunks;

use super::Agreement;
use super::place::{Disagreement, line_around};
use super::starts::{next_pair, next_word};
use crate::Encoding;
use crate::lines::{Contender, whole_line};
use crate::model::BIT;

/// The most bytes that are judged together.
const STRETCH: usize = 64;
/// How much better UTF-8 must read in a text that is taken for legacy. One "Ã©" is enough.
const IN_LEGACY_TEXT: i32 = 16 * BIT;
/// The same in a bad line of a text that is known to be mixed.
const IN_MIXED_TEXT: i32 = 5 * BIT;
/// Multi-byte encodings have far more accidents, so they take twice that, and in a legacy text so
/// many different characters.
const MULTI_BYTE_CHARACTERS: usize = 3;

impl Agreement {
    /// The first words of `block` that are real UTF-8, which decoding would garble.
    pub fn find_utf8(&self, block: &[u8]) -> Option<Disagreement> {
        let mut at = 0;
        while let Some(start) = next_word(block, at) {
            let words = well_formed_words(&block[start..]);
            let is_worth_judging = self.encoding().is_single_byte() && !words.is_ascii()
                || words.len() >= 2 * MULTI_BYTE_CHARACTERS
                    && distinct_characters(words) >= MULTI_BYTE_CHARACTERS;
            let part = start..start + words.len();
            if is_worth_judging && self.utf8_lead(block, part) > self.margin(IN_LEGACY_TEXT) {
                let line = line_around(block, start, STRETCH);
                return Some(Disagreement { line, better: Encoding::UTF_8, is_clear: true });
            }
            at = start + words.len().max(1);
        }
        None
    }

    /// The parts of `block` to read in this encoding, if the rest is UTF-8: its ill-formed lines but
    /// for any real UTF-8 in them, and the lines beside those that are clearly accidents.
    pub fn legacy_parts(&self, block: &[u8]) -> Vec<Range<usize>> {
        let mut parts: Vec<Range<usize>> = Vec::new();
        let mut add = |part: Range<usize>| match parts.last_mut() {
            _ if part.is_empty() => {}
            Some(last) if block[last.end..part.start].is_ascii() => last.end = part.end,
            _ => parts.push(part),
        };
        let (mut done, end) = (0, block.len()..block.len());
        for line in ill_formed_lines(block).chain([end]) {
            let is_high = |byte: &u8| !byte.is_ascii();
            let accident = |at| {
                Some(whole_line(block, at)).filter(|line| self.is_accident(&block[line.clone()]))
            };
            while done > 0
                && let first = Whatwg::ascii_valid_up_to(&block[done..line.start])
                && done + first < line.start
                && let Some(after) = accident(done + first)
            {
                done = after.end;
                add(after);
            }
            let mut from = line.start;
            while !line.is_empty()
                && !block[done..from].is_ascii()
                && let Some(last) = block[done..from].iter().rposition(is_high)
                && let Some(before) = accident(done + last)
            {
                from = before.start;
            }
            for utf8 in self.utf8_parts(&block[line.clone()]) {
                add(from..line.start + utf8.start);
                from = line.start + utf8.end;
            }
            add(from..line.end);
            done = line.end;
        }
        parts
    }

    /// The parts of an ill-formed `line` that are real UTF-8, if the rest is in this encoding.
    ///
    /// Beside a multi-byte encoding, such a part can be ill-formed itself: a cut character, say.
    pub fn utf8_parts(&self, line: &[u8]) -> Vec<Range<usize>> {
        let is_single_byte = self.encoding().is_single_byte();
        let (mut parts, mut lead, mut at) = (Vec::new(), 0, 0);
        while let Some(first) = next_pair(line, at) {
            // A run of bytes beyond ASCII, with any of ASCII that could end a character.
            let is_in_run = |i: &usize| {
                !line[*i].is_ascii()
                    || !is_single_byte && line[*i] >= b'0' && *i > 0 && !line[i - 1].is_ascii()
            };
            let start = (at..first).rev().take_while(is_in_run).last().unwrap_or(first);
            at = (first..line.len()).find(|i| !is_in_run(i)).unwrap_or(line.len());
            let run = &line[start..at];
            let mut errors = run.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty());
            if !is_single_byte && errors.nth(run.len() / 8 + 1).is_some() {
                continue;
            }
            // Two letters easily pass for one character, within a word or as all of one.
            let may_be_letters = is_single_byte && !utf8scan::is_valid(run) || self.spells(run);
            let doubt = if may_be_letters { IN_LEGACY_TEXT - IN_MIXED_TEXT } else { 0 };
            let ahead = self.utf8_lead(line, start..at) - doubt;
            lead += ahead.max(0);
            let mut from = start;
            match ahead > 0 {
                true if is_single_byte => parts.extend(utf8_chunks(run).map(|chunk| {
                    let valid = from..from + chunk.valid().len();
                    from = valid.end + chunk.invalid().len();
                    valid
                })),
                true => parts.push(start..at),
                false => {}
            }
        }
        parts.retain(|part| !part.is_empty() && lead > self.margin(IN_MIXED_TEXT));
        parts
    }

    /// Whether `bytes` are, beyond ASCII, only letters of an alphabet other than Latin, as "её" is.
    pub(super) fn spells(&self, bytes: &[u8]) -> bool {
        self.encoding().single_byte_characters().is_some_and(|table| {
            let mut characters = bytes.iter().map(|&byte| table[usize::from(byte)]);
            characters.all(|it| it.is_ascii() || it >= '\u{370}' && it.is_alphabetic())
        })
    }

    fn margin(&self, for_single_byte: i32) -> i32 {
        if self.encoding().is_single_byte() { for_single_byte } else { 2 * for_single_byte }
    }

    /// How much less `part` of `bytes` costs as UTF-8, with a neighbour on either side. A
    /// single-byte encoding reads what is ill-formed in it.
    pub(super) fn utf8_lead(&self, bytes: &[u8], part: Range<usize>) -> i32 {
        let neighbour = |at: usize| bytes.get(at).copied().filter(u8::is_ascii).unwrap_or(b'\n');
        let (before, after) = (neighbour(part.start.wrapping_sub(1)), neighbour(part.end));
        let bytes = [&[before], &bytes[part], &[after]].concat();
        let table = self.encoding().single_byte_characters();
        let text = utf8_chunks(&bytes).flat_map(|chunk| {
            let bad = chunk.invalid().iter().take(if table.is_some() { 3 } else { 1 });
            let read = move |&byte| table.map_or('\u{FFFD}', |table| table[usize::from(byte)]);
            chunk.valid().chars().chain(bad.map(read))
        });
        self.own.cost_of_bytes(&bytes) - Contender::of(Encoding::UTF_8).cost(text)
    }
}

/// The lines of `block` that are not UTF-8, each with the LF or CR that ends it.
pub fn ill_formed_lines(block: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let line = whole_line(block, at + utf8scan::from_utf8(&block[at..]).err()?.valid_up_to());
        at = line.end;
        Some(line)
    })
}

/// The start of `bytes`, up to the end of its line or the first word that is not UTF-8.
fn well_formed_words(bytes: &[u8]) -> &str {
    let window = &bytes[..bytes.len().min(STRETCH)];
    let text = window.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    match text.bytes().position(|byte| byte == b'\n') {
        Some(end) => &text[..end],
        // Nothing is ill-formed, but for a character that the window may have cut.
        None if text.len() == window.len() || text.len() + 3 >= STRETCH => text,
        None => text.trim_end_matches(|character: char| !character.is_ascii()),
    }
}

/// How many different characters beyond ASCII there are.
fn distinct_characters(text: &str) -> usize {
    text.char_indices().filter(|&(at, c)| !c.is_ascii() && !text[..at].contains(c)).count()
}
