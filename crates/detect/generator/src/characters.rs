//! The cost of each character within its class, in each language.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::{Context, Result};

use crate::classes::{Classes, EAST_ASIAN, NAMES, key, standard_characters, weight, with_cedilla};
use crate::corpus::Corpus;
use crate::cost;
use crate::layout::{BIT, CLASSES, Class, LANGUAGES, Language, PAGE, ROW};

/// A corpus with this many characters of a class is believed half way.
const HALF_BELIEF: f64 = 200.0;

pub struct Tables {
    pub pages: Vec<u8>,
    pub characters: Vec<u8>,
    pub rows: Vec<u8>,
}

pub fn tables(classes: &Classes, corpora: &[Corpus]) -> Result<Tables> {
    let estimator = Estimator::new(classes, corpora);
    let (mut rows, mut pages) = (Numbering::default(), Numbering::default());
    let mut directory = Vec::new();
    for first in (0..=u32::from(char::MAX)).step_by(PAGE) {
        let mut page = Vec::new();
        for point in first..first + PAGE as u32 {
            // Surrogates are never looked up.
            page.extend(rows.number(estimator.row(char::from_u32(point).unwrap_or(char::MAX)))?);
        }
        directory.extend(pages.number(page)?);
    }
    Ok(Tables { pages: directory, characters: pages.bytes, rows: rows.bytes })
}

/// Stores each distinct item once.
struct Numbering<T> {
    numbers: HashMap<T, usize>,
    bytes: Vec<u8>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), bytes: Vec::new() }
    }
}

impl<T: AsRef<[u8]> + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: T) -> Result<[u8; 2]> {
        let next = self.numbers.len();
        let number = *self.numbers.entry(item).or_insert_with_key(|item| {
            self.bytes.extend(item.as_ref());
            next
        });
        Ok(u16::try_from(number).context("too many distinct items")?.to_le_bytes())
    }
}

/// Probabilities within a class. Those of a class that was seldom seen add up to less than 1.
#[derive(Default)]
struct Shares {
    characters: HashMap<char, f64>,
    classes: [f64; CLASSES],
}

impl Shares {
    /// Averages corpora, each by the square root of how much of the class it has.
    fn observed<'a>(classes: &Classes, corpora: impl Iterator<Item = &'a Corpus>) -> Self {
        let mut shares = Self::default();
        let (mut votes, mut seen) = ([0.0; CLASSES], [0.0; CLASSES]);
        for corpus in corpora {
            let counts: Vec<_> = (corpus.counts.characters.iter())
                .flat_map(|(&key, &count)| {
                    both_cases(key).map(move |form| (form, flatten(classes.of(key), count)))
                })
                .collect();
            let mut totals = [0.0; CLASSES];
            counts.iter().for_each(|&(form, count)| totals[classes.of(form) as usize] += count);
            for (form, count) in counts {
                *shares.characters.entry(form).or_default() +=
                    count / totals[classes.of(form) as usize].sqrt();
            }
            for (class, total) in totals.into_iter().enumerate() {
                votes[class] += total.sqrt();
                seen[class] += total;
            }
        }
        shares.classes = seen.map(|seen| seen / (seen + HALF_BELIEF));
        for (&form, share) in &mut shares.characters {
            let class = classes.of(form) as usize;
            *share *= shares.classes[class] / votes[class];
        }
        shares
    }

    /// Trusts these shares so far, and gives the rest to `fallback`.
    fn mix(&self, character: char, class: Class, trust: f64, fallback: f64) -> f64 {
        let share = self.characters.get(&character).copied().unwrap_or_default();
        trust * share + (1.0 - trust * self.classes[class as usize]) * fallback
    }
}

/// A short field is a name or a noun, which has fewer of running text's commonest characters.
fn flatten(class: Class, count: f64) -> f64 {
    count.powf(match class {
        Class::Hangul => 0.75,
        Class::Han => 0.9,
        Class::Hiragana | Class::Punctuation => 0.85,
        _ => 1.0,
    })
}

fn both_cases(lower: char) -> impl Iterator<Item = char> {
    let upper = lower.to_uppercase().next().filter(|&upper| upper != lower && key(upper) == lower);
    [lower].into_iter().chain(upper)
}

/// [`weight`]s as probabilities within a class.
struct Guess {
    factors: HashMap<char, f64>,
    totals: [f64; CLASSES],
}

impl Guess {
    fn new(classes: &Classes, languages: &[Language]) -> Self {
        let factors = languages.iter().flat_map(|&language| standard_characters(language));
        let mut guess = Self { factors: factors.collect(), totals: [0.0; CLASSES] };
        for character in '\0'..=char::MAX {
            let class = classes.of(character);
            guess.totals[class as usize] += guess.weight(character, class);
        }
        guess
    }

    fn weight(&self, character: char, class: Class) -> f64 {
        weight(character, class) * self.factors.get(&character).unwrap_or(&1.0)
    }

    fn probability(&self, character: char, class: Class) -> f64 {
        self.weight(character, class) / self.totals[class as usize]
    }
}

struct Estimator<'a> {
    classes: &'a Classes,
    observed: Vec<Shares>,
    guess: Guess,
    east_asian_guesses: [Guess; EAST_ASIAN.len()],
}

impl<'a> Estimator<'a> {
    fn new(classes: &'a Classes, corpora: &[Corpus]) -> Self {
        let observe = |language| {
            Shares::observed(classes, corpora.iter().filter(|corpus| corpus.trains(language)))
        };
        Self {
            classes,
            observed: (0..LANGUAGES).map(observe).collect(),
            guess: Guess::new(classes, &[]),
            east_asian_guesses: EAST_ASIAN.map(|language| Guess::new(classes, &[language])),
        }
    }

    fn row(&self, character: char) -> [u8; ROW] {
        let class = self.classes.of(character);
        let mut row = [0; ROW];
        row[..LANGUAGES].copy_from_slice(&match class {
            Class::Han | Class::Hangul => self.east_asian_costs(character, class),
            _ => self.costs(with_cedilla(character), class),
        });
        row[LANGUAGES] = class as u8;
        let distance = (key(character) as i32 - character as i32) as i16;
        row[LANGUAGES + 1..].copy_from_slice(&distance.to_le_bytes());
        row
    }

    fn costs(&self, character: char, class: Class) -> [u8; LANGUAGES] {
        let guess = self.guess.probability(character, class);
        let (pooled_trust, trust) = match class {
            Class::Break | Class::Space | Class::Digit | Class::OtherLetter | Class::Junk => {
                return [cost(guess).round() as u8; LANGUAGES];
            }
            Class::Symbol | Class::Emoji | Class::WideAlphanumeric => (0.2, 0.2),
            Class::Punctuation | Class::WidePunctuation => (0.6, 0.7),
            _ => (0.7, 0.99),
        };
        let any = Language::Any as usize;
        let pooled = self.observed[any].mix(character, class, pooled_trust, guess);
        std::array::from_fn(|language| {
            let trust = if language == any { 0.0 } else { trust };
            cost(self.observed[language].mix(character, class, trust, pooled)).round() as u8
        })
    }

    /// Rounded to whole bits, so that thousands of characters share a row.
    fn east_asian_costs(&self, character: char, class: Class) -> [u8; LANGUAGES] {
        let bits = |probability| (cost(probability) / f64::from(BIT)).round() as u8;
        let mut own = [0; EAST_ASIAN.len()];
        for (index, language) in EAST_ASIAN.into_iter().enumerate() {
            let guess = self.east_asian_guesses[index].probability(character, class);
            own[index] = bits(self.observed[language as usize].mix(character, class, 0.9, guess));
        }
        let languages =
            EAST_ASIAN.iter().zip(own).filter(|(language, _)| !NAMES.contains(language));
        let mut costs =
            [languages.fold(u8::MAX, |least, (_, bits)| least.min(bits)) + 1; LANGUAGES];
        for (language, own) in EAST_ASIAN.into_iter().zip(own) {
            if class == Class::Han || language == Language::Korean {
                costs[language as usize] = own;
            }
        }
        costs.map(|bits| bits.saturating_mul(BIT as u8))
    }
}
