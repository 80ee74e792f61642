//! The cost of each class after each class, in each language.

use crate::classes::{Classes, EAST_ASIAN, NAMES};
use crate::corpus::Corpus;
use crate::cost;
use crate::layout::{BIT, CLASSES, Class, Class::*, LANGUAGES, LATIN, Language};

/// A class that was seen this many times is believed half way.
const HALF_BELIEF: f64 = 100.0;
/// Pairs of Han and of Hangul have only bonuses, so every such pair first pays this.
const UNLISTED_PAIR: f64 = 1.5 * BIT as f64;

/// ASCII has a fixed cost, so a Latin word within another script pays for being there when it ends.
const LATIN_WORD: f64 = 4.0 * BIT as f64;

/// What a letter beyond ASCII costs within a word, in every language that is written in Latin.
const ACCENTED_LETTER: f64 = 3.5 * BIT as f64;
/// The most that a sign such as £ or ° costs in those languages, outside a word.
const SIGN: f64 = 5.0 * BIT as f64;

type Matrix = [[f64; CLASSES]; CLASSES];

pub fn table(classes: &Classes, corpora: &[Corpus]) -> Vec<u8> {
    let counts: Vec<_> = corpora.iter().map(|corpus| count(classes, &corpus.sentences)).collect();
    // Each class in order, taken from a character that has it.
    let mut all = [Break; CLASSES];
    ('\0'..=char::MAX).map(|c| classes.of(c)).for_each(|class| all[class as usize] = class);

    let languages: Vec<_> = (0..LANGUAGES)
        .map(|language| {
            // A name is Han throughout, as a Chinese word is.
            let is_name = NAMES.iter().any(|&name| name as usize == language);
            let language = if is_name { Language::SimplifiedChinese as usize } else { language };
            let own = corpora.iter().zip(&counts).filter(|(corpus, _)| corpus.trains(language));
            let own: Vec<_> = own.map(|(_, counts)| counts).collect();
            let mut costs = estimate(all, &own, language == Language::Any as usize);
            adjust(all, &mut costs, LATIN.contains(&language));
            if EAST_ASIAN.iter().any(|&east_asian| east_asian as usize == language) {
                level_ascii_borders(all, &mut costs);
            }
            costs
        })
        .collect();
    (0..CLASSES * CLASSES)
        .flat_map(|at| languages.iter().map(move |costs| costs.as_flattened()[at].round() as u8))
        .collect()
}

fn estimate(all: [Class; CLASSES], counts: &[&Matrix], is_any: bool) -> Matrix {
    all.map(|previous| {
        let seen = all.map(|next| counts.iter().map(|n| n[previous as usize][next as usize]).sum());
        let total = seen.iter().sum::<f64>();
        let trust = if is_any { 0.3 } else { 0.96 } / (total + HALF_BELIEF);
        let guesses = all.map(|next| guess(previous, next, is_any));
        let guessed = (1.0 - trust * total) / guesses.iter().sum::<f64>();
        std::array::from_fn(|next| cost(trust * seen[next] + guessed * guesses[next]))
    })
}

/// Makes up for what the scorer leaves out. Above all, ASCII after ASCII costs the same in every
/// language, so no language may gain from how much ASCII it has.
fn adjust(all: [Class; CLASSES], costs: &mut Matrix, is_latin: bool) {
    let sparseness = costs[AsciiLower as usize][LatinLower as usize] - ACCENTED_LETTER;
    for (previous, row) in all.into_iter().zip(costs) {
        for (next, cost) in all.into_iter().zip(row) {
            let after_latin = script(previous) == Some(LatinLower);
            match next {
                Han | Hangul if previous == next => *cost += UNLISTED_PAIR,
                LatinLower | LatinUpper if is_latin && is_ascii(previous) => *cost -= sparseness,
                Symbol | Punctuation if is_latin && matches!(previous, Break | Space | Digit) => {
                    *cost = cost.min(SIGN);
                }

                Punctuation if is_latin && after_latin => *cost = cost.min(SIGN + f64::from(BIT)),
                _ if after_latin && script(next).is_some_and(|script| script != LatinLower) => {
                    *cost += LATIN_WORD;
                }
                _ => {}
            }
        }
    }
}

/// How East Asian text is spaced from ASCII depends on the writer and the record, so it must not
/// choose among those languages, as it would going by their news.
fn level_ascii_borders(all: [Class; CLASSES], costs: &mut Matrix) {
    // For each ASCII class, in bits: to leave it, to enter it, and to enter it after a space.
    let borders = [
        (Break, 0.0, 1.3, 2.0),
        (Space, 0.5, 2.5, 4.0),
        (Digit, 0.5, 5.0, 2.0),
        (AsciiLower, 6.0, 6.0, 3.0),
        (AsciiUpper, 4.0, 5.5, 2.0),
    ];
    let bit = f64::from(BIT);
    let start = costs[Break as usize];
    for (ascii, leave, enter, after_space) in borders {
        for other in all.into_iter().filter(|&class| !is_ascii(class)) {
            costs[ascii as usize][other as usize] = start[other as usize] + leave * bit;
        }
        for letter in [Han, Hiragana, Katakana, Hangul] {
            costs[letter as usize][ascii as usize] = enter * bit;
        }
        costs[Space as usize][ascii as usize] = after_space * bit;
    }
}

/// Counts in whole sentences, and in short fields cut from them, as records have.
fn count(classes: &Classes, sentences: &[String]) -> Matrix {
    let mut counts = [[0.0; CLASSES]; CLASSES];
    let mut add = |text: &str, times: f64| {
        let mut previous = Break;
        for next in text.chars().map(|character| classes.of(character)).chain([Break]) {
            counts[previous as usize][next as usize] += times;
            previous = next;
        }
    };
    for sentence in sentences {
        add(sentence, 1.0);
        for field in fields(classes, sentence) {
            add(&field, 0.5);
            let mut letters = field.chars();
            add(
                &letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters)
                    .collect::<String>(),
                0.5,
            );
            add(&field.to_uppercase(), 0.15);
            // Abbreviations.
            add(&field.chars().take(2).collect::<String>(), 0.5);
        }
    }
    counts
}

/// The words of a sentence, with those of scripts that have no spaces cut every few letters.
fn fields(classes: &Classes, sentence: &str) -> Vec<String> {
    let is_unspaced = |&c: &char| matches!(classes.of(c), Han | Hiragana | Katakana | Thai);
    let mut fields = Vec::new();
    for word in sentence.split([' ', '、', '。', '，']).filter(|word| !word.is_empty()) {
        let letters: Vec<_> = word.chars().collect();
        let len = if letters.iter().any(is_unspaced) { 3 } else { letters.len() };
        fields.extend(letters.chunks(len).map(String::from_iter));
    }
    fields
}

fn is_ascii(class: Class) -> bool {
    matches!(class, Break | Space | Digit | AsciiLower | AsciiUpper)
}

/// The writing system of a class of letters.
fn script(class: Class) -> Option<Class> {
    match class {
        AsciiLower | AsciiUpper | LatinLower | LatinUpper => Some(LatinLower),
        CyrillicLower | CyrillicUpper => Some(CyrillicLower),
        GreekLower | GreekUpper => Some(GreekLower),
        ArmenianLower | ArmenianUpper => Some(ArmenianLower),
        Han | Hiragana | Katakana => Some(Han),
        Hebrew | Arabic | Thai | HalfwidthKana | Hangul | OtherLetter | WideAlphanumeric => {
            Some(class)
        }
        _ => None,
    }
}

/// How readily `next` follows `previous` in text unlike the training sentences. Only
/// [`Language::Any`] is at home in every script.
fn guess(previous: Class, next: Class, is_any: bool) -> f64 {
    let is_upper = |class| {
        matches!(class, AsciiUpper | LatinUpper | CyrillicUpper | GreekUpper | ArmenianUpper)
    };

    let in_word = script(previous).is_some();
    match next {
        Replacement if previous == Replacement => 0.02,
        Replacement => 0.003,
        Junk => 0.0002,
        Break | Space => 1.0,
        Digit => 0.1,
        Accent if in_word || previous == Accent => 0.03,
        Accent => 0.0005,
        Emoji if previous == Emoji => 2.0,
        Emoji if is_any => {
            if in_word {
                0.02
            } else {
                0.3
            }
        }
        Emoji => 0.02,
        Symbol if in_word => 0.05,
        Symbol => 0.3,
        Punctuation => 0.3,
        WidePunctuation => 0.01,
        _ if script(previous) == script(next) => match (is_upper(previous), is_upper(next)) {
            (false, true) => 0.03,
            (true, true) => 1.0,
            _ => 4.0,
        },
        AsciiLower | AsciiUpper if in_word => 0.02,
        AsciiLower | AsciiUpper => 0.5,
        _ if previous == Accent || previous == Replacement => 0.3,
        _ if in_word && !is_ascii(previous) => 0.001,
        _ if in_word => 0.005,
        HalfwidthKana | WideAlphanumeric => 0.02,
        _ if is_any && is_ascii(previous) => 0.3,
        _ => 0.02,
    }
}
