//! How likely a text is as language, in all the model's languages at once.
//!
//! A character costs its class after the previous class, plus itself within its class, plus a
//! correction for the pair. The tables are read in place, so nothing happens at start-up.

mod languages;
#[allow(dead_code, reason = "only the generator names most classes")]
mod layout;
mod spelling;

use std::hint::select_unpredictable;

pub(crate) use languages::{IMPOSSIBLE, Languages};
pub(crate) use layout::{BIT, LANGUAGES, Language, ascii_cost};
use layout::{
    BLOCKS, BUCKET, BUCKETS, CLASSES, Class, PAGE, RARE_PAIR_BONUS, ROW, SLOTS, locate_pair,
    locate_rare_pair,
};
pub(crate) use spelling::{Speller, ascii_word};

static PAGES: &[[u8; 2]] = include_bytes!("../../model/pages.bin").as_chunks().0;
static CHARACTERS: &[[u8; 2]] = include_bytes!("../../model/characters.bin").as_chunks().0;
static ROWS: &[[u8; ROW]] = include_bytes!("../../model/rows.bin").as_chunks().0;
static TRANSITIONS: &[[u8; LANGUAGES]] =
    include_bytes!("../../model/transitions.bin").as_chunks().0;
static PAIRS: &[u8; BUCKETS * BUCKET] = include_bytes!("../../model/pairs.bin");

static RARE_PAIRS: &[u8; BLOCKS * 4] = include_bytes!("../../model/rare-pairs.bin");

/// Scripts without training text are still recognised by staying on one page.
const SAME_PAGE_BONUS: i32 = 6 * BIT;

/// What the first sign of an ornament may cost more than the others.
const FIRST_SIGN: i16 = 5 * BIT as i16;

/// A quotation that was opened gets closed.
const CLOSING_QUOTE_BONUS: i32 = 7 * BIT;

/// How many languages come before the first that no multi-byte legacy encoding is used for.
pub(crate) const EAST_ASIAN: usize = Language::Western as usize;

/// What the tables say of one character.
#[derive(Clone, Copy)]
struct Character {
    row: &'static [u8; ROW],
    /// Its name in the tables of pairs, which ignore case.
    key: u32,
}

impl Character {
    #[inline(always)]
    fn new(character: char) -> Self {
        let point = character as usize;
        let page = usize::from(u16::from_le_bytes(PAGES[point / PAGE]));
        let row = &ROWS[usize::from(u16::from_le_bytes(CHARACTERS[page * PAGE + point % PAGE]))];
        let distance = i16::from_le_bytes([row[LANGUAGES + 1], row[LANGUAGES + 2]]);
        Self { row, key: u32::from(character).wrapping_add_signed(distance.into()) }
    }

    fn class(self) -> usize {
        self.row[LANGUAGES].into()
    }

    fn is_sign(self) -> bool {
        const SIGNS: u32 = 1 << Class::Punctuation as u32
            | 1 << Class::WidePunctuation as u32
            | 1 << Class::Symbol as u32
            | 1 << Class::Emoji as u32;
        // Hardly anyone writes ¤. It is how a euro sign reads in the wrong encoding.
        (SIGNS >> self.class() & 1 == 1) & (self.key != u32::from('¤'))
    }

    fn is_letter(self) -> bool {
        (Class::AsciiLower as usize..=Class::Accent as usize).contains(&self.class())
    }

    fn has_rare_pairs(self) -> bool {
        self.class() == Class::Han as usize || self.class() == Class::Hangul as usize
    }

    /// The matches here are as good as random, so it takes no branch on them.
    #[inline(always)]
    fn correction_after(self, previous: Self) -> i32 {
        if self.class() == Class::OtherLetter as usize {
            return if (self.key ^ previous.key) < PAGE as u32 { -SAME_PAGE_BONUS } else { 0 };
        }
        let (bucket, fingerprint) = locate_pair(previous.key, self.key);
        let (fingerprints, corrections) = PAIRS[bucket * BUCKET..][..BUCKET].split_at(2 * SLOTS);
        let mut correction = 0;
        for (&stored, &value) in fingerprints.as_chunks().0.iter().zip(corrections) {
            let is_match = u16::from_le_bytes(stored) == fingerprint;
            correction |= select_unpredictable(is_match, i32::from(value as i8), 0);
        }
        if self.has_rare_pairs() && previous.has_rare_pairs() {
            let (block, bits) = locate_rare_pair(previous.key, self.key);
            let is_rare = u32::from_le_bytes(RARE_PAIRS.as_chunks().0[block]) & bits == bits;
            return select_unpredictable(is_rare & (correction == 0), -RARE_PAIR_BONUS, correction);
        }
        correction
    }
}

/// Whether `character` is part of a word, as accents and vowel signs are too.
pub(crate) fn is_letter(character: char) -> bool {
    Character::new(character).is_letter()
}

/// Whether the model takes them for one letter, as it does Romanian's ș and its stand-in ş.
pub(crate) fn is_same_letter(characters: [char; 2]) -> bool {
    let [one, other] = characters.map(Character::new);
    (one.key, one.class()) == (other.key, other.class())
}

/// About the least that `character` costs after `previous` in one of `languages`, without looking
/// up the pair. It is never nothing.
pub(crate) fn least_cost(previous: char, character: char, languages: &Languages, sign: i32) -> u8 {
    let (previous, next) = (Character::new(previous), Character::new(character));
    let steps = TRANSITIONS[previous.class() * CLASSES + next.class()].iter().zip(next.row);
    let costs = steps.zip(languages.0).map(|((&class, &within), prior)| {
        // A text pays for its language once, so a character is spared all but a small share.
        i16::from(class) + i16::from(within) + prior / 16
    });
    let least = i32::from(costs.fold(i16::MAX, i16::min));
    let least = if next.is_sign() { least.min(sign) } else { least };
    (least - BIT).clamp(1, u8::MAX.into()) as u8
}

/// What the letters of a text cost, apart from their classes and all around them. Latin ones are
/// left out, since their words are mostly ASCII, which has no model.
pub(crate) struct LetterCosts {
    pub(crate) count: i32,
    /// For being these letters, in the language that fits best.
    pub(crate) choice: i32,
    /// For being in this order. It is below zero if they pair up as in words.
    pub(crate) order: i32,
}

impl LetterCosts {
    pub(crate) fn of(text: impl Iterator<Item = char>) -> Self {
        let (mut count, mut choices, mut order) = (0, [0; LANGUAGES], 0);
        let mut previous = None;
        for character in text {
            let letter = (character > 'ɏ')
                .then(|| Character::new(character))
                .filter(|entry| entry.is_letter() && entry.class() > Class::LatinUpper as usize);
            if let Some(letter) = letter {
                count += 1;
                choices.iter_mut().zip(letter.row).for_each(|(sum, &cost)| *sum += i32::from(cost));
                order += previous.map_or(0, |previous| letter.correction_after(previous));
            }
            previous = letter;
        }
        Self { count, choice: choices.into_iter().fold(i32::MAX, i32::min), order }
    }
}

/// The running cost of a text, in the first `N` languages.
pub(crate) struct Scorer<const N: usize = LANGUAGES> {
    /// What each language has cost beyond `least`, which keeps it within 16 bits.
    sums: [i16; N],
    least: i32,
    previous: char,
    /// The entry of `previous`, if it had to be looked up.
    previous_entry: Option<Character>,
    /// Whether ASCII that comes next has its fixed cost.
    is_plain: bool,
    is_quoting: bool,
    /// The most that a sign costs after another, and whether the last character but spaces was one.
    ornament: i16,
    is_after_sign: bool,
}

impl<const N: usize> Scorer<N> {
    /// Starts a text, with what each language costs before any of it is seen.
    ///
    /// Signs outside a word may be ornament, of which language says nothing. Each after the first
    /// costs at most `ornament`.
    #[inline(always)]
    pub(crate) fn new(languages: &Languages, ornament: i32) -> Self {
        Self {
            sums: std::array::from_fn(|language| languages.0[language]),
            least: 0,
            previous: '\n',
            previous_entry: None,
            is_plain: true,
            is_quoting: false,
            ornament: ornament as i16,
            is_after_sign: false,
        }
    }

    /// Adds a character. Unless it is plain ASCII, which tells nothing, returns the cost so far in
    /// the language that fits best.
    #[inline(always)]
    pub(crate) fn push(&mut self, character: char) -> Option<i32> {
        let previous = std::mem::replace(&mut self.previous, character);
        let previous_entry = self.previous_entry.take();
        if self.is_plain && character.is_ascii() {
            self.least += ascii_cost(character as u8);
            return None;
        }

        // How the next word starts says much about the language of this one.
        self.is_plain = character.is_ascii() && character != ' ';

        let previous = previous_entry.unwrap_or_else(|| Character::new(previous));
        let next = *self.previous_entry.insert(Character::new(character));
        let first =
            select_unpredictable(previous.is_letter(), i16::MAX, self.ornament + FIRST_SIGN);
        let most = select_unpredictable(self.is_after_sign, self.ornament, first);
        let most = select_unpredictable(next.is_sign(), most, i16::MAX);
        self.is_after_sign = next.is_sign() | self.is_after_sign & (character == ' ');
        let steps = TRANSITIONS[previous.class() * CLASSES + next.class()].iter().zip(next.row);
        for (sum, (&class, &within)) in self.sums.iter_mut().zip(steps) {
            *sum = sum.saturating_add(most.min(i16::from(class) + i16::from(within)));
        }
        self.least += next.correction_after(previous);
        if next.class() == Class::Punctuation as usize
            && matches!(character, '«' | '»' | '“' | '”' | '„')
        {
            self.least -= if self.is_quoting { CLOSING_QUOTE_BONUS } else { 0 };
            self.is_quoting = !self.is_quoting;
        }
        Some(self.cost())
    }

    #[inline(always)]
    fn cost(&mut self) -> i32 {
        let least = self.sums.iter().fold(i16::MAX, |least, &sum| least.min(sum));
        self.sums.iter_mut().for_each(|sum| *sum -= least);
        self.least += i32::from(least);
        self.least
    }

    /// The cost up to the last character.
    #[inline(always)]
    pub(crate) fn so_far(&self) -> i32 {
        self.least
    }

    /// The cost of the text, if it ends here.
    pub(crate) fn finish(mut self) -> i32 {
        self.push('\n');
        self.cost() - ascii_cost(b'\n')
    }
}
