//! The model with the spelling of Latin words added, ASCII letters included.
//!
//! Detection has time for those letters only in a close call. But only they show that a line is in
//! another language than the rest, as Albanian "të" is after Lithuanian, where the same bytes are "tė".

use super::layout::{
    Class, LATIN, SPELLING, SPELLING_BUCKET, SPELLING_BUCKETS, SPELLING_SLOTS, UNLISTED_SPELLING,
    locate_spelling,
};
use super::{BIT, Character, LANGUAGES, Language, Languages, Scorer, ascii_cost};

static SPELLINGS: &[u8; SPELLING_BUCKETS * SPELLING_BUCKET] =
    include_bytes!("../../model/spellings.bin");

/// The key of anything but a Latin letter.
const EDGE: u32 = b' ' as u32;
const UNKNOWN_LETTER: [u8; SPELLING] = [20 * BIT as u8; SPELLING];

/// What a small letter and a capital cost: at the start of a word, after a small letter, after one
/// capital, and after more.
const CASE: [[i32; 2]; 4] = [[0, 2 * BIT], [0, 9 * BIT], [0, 3 * BIT], [7 * BIT, 0]];
/// About what the end of a word costs. What follows the word pays for that too.
const WORD_END: i32 = 2 * BIT;
/// What it costs to borrow a word of ASCII from another language. English ones are free.
const FOREIGN_WORD: i32 = 6 * BIT;
/// The signs that stand before a word, and what any other costs there, as in "©veits" for "Šveits".
const OPENERS: &str = "«»‹›“”„‚‘’¿¡µ°•–—…\u{A0}";
const SIGN_FOR_LETTER: i32 = 6 * BIT;

/// What the last of three keys costs after the others, in each language.
#[inline(always)]
fn spelling([first, second, third]: [u32; 3]) -> Languages {
    let find = |keys| {
        let (bucket, fingerprint) = locate_spelling(keys);
        let bucket = &SPELLINGS[bucket * SPELLING_BUCKET..][..SPELLING_BUCKET];
        let (fingerprints, rows) = bucket.split_at(2 * SPELLING_SLOTS);
        // The slot is as good as random, so all are compared at once.
        const LANES: u128 = u128::MAX / 0xFFFF;
        let stored = u128::from_le_bytes(*fingerprints.first_chunk()?);
        let differences = stored ^ (LANES * u128::from(fingerprint));
        let zeros = differences.wrapping_sub(LANES) & !differences & LANES << 15;
        let slot = zeros.trailing_zeros() as usize / 16;
        rows.as_chunks().0.get(slot)
    };
    let listed = find([first, second, third]).or_else(|| find([0, second, third]));
    let [latin @ .., english] = listed.or_else(|| find([0, 0, third])).unwrap_or(&UNKNOWN_LETTER);
    // In any other script, a Latin word is most likely English.
    let mut costs = [i16::from(*english); LANGUAGES];
    costs[LATIN].iter_mut().zip(latin).for_each(|(cost, &latin)| *cost = latin.into());
    Languages(costs).shifted(if listed.is_some() { 0 } else { UNLISTED_SPELLING })
}

/// What a word of ASCII `letters` costs in each language, beyond the one that fits best.
pub(crate) fn ascii_word(letters: &[u8]) -> Languages {
    let (mut costs, mut keys) = (Languages::default(), [0, 0, EDGE]);
    for key in letters.iter().map(|letter| letter.to_ascii_lowercase().into()).chain([EDGE]) {
        keys = [keys[1], keys[2], key];
        costs = costs.plus(&spelling(keys));
    }
    costs.rebase();
    let most = FOREIGN_WORD.min(costs.0[0].into());
    let mut borrowed = Languages::default().shifted(most);
    borrowed.0[LATIN].copy_from_slice(&costs.at_most(most).0[LATIN]);
    borrowed.rebase();
    borrowed
}

/// The running cost of a text in every language, with none preferred.
pub(crate) struct Speller {
    scorer: Scorer,
    /// The keys of the last two characters, as far as they are in the same word.
    keys: [u32; 2],
    /// The row of [`CASE`] for the next letter.
    case: usize,
    /// The character before the scorer's last.
    earlier: char,
    /// Whether there has been a letter beyond ASCII.
    has_letter: bool,
}

impl Default for Speller {
    fn default() -> Self {
        let scorer = Scorer::new(&Languages::default(), 0);
        Self { scorer, keys: [0, EDGE], case: 0, earlier: '\n', has_letter: false }
    }
}

impl Speller {
    /// The same text, in which signs outside a word now cost at most `ornament`, as in a [`Scorer`].
    pub(crate) fn with_ornament(&self, ornament: i32) -> Self {
        Self { scorer: Scorer { ornament: ornament as i16, ..self.scorer }, ..*self }
    }

    /// Adds a character, and returns the cost so far in the language that fits best.
    pub(crate) fn push(&mut self, character: char) -> i32 {
        let Self { scorer, keys: [first, second], .. } = self;
        let (previous, is_in_word) = (scorer.previous, *second != EDGE);
        let earlier = std::mem::replace(&mut self.earlier, previous);
        // A ruled line can be of any length, so only its start counts.
        if [earlier, previous] == [character; 2] && !character.is_ascii() {
            return scorer.least;
        }
        let entry = Character::new(character);
        self.has_letter |= entry.is_letter() & !character.is_ascii();
        let is_latin = (Class::AsciiLower as usize..=Class::LatinUpper as usize)
            .contains(&entry.class())
            || is_in_word && ('\u{300}'..='\u{36F}').contains(&character);
        let (key, is_capital) = if is_latin {
            (
                entry.key,
                [Class::AsciiUpper as usize, Class::LatinUpper as usize].contains(&entry.class()),
            )
        } else {
            (EDGE, false)
        };

        let is_spelled = (previous.is_ascii() || is_in_word) && (is_latin || character.is_ascii());
        if is_spelled {
            scorer.least += match is_latin {
                true => CASE[self.case][usize::from(is_capital)],
                false => ascii_cost(character as u8),
            };
            (scorer.previous, scorer.previous_entry) = (character, Some(entry));
            scorer.is_after_sign &= character == ' ';
        } else {
            if scorer.previous_entry.is_some_and(Character::is_sign)
                && character.is_lowercase()
                && !earlier.is_alphanumeric()
                && !OPENERS.contains(previous)
            {
                scorer.least += SIGN_FOR_LETTER;
            }
            scorer.is_plain = false;
            scorer.push(character);
        }
        if is_in_word || is_spelled && is_latin {
            scorer.sums = Languages(scorer.sums).plus(&spelling([*first, *second, key])).0;
            scorer.least -= if is_latin { 0 } else { WORD_END };
            scorer.cost();
        }
        self.keys = [if is_latin { *second } else { 0 }, key];
        self.case = if is_capital { self.case.clamp(1, 2) + 1 } else { usize::from(is_latin) };
        self.scorer.least
    }

    /// What the text costs in each language, less `base`.
    pub(crate) fn costs(&self, base: i32) -> Languages {
        // English with a sign or two turns up in any language.
        let sums = Languages(self.scorer.sums);
        let english = sums.0[Language::Western as usize];
        let most = if self.has_letter { i32::MAX } else { english.into() };
        sums.at_most(most).shifted(self.scorer.least - base)
    }
}
