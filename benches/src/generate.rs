//! Seeded text with the byte patterns of real scripts, for when the user gives none.

use fastrand::Rng;
use std::ops::RangeInclusive;

const SAMPLE_BYTES: usize = 400_000;
const LATIN: RangeInclusive<char> = 'a'..='z';

/// A kind of text, as far as a validator can tell.
struct Kind {
    name: &'static str,
    letters: RangeInclusive<char>,
    /// The share of words that use `letters`. The others are ASCII.
    words: f32,
    /// The share of such a word's letters that come from `letters`.
    within_word: f32,
    /// The share of words that typographic punctuation follows.
    punctuation: f32,
}

#[rustfmt::skip]
const KINDS: [Kind; 9] = [
    Kind { name: "ascii",    letters: LATIN,       words: 0.0,   within_word: 0.0, punctuation: 0.0 },
    Kind { name: "sparse",   letters: 'à'..='ü',   words: 0.015, within_word: 0.3, punctuation: 0.005 },
    Kind { name: "accented", letters: 'à'..='ž',   words: 0.3,   within_word: 0.2, punctuation: 0.01 },
    Kind { name: "cyrillic", letters: 'а'..='я',   words: 0.95,  within_word: 1.0, punctuation: 0.001 },
    Kind { name: "greek",    letters: 'α'..='ω',   words: 0.5,   within_word: 1.0, punctuation: 0.02 },
    Kind { name: "thai",     letters: 'ก'..='ฮ',   words: 0.9,   within_word: 1.0, punctuation: 0.0 },
    Kind { name: "han",      letters: '一'..='龥', words: 0.9,   within_word: 1.0, punctuation: 0.1 },
    Kind { name: "hangul",   letters: '가'..='힣', words: 0.8,   within_word: 1.0, punctuation: 0.01 },
    Kind { name: "emoji",    letters: '😀'..='🙏', words: 0.7,   within_word: 1.0, punctuation: 0.1 },
];

/// The name and some text of each kind, the same on every run.
pub fn texts() -> impl Iterator<Item = (&'static str, String)> {
    let mut rng = Rng::with_seed(3629);
    KINDS.iter().map(move |kind| (kind.name, kind.text(&mut rng)))
}

impl Kind {
    fn text(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        while text.len() < SAMPLE_BYTES {
            let share = if rng.f32() < self.words { self.within_word } else { 0.0 };
            for _ in 0..rng.usize(1..10) {
                let letters = if rng.f32() < share { self.letters.clone() } else { LATIN };
                text.push(rng.char(letters));
            }
            if rng.f32() < self.punctuation {
                text.push(rng.char('‘'..='…'));
            }
            text.push(if rng.usize(..12) == 0 { '\n' } else { ' ' });
        }
        text
    }
}
