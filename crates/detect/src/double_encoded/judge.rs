//! Tells a double-encoded character from sound text that looks like one, by its line.

use std::ops::Range;

use super::CONTEXT;
use super::page::{MAX_LEN, Page, first_character, pages};
use crate::Encoding;
use crate::model::{BIT, Scorer, is_letter};
use crate::priors::UTF_8;

/// How far to either side a character is read. One that it overlaps is judged too.
const REACH: usize = CONTEXT - MAX_LEN;
/// How much less the restored text must cost.
const LEAD: i32 = 10 * BIT;
/// How much less again, if the line has letters that came through whole.
const BESIDE_SOUND_LETTERS: i32 = 6 * BIT;
/// So many different characters do not all restore by accident.
const NO_ACCIDENT: usize = 4;
/// The signs of mathematics that Mac Roman has, which can stand for a character, as √π does for ù.
const MATHEMATICS: &str = "¬√≈∆ƒ·–—π∞∑∂∫∏Ω±≤≥≠µ";
/// The punctuation that Mac Roman has for the leads of two bytes, as in —É for у.
const OPENERS: &str = "–—«»“”‘…\u{A0}";

/// A character of the line, as it would be restored.
#[derive(Clone, Copy)]
struct RestoredChar<'a> {
    character: char,
    /// What stands in the text, if that is something else.
    garbled: Option<&'a [u8]>,
}

impl RestoredChar<'_> {
    fn is_sound_letter(&self) -> bool {
        self.garbled.is_none() && !self.character.is_ascii() && is_letter(self.character)
    }

    /// Whether it makes sense as it stands: as a formula, or as a letter that opens a quotation.
    fn is_natural(&self) -> bool {
        let mut characters = self.as_it_stands();
        let opens = characters.next().is_some_and(|first| OPENERS.contains(first));
        opens && characters.all(is_letter)
            || self.as_it_stands().all(|character| MATHEMATICS.contains(character))
    }

    fn as_it_stands(&self) -> impl Iterator<Item = char> {
        let garbled = self.garbled.into_iter().flat_map(<[u8]>::utf8_chunks);
        let sound = self.garbled.is_none().then_some(self.character);
        garbled.flat_map(|chunk| chunk.valid().chars()).chain(sound)
    }
}

/// Whether the character that `page` restores from `span` is damage.
pub(super) fn is_damage(text: &[u8], span: &Range<usize>, page: &Page) -> bool {
    if touches_sound_letter(text, span, page) {
        return false;
    }
    let (line, place) = read_line(text, span.start, page);
    let mut restored: Vec<char> =
        line.iter().filter(|unit| unit.garbled.is_some()).map(|unit| unit.character).collect();
    restored.sort_unstable();
    restored.dedup();

    let sound_letters = line.iter().filter(|unit| unit.is_sound_letter()).count();
    if restored.len() >= NO_ACCIDENT && sound_letters == 0 && !is_natural(&line) {
        return true;
    }
    // The rarer pages need more: Ukrainian has whole words that restore, as Ні and дії do.
    if page.encoding != Encoding::WINDOWS_1252 && sound_letters > restored.len() {
        return false;
    }
    let neighbours = || line[..place].last().into_iter().chain(line.get(place + 1));
    let is_in_word = neighbours().any(|unit| is_letter(unit.character));
    let is_alone = neighbours().all(|unit| unit.garbled.is_none());
    if is_alone && !is_likely_alone(line[place].character, is_in_word)
        || !is_in_word && is_natural(&line)
    {
        return false;
    }
    let lead = cost(line.iter().flat_map(RestoredChar::as_it_stands))
        - cost(line.iter().map(|unit| unit.character));
    // The end of one character and the start of the next can pass for a third in another page.
    let explains_more =
        |other| garbled_len(&read_line(text, span.start, other).0) > garbled_len(&line);
    lead > LEAD + if sound_letters > 0 { BESIDE_SOUND_LETTERS } else { 0 }
        && !pages().iter().any(explains_more)
}

/// Whether all that restores in `line` stands apart, and makes sense as it is.
fn is_natural(line: &[RestoredChar<'_>]) -> bool {
    let mut words = line.split(|unit| unit.garbled.is_none());
    words.all(|word| word.len() <= 1 && word.iter().all(RestoredChar::is_natural))
}

fn garbled_len(line: &[RestoredChar<'_>]) -> usize {
    line.iter().filter_map(|unit| unit.garbled).map(<[u8]>::len).sum()
}

/// A word is damaged as a whole. This settles nearly all accidents, without reading their line.
fn touches_sound_letter(text: &[u8], span: &Range<usize>, page: &Page) -> bool {
    let has_letter = |text| first_character(text).is_some_and(|(c, len)| len > 1 && is_letter(c));
    let (before, after) = (&text[span.start.saturating_sub(2)..span.start], &text[span.end..]);
    has_letter(before) && !page.continues(before)
        || has_letter(after) && page.restore(after).is_none()
}

/// Whether `character` could well stand with no other beyond ASCII beside it.
fn is_likely_alone(character: char, is_in_word: bool) -> bool {
    match character {
        '\u{80}'..='ž' | 'Ș'..='ț' | 'ơ' | 'ư' | 'ə' | 'Ḁ'..='⯿' | '\u{FE00}'..='🫿' => {
            true
        }
        'Ά'..='ώ' | 'А'..='ї' | '\u{3000}'..='鿿' | '가'..='힣' => !is_in_word,
        // Decomposed accents, but for the overline, which the end of COSÌ… restores to.
        '\u{300}'..='\u{304}' | '\u{306}'..='\u{30C}' => is_in_word,
        _ => false,
    }
}

/// The units of the line around `start`, and the place of the one that begins there.
fn read_line<'a>(text: &'a [u8], start: usize, page: &Page) -> (Vec<RestoredChar<'a>>, usize) {
    let (from, to) = (start.saturating_sub(REACH), start + REACH);
    let window = &text[..to.min(text.len())];
    // At either end of the window, a part of a double-encoded character would pass for sound.
    let kept = start.saturating_sub(REACH - MAX_LEN)..to - MAX_LEN;
    let (mut line, mut place, mut at) = (Vec::with_capacity(2 * REACH), 0, from);
    while at < kept.end.min(window.len()) {
        let rest = &window[at..];
        let (unit, len) = match page.restore(rest) {
            Some((character, len)) => {
                (RestoredChar { character, garbled: Some(&rest[..len]) }, len)
            }
            None => {
                let (character, len) = first_character(rest).unwrap_or(('?', 1));
                (RestoredChar { character, garbled: None }, len)
            }
        };
        if at == start {
            place = line.len();
        }
        match unit.character {
            '\n' | '\r' if at > start => break,
            '\n' | '\r' => line.clear(),
            _ if kept.contains(&at) => line.push(unit),
            _ => {}
        }
        at += len;
    }
    (line, place)
}

fn cost(text: impl Iterator<Item = char>) -> i32 {
    let mut scorer: Scorer = Scorer::new(UTF_8.languages, UTF_8.any_sign);
    text.for_each(|character| _ = scorer.push(character));
    scorer.finish()
}
