//! The cost of each Latin letter after the two before it, in each language.

use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::{ISO_8859_3, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257};

use crate::classes::{Classes, key};
use crate::cost;
use crate::layout::{
    BIT, Class::*, LANGUAGES, LATIN, Language::Maltese, SPELLING, SPELLING_BUCKET,
    SPELLING_BUCKETS, SPELLING_SLOTS, UNLISTED_SPELLING, locate_spelling,
};

/// English is numbered after the languages of the model.
pub const ENGLISH: usize = LANGUAGES;

/// The share of a language's words that are from any of the others.
const FOREIGN: f64 = 0.01;
/// The same for a language of which there is only a list of words.
const FOREIGN_IN_LIST: f64 = 0.5;
/// The share of letters that take no notice of the furthest one before them.
const FORGETFUL: f64 = 0.07;
/// A context that is this share of a text is believed half way.
const HALF_BELIEF: f64 = 3e-6;
/// Letters beyond ASCII are what encodings differ on, so their spellings count this much more.
const BEYOND_ASCII: f64 = 12.0;

/// Three keys, of which a space is either end of a word. A shorter run starts with NULs.
type Run = [char; 3];
type Shares = BTreeMap<Run, f64>;

/// The spellings of one source.
pub struct Words {
    languages: Vec<usize>,
    counts: Shares,
}

impl Words {
    pub fn of_text(languages: Vec<usize>, text: &str) -> Self {
        let is_letter = |c: char| c.is_alphabetic() || ('\u{300}'..='\u{36F}').contains(&c);
        let mut counts = Shares::new();
        for word in text.split(|c| !is_letter(c)).filter(|word| !word.is_empty()) {
            let mut run = ['\0', '\0', ' '];
            for next in word.chars().map(key).chain([' ']) {
                run = [run[1], run[2], next];
                *counts.entry(run).or_default() += 1.0;
            }
        }
        Self { languages, counts }
    }

    /// `ngrams` lie within words. Where no letter follows or precedes one, a word ends or starts.
    pub fn of_ngrams(languages: Vec<usize>, ngrams: &BTreeMap<Vec<char>, f64>) -> Self {
        let mut counts = Shares::new();
        for (letters, &count) in ngrams {
            let runs: &[_] = match letters.iter().map(|&letter| key(letter)).collect::<Vec<_>>()[..]
            {
                [a] => &[(['\0', ' ', a], 1.0), ([' ', a, ' '], 1.0)],
                [a, b] => &[
                    (['\0', ' ', b], -1.0),
                    ([' ', a, ' '], -1.0),
                    ([' ', b, ' '], -1.0),
                    ([' ', a, b], 1.0),
                    ([a, b, ' '], 1.0),
                ],
                [a, b, c] => &[
                    ([' ', b, ' '], 1.0),
                    ([' ', b, c], -1.0),
                    ([a, b, ' '], -1.0),
                    ([a, b, c], 1.0),
                ],
                _ => &[],
            };
            runs.iter().for_each(|(run, sign)| *counts.entry(*run).or_default() += sign * count);
        }
        // Text from the web includes some that was read as Windows-1252, such as Turkish with ý.
        let count = |letter: char| ngrams.get(&vec![letter]).copied().unwrap_or_default();
        let is_stand_in = |letter: char| {
            let byte = WINDOWS_1252.encode(&letter.to_string()).0.into_owned();
            [WINDOWS_1250, WINDOWS_1254, WINDOWS_1257, ISO_8859_3].iter().any(|encoding| {
                let meant = encoding.decode(&byte).0;
                byte.len() == 1
                    && meant
                        .chars()
                        .any(|meant| meant != letter && 3.0 * count(meant) > count(letter))
            })
        };
        let letters: BTreeSet<_> = counts.keys().flatten().copied().collect();
        let stand_ins: Vec<_> = letters.into_iter().filter(|&letter| is_stand_in(letter)).collect();
        counts.retain(|run, count| *count > 1e-6 && !run.iter().any(|c| stand_ins.contains(c)));
        // Lingua counts in lower case, which hides the Turkish capital of i.
        if count('ı') > count('i') / 4.0 {
            for (run, count) in counts.clone().into_iter().filter(|(run, _)| run.contains(&'i')) {
                let is_first = run.windows(2).any(|pair| pair == [' ', 'i']);
                let dotted = run.map(|letter| if letter == 'i' { 'İ' } else { letter });
                counts.insert(dotted, count / if is_first { 2.0 } else { 32.0 });
            }
        }
        Self { languages, counts }
    }
}

pub fn table(classes: &Classes, sources: &[Words]) -> Vec<u8> {
    let is_latin = |c: char| {
        let class = classes.of(c);
        c.is_ascii() || c < 'Ͱ' && matches!(class, LatinLower | LatinUpper | Accent)
    };
    let languages = || LATIN.chain([ENGLISH]);
    let pool = pooled(sources, &languages().collect::<Vec<_>>(), is_latin);
    let models: Vec<_> = languages()
        .map(|language| {
            let own = pooled(sources, &[language], is_latin);
            let foreign = if language == Maltese as usize { FOREIGN_IN_LIST } else { FOREIGN };
            Model::new(&mix([(&own, 1.0 - foreign), (&pool, foreign)]))
        })
        .collect();

    // A run that is left out is judged by its end, so keep those for which that is most wrong.
    let worth = |run: &Run| {
        let weight = if run.iter().all(char::is_ascii) { 1.0 } else { BEYOND_ASCII };
        let share: f64 = models.iter().map(|model| model.divergence(*run)).sum();
        match run {
            ['\0', '\0', _] => f64::INFINITY,
            ['\0', ..] => 4.0 * weight * share,
            _ => weight * share,
        }
    };
    let mut runs: BTreeSet<_> = models[0].shares.keys().copied().collect();
    let letters: Vec<_> = runs.iter().filter(|run| run[1] == '\0').map(|run| run[2]).collect();
    runs.extend(letters.iter().flat_map(|&a| letters.iter().map(move |&b| ['\0', a, b])));
    let mut runs: Vec<_> = runs.into_iter().map(|run| (worth(&run), run)).collect();
    runs.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut table = vec![0; SPELLING_BUCKETS * SPELLING_BUCKET];
    for (_, run) in runs {
        let (bucket, fingerprint) = locate_spelling(run.map(u32::from));
        let bucket = &mut table[bucket * SPELLING_BUCKET..][..SPELLING_BUCKET];
        let (fingerprints, rows) = bucket.split_at_mut(2 * SPELLING_SLOTS);
        let (fingerprints, fingerprint) =
            (fingerprints.as_chunks_mut().0, fingerprint.to_le_bytes());
        let free = fingerprints.iter().position(|stored| *stored == [0; 2]);
        if let Some(slot) = free.filter(|_| !fingerprints.contains(&fingerprint)) {
            fingerprints[slot] = fingerprint;
            for (stored, model) in rows[slot * SPELLING..].iter_mut().zip(&models) {
                *stored = cost(model.chance(run)).round() as u8;
            }
        }
    }
    table
}

/// The runs of these `languages` that have only `wanted` keys. Each source has an equal share.
fn pooled(sources: &[Words], languages: &[usize], wanted: impl Fn(char) -> bool) -> Shares {
    let sources =
        sources.iter().filter(|words| words.languages.iter().any(|l| languages.contains(l)));
    let mut shares = mix(sources.map(|words| (&words.counts, 1.0)));
    shares.retain(|run, _| run.iter().all(|&key| wanted(key)));
    shares
}

/// Adds up counts, each scaled to the given total.
fn mix<'a>(parts: impl IntoIterator<Item = (&'a Shares, f64)>) -> Shares {
    let mut mixed = Shares::new();
    for (counts, weight) in parts {
        let total: f64 = counts.values().sum();
        counts.iter().for_each(|(run, n)| *mixed.entry(*run).or_default() += weight * n / total);
    }
    mixed
}

/// The share of a language's text that each run and each context is.
#[derive(Default)]
struct Model {
    shares: Shares,
    contexts: BTreeMap<[char; 2], f64>,
}

impl Model {
    fn new(shares: &Shares) -> Self {
        let mut model = Self::default();
        for (&run, share) in shares {
            for run in std::iter::successors(Some(run), |&run| shorter(run)) {
                *model.shares.entry(run).or_default() += share;
                *model.contexts.entry([run[0], run[1]]).or_default() += share;
            }
        }
        model
    }

    fn context(&self, [first, second, _]: Run) -> f64 {
        self.contexts.get(&[first, second]).copied().unwrap_or_default()
    }

    /// The probability of the last letter of `run` after the others.
    fn chance(&self, run: Run) -> f64 {
        let (share, context) =
            (self.shares.get(&run).copied().unwrap_or_default(), self.context(run));
        let Some(shorter) = shorter(run) else { return (share / context).max(HALF_BELIEF / 4.0) };
        let trust = (1.0 - FORGETFUL) / (context + HALF_BELIEF);
        trust * share + (1.0 - trust * context) * self.chance(shorter)
    }

    /// What it loses to take `run` for its shorter end.
    fn divergence(&self, run: Run) -> f64 {
        let unlisted = if run[0] == '\0' { UNLISTED_SPELLING } else { 0 };
        let (long, short) = (
            self.chance(run),
            self.chance(shorter(run).unwrap_or(run))
                * (-f64::from(unlisted) / f64::from(BIT)).exp2(),
        );
        self.context(run) * (long * (long / short).ln() - long + short)
    }
}

fn shorter(run: Run) -> Option<Run> {
    match run {
        ['\0', '\0', _] => None,
        ['\0', _, last] => Some(['\0', '\0', last]),
        [_, second, last] => Some(['\0', second, last]),
    }
}
