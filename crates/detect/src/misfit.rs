//! Checks the best reading by itself, for signs that the true encoding was not considered.
//!
//! A confidence only compares the readings that were tried. Kazakh in KZ-1048 reads far better as
//! Windows-1251 than as anything else, and still has one letter in seven wrong.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::Encoding;
use crate::model::{BIT, LetterCosts, is_letter};

/// The letters beyond ASCII of the languages that single-byte encodings have to tell apart.
const LATIN: &[&str] = &[
    // Western Europe counts as one, since its names and words mix freely.
    "ßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿœšž",
    "ąćęłńóśźż",          // Polish
    "áčďěíĺľňóôŕřšťúůýž", // Czech and Slovak
    "áíóőúű",             // Hungarian
    "ăâîşţșț",            // Romanian
    "ôčćđšž",             // Croatian and Slovene
    "âçğıİîşû",           // Turkish
    "ąčęėįšųūž",          // Lithuanian
    "āčēģīķļņōŗšūž",      // Latvian
    "ĉĝĥĵŝŭ",             // Esperanto
    "àèìòùċġħż",          // Maltese
    "àáâăđèêíóôơùúư",     // Vietnamese, without its combining tones
];
/// Any language in Latin letters has these in a borrowed word or a name.
const BORROWED: &str = "äéöü";
const CYRILLIC: &[&str] = &[
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюя", // Russian and Bulgarian
    "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя", // Ukrainian
    "абвгґдеёжзійклмнопрстуўфхцчшыьэюя", // Belarusian
    "абвгдђежзијклљмнњопрстћуфхцчџш",    // Serbian
    "абвгдѓежзѕијклљмнњопрстќуфхцчџш",   // Macedonian
];

/// Each script's alphabets, its characters, and a bit for each of those alphabets.
const SCRIPTS: [(&[&str], RangeInclusive<char>, u32); 2] = [
    (LATIN, 'À'..='ɏ', (1 << LATIN.len()) - 1),
    (CYRILLIC, 'Ѐ'..='ӿ', ((1 << CYRILLIC.len()) - 1) << LATIN.len()),
];

/// The signs that are written between two letters: apostrophes, dashes, dots, spaces and marks of
/// direction, and the punctuation of Hebrew and Arabic.
const JOINERS: &str = "’‘´΄–—―…·×\u{A0}\u{AD}\u{200C}\u{200D}\u{200E}\u{200F}־׳״،؛؟";
/// Those that are written at either end of a word: quotes, marks, units and currencies.
const AFFIXES: &str = "«»‹›“”„‚¡¿©®™§¶†°ªº¹²³¼½¾±µ№€£¥¢₪₫";
/// One that is written before a word, and never after it.
const BULLET: char = '•';
/// A sign is a letter in disguise if it stands anywhere else in a word once in so many times.
const SELDOM: usize = 3;

/// About what it costs to draw a Han character blindly from the 5,000 in use.
const RANDOM_HAN: i32 = 49 * BIT / 4;
/// How much worse than chance a text may read, as a name or an abbreviation can.
const ODD_WORD: i32 = 4 * BIT;

/// Why a reading is not good text, although it is the best. It prints as a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit(Flaw);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Flaw {
    Control(char),
    SignInWord(char),
    /// The letters that the nearest alphabet lacks.
    ForeignLetters(String),
    Gibberish,
    /// The name of a code page that is not considered.
    Relative(&'static str),
}

impl Misfit {
    /// The text reads about as well in the code page of this `name`.
    pub(crate) fn relative(name: &'static str) -> Self {
        Self(Flaw::Relative(name))
    }

    /// Looks for one in `sample`, as read in a legacy `encoding`.
    pub(crate) fn find(encoding: Encoding, sample: &[u8]) -> Option<Self> {
        let cause = if let Some(characters) = encoding.single_byte_characters() {
            let text: Vec<_> = sample.iter().map(|&byte| characters[usize::from(byte)]).collect();
            let control = text.iter().find(|c| c.is_control() && !c.is_ascii());
            let is_gibberish = || LetterCosts::of(text.iter().copied()).order > ODD_WORD;
            (control.copied().map(Flaw::Control))
                .or_else(|| sign_in_words(&text).map(Flaw::SignInWord))
                .or_else(|| foreign_letters(&text).map(Flaw::ForeignLetters))
                .or_else(|| is_gibberish().then_some(Flaw::Gibberish))
        } else {
            let costs = LetterCosts::of(encoding.decode_lossy(sample).chars());
            let by_chance = RANDOM_HAN * costs.count;
            (costs.choice + costs.order > by_chance + ODD_WORD).then_some(Flaw::Gibberish)
        };
        cause.map(Self)
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Flaw::Control(control) => {
                write!(formatter, "it has the control character U+{:04X}", u32::from(*control))
            }
            Flaw::SignInWord(sign) => write!(formatter, "it has {sign} in a word"),
            Flaw::ForeignLetters(letters) => {
                write!(formatter, "no language has {letters} beside its other letters")
            }
            Flaw::Relative(name) => write!(formatter, "it reads about as well in {name}"),
            Flaw::Gibberish => formatter.write_str("its letters make no words"),
        }
    }
}

/// A sign that often stands where only a letter would.
fn sign_in_words(text: &[char]) -> Option<char> {
    // Thai has no spaces, so any sign can stand between its letters.
    let spells = |c: char| is_letter(c) && !matches!(c, 'ก'..='๛');
    let is_drawing = |c: char| matches!(c, '─'..='■');
    let has_frames = || text.windows(4).any(|line| is_drawing(line[0]) && line == [line[0]; 4]);
    let mut signs: Vec<(char, bool)> = Vec::new();
    for (at, &sign) in text.iter().enumerate() {
        if !sign.is_ascii() && !is_letter(sign) && !JOINERS.contains(sign) {
            let neighbours = text[..at].last().into_iter().chain(text.get(at + 1));
            let letters = neighbours.filter(|&&neighbour| spells(neighbour)).count();
            let is_odd = match sign {
                BULLET => text[..at].last().is_some_and(|&before| spells(before)),
                _ => letters > usize::from(AFFIXES.contains(sign)),
            };
            signs.push((sign, is_odd));
        }
    }
    signs.sort_unstable();
    let misplaced = |uses: &[(char, bool)]| uses.iter().filter(|&&(_, is_odd)| is_odd).count();
    (signs.chunk_by(|a, b| a.0 == b.0))
        .filter(|uses| SELDOM * misplaced(uses) >= uses.len())
        .map(|uses| uses[0].0)
        .find(|&sign| !(is_drawing(sign) && has_frames()))
}

/// The letters of `text` that the nearest alphabet lacks, if none has them all.
fn foreign_letters(text: &[char]) -> Option<String> {
    /// For each character up to the end of Cyrillic, a bit for each alphabet that lacks it.
    static LACKING: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let mut lacking = vec![0; 'ӿ' as usize + 1];
        for (alphabets, script, bits) in SCRIPTS {
            let letters = script.filter(|&character| is_letter(character));
            letters.for_each(|letter| lacking[letter as usize] = bits);
            for (alphabet, bit) in alphabets.iter().zip(bits.trailing_zeros()..) {
                let letters = alphabet.chars().chain(BORROWED.chars());
                for letter in letters.flat_map(|letter| letter.to_uppercase().chain([letter])) {
                    lacking[letter as usize] &= !(1 << bit);
                }
            }
        }
        lacking
    });
    let table = &*LACKING;
    let lacking = |character: &char| table.get(*character as usize).copied().unwrap_or(0);
    let ruled_out = text.iter().map(lacking).fold(0, |all, bits| all | bits);
    let (.., bits) = SCRIPTS.into_iter().find(|(.., bits)| ruled_out & bits == *bits)?;
    let lacked_by = |bit: u32| {
        let letters = text.iter().filter(|letter| lacking(letter) >> bit & 1 == 1);
        BTreeSet::from_iter(letters.flat_map(|letter| letter.to_lowercase()))
    };
    let alphabets = (0..u32::BITS).filter(|bit| bits >> bit & 1 == 1);
    Some(alphabets.map(lacked_by).min_by_key(BTreeSet::len)?.into_iter().collect())
}
