//! Counts of characters and of pairs of characters.

use std::collections::BTreeMap;

use crate::classes::key;
use crate::layout::Language;

/// Counts by [`key`]. The maps are ordered, so that sums, and with them the tables, are repeatable.
#[derive(Clone, Default)]
pub struct Counts {
    pub characters: BTreeMap<char, f64>,
    pub pairs: BTreeMap<(char, char), f64>,
}

impl Counts {
    /// Counts `text`, between separators, `times` times.
    pub fn add(&mut self, text: &str, times: f64) {
        let mut previous = ' ';
        for next in text.chars().map(key).chain([' ']) {
            *self.characters.entry(next).or_default() += times;
            *self.pairs.entry((previous, next)).or_default() += times;
            previous = next;
        }
    }

    /// Adds up the counts of characters that have one key.
    pub fn by_key(self) -> Self {
        let mut merged = Self::default();
        for (character, count) in self.characters {
            *merged.characters.entry(key(character)).or_default() += count;
        }
        for ((first, second), count) in self.pairs {
            *merged.pairs.entry((key(first), key(second))).or_default() += count;
        }
        merged
    }
}

/// What one source says of one language.
#[derive(Clone, Default)]
pub struct Corpus {
    /// The languages of the model that it trains, besides [`Language::Any`].
    pub languages: Vec<Language>,
    pub counts: Counts,
    /// Running text, with its case and punctuation, if the source has any.
    pub sentences: Vec<String>,
}

impl Corpus {
    pub fn trains(&self, language: usize) -> bool {
        language == Language::Any as usize
            || self.languages.iter().any(|&trained| trained as usize == language)
    }
}
