//! Checks the best reading by itself, for signs that the true encoding was not in the running.
//!
//! A confidence only compares the readings that were tried. Kazakh in KZ-1048 reads far better as
//! Windows-1251 than as anything else, and still has one letter in seven wrong.

use std::collections::BTreeMap;
use std::fmt;

use crate::Encoding;
use crate::model::{BIT, LetterCosts, is_letter};
use crate::preview::decode;

/// The letters beyond ASCII of the languages that single-byte encodings have to tell apart.
const LATIN: &[&str] = &[
    // Western Europe counts as one, since its names and words mix freely.
    "ßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿœšž",
    "ąćęłńóśźż",          // Polish
    "áčďěíĺľňóôŕřšťúůýž", // Czech and Slovak
    "áíóőúű",             // Hungarian
    "ăâîşţșț",            // Romanian
    "ôčćđšž",             // Croatian and Slovene
    "âçğıîşû",            // Turkish
    "ąčęėįšųūž",          // Lithuanian
    "āčēģīķļņōŗšūž",      // Latvian
    "àáâăđèêíóôơùúư",     // Vietnamese, without its combining tones
];
/// Any language in Latin letters has these in a borrowed word or a name.
const BORROWED: &str = "äéöü";
const CYRILLIC: &[&str] = &[
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя", // Russian and Bulgarian
    "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя", // Ukrainian
    "абвгдеёжзійклмнопрстуўфхцчшыьэюя",  // Belarusian
    "абвгдђежзијклљмнњопрстћуфхцчџш",    // Serbian
    "абвгдѓежзѕијклљмнњопрстќуфхцчџш",   // Macedonian
];

/// The signs that are written between two letters: apostrophes, dashes, dots, spaces and marks of
/// direction, and the punctuation of Hebrew and Arabic.
const JOINERS: &str = "’‘´΄–—―…·•×\u{A0}\u{AD}\u{200C}\u{200D}\u{200E}\u{200F}־׳״،؛؟";
/// Those that are written at either end of a word: quotes, marks, units and currencies.
const AFFIXES: &str = "«»‹›“”„‚¡¿©®™§¶†°ªº¹²³¼½¾±µ№€£¥¢₪₫";
/// A sign is a letter in disguise if it stands anywhere else in a word once in so many times.
const SELDOM: usize = 3;

/// About what it costs to draw a Han character blindly from the 5,000 in use.
const RANDOM_HAN: i32 = 49 * BIT / 4;
/// How much worse than chance a text may read, as a name or an abbreviation can.
const ODD_WORD: i32 = 4 * BIT;

/// Why a reading is not good text, although it is the best. It prints as a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit(Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Control(char),
    SignInWord(char),
    /// The letters that the nearest alphabet lacks.
    ForeignLetters(String),
    Gibberish,
}

impl Misfit {
    /// Looks for one in `sample`, as read in a legacy `encoding`.
    pub(crate) fn find(encoding: Encoding, sample: &[u8]) -> Option<Self> {
        let text: Vec<char> = decode(encoding, sample).chars().collect();
        let costs = LetterCosts::of(&text);
        let cause = if encoding.is_single_byte() {
            let control = text.iter().find(|c| c.is_control() && !c.is_ascii());
            (control.copied().map(Cause::Control))
                .or_else(|| sign_in_words(&text).map(Cause::SignInWord))
                .or_else(|| foreign_letters(&text).map(Cause::ForeignLetters))
                .or((costs.order > ODD_WORD).then_some(Cause::Gibberish))
        } else {
            let by_chance = RANDOM_HAN * costs.count;
            (costs.choice + costs.order > by_chance + ODD_WORD).then_some(Cause::Gibberish)
        };
        cause.map(Self)
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Control(control) => {
                write!(formatter, "it has the control character U+{:04X}", u32::from(*control))
            }
            Cause::SignInWord(sign) => write!(formatter, "it has {sign} in a word"),
            Cause::ForeignLetters(letters) => {
                write!(formatter, "no language has {letters} beside its other letters")
            }
            Cause::Gibberish => formatter.write_str("its letters make no words"),
        }
    }
}

/// A sign that often stands where only a letter would.
fn sign_in_words(text: &[char]) -> Option<char> {
    // Thai has no spaces, so any sign can stand between its letters.
    let spells = |c: char| is_letter(c) && !matches!(c, 'ก'..='๛');
    let is_drawing = |c: char| matches!(c, '─'..='■');
    let has_frames = text.windows(4).any(|line| is_drawing(line[0]) && line == [line[0]; 4]);
    let mut signs = BTreeMap::<char, (usize, usize)>::new();
    for (at, &sign) in text.iter().enumerate() {
        let is_free = JOINERS.contains(sign) || has_frames && is_drawing(sign);
        if sign.is_ascii() || is_letter(sign) || is_free {
            continue;
        }
        let neighbours = text[..at].last().into_iter().chain(text.get(at + 1));
        let letters = neighbours.filter(|&&neighbour| spells(neighbour)).count();
        let (misplaced, all) = signs.entry(sign).or_default();
        *misplaced += usize::from(letters > usize::from(AFFIXES.contains(sign)));
        *all += 1;
    }
    signs.into_iter().find(|&(_, (misplaced, all))| SELDOM * misplaced >= all).map(|(sign, _)| sign)
}

fn foreign_letters(text: &[char]) -> Option<String> {
    let letters = text.iter().filter(|&&c| is_letter(c)).flat_map(|c| c.to_lowercase());
    let mut letters: Vec<char> = letters.filter(|&c| !BORROWED.contains(c)).collect();
    letters.sort_unstable();
    letters.dedup();
    [(LATIN, 'ß'..='ɏ'), (CYRILLIC, 'а'..='ӿ')].into_iter().find_map(|(alphabets, script)| {
        let lacked = |alphabet: &&str| -> String {
            letters.iter().filter(|&c| script.contains(c) && !alphabet.contains(*c)).collect()
        };
        alphabets.iter().map(lacked).min_by_key(String::len).filter(|fewest| !fewest.is_empty())
    })
}

/// An encoding that is not in the running, and reads `sample` as the same words in another spelling.
///
/// There is one: ISO-8859-16 has Romanian's ș and ț where older encodings make do with ş and ţ.
pub(crate) fn twin(encoding: Encoding, sample: &[u8]) -> Option<Encoding> {
    const TWIN: Encoding = Encoding::named("iso-8859-16");
    let (ours, theirs) = (decode(encoding, sample), decode(TWIN, sample));
    let mut differences = ours.chars().zip(theirs.chars()).filter(|(a, b)| a != b).peekable();
    let is_respelling = |pair| matches!(pair, ('ş', 'ș') | ('ţ', 'ț') | ('Ş', 'Ș') | ('Ţ', 'Ț'));
    (differences.peek().is_some() && differences.all(is_respelling)).then_some(TWIN)
}
