//! Finds the source packages and counts what is in them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use encoding_rs::{WINDOWS_1252, WINDOWS_1258};
use ferrous_opencc::{OpenCC, config::BuiltinConfig};
use fst::{Map, Streamer};
use unicode_normalization::UnicodeNormalization;

use crate::classes::Classes;
use crate::corpus::{Corpus, Counts};
use crate::layout::{Class, LATIN, Language, Language::*};
use crate::spellings::{ENGLISH, Words};

/// Lingua's languages, and ours that each trains.
const LINGUA: &[(&str, &[Language])] = &[
    ("albanian", &[Albanian, Western]),
    ("arabic", &[ArabicPersian]),
    ("armenian", &[]),
    ("azerbaijani", &[]),
    ("belarusian", &[UkrainianBelarusian]),
    ("bulgarian", &[RussianBulgarian]),
    ("catalan", &[Catalan, Western]),
    ("chinese", &[SimplifiedChinese]),
    ("croatian", &[CroatianSlovene]),
    ("czech", &[Czech]),
    ("danish", &[Scandinavian, Western]),
    ("dutch", &[Western]),
    ("english", &[Western]),
    ("esperanto", &[Esperanto]),
    ("estonian", &[Estonian]),
    ("finnish", &[Finnish]),
    ("french", &[French, Western]),
    ("german", &[German, Western]),
    ("greek", &[Greek]),
    ("hebrew", &[Hebrew]),
    ("hungarian", &[Hungarian]),
    ("icelandic", &[Icelandic]),
    ("irish", &[Irish]),
    ("italian", &[Italian, Western]),
    ("japanese", &[Japanese]),
    ("kazakh", &[]),
    ("korean", &[Korean]),
    ("latvian", &[Latvian]),
    ("lithuanian", &[Lithuanian]),
    ("macedonian", &[SerbianMacedonian]),
    ("persian", &[ArabicPersian]),
    ("polish", &[Polish]),
    ("portuguese", &[Portuguese, Western]),
    ("romanian", &[Romanian]),
    ("russian", &[RussianBulgarian]),
    ("serbian", &[SerbianMacedonian]),
    ("slovak", &[Slovak]),
    ("slovene", &[CroatianSlovene]),
    ("spanish", &[Spanish, Western]),
    ("swedish", &[Scandinavian, Western]),
    ("thai", &[Thai]),
    ("turkish", &[Turkish]),
    ("ukrainian", &[UkrainianBelarusian]),
    ("urdu", &[ArabicPersian]),
    ("vietnamese", &[Vietnamese]),
];

/// Lingua's models hold frequencies. They count as a text of this many letters.
const LINGUA_LETTERS: f64 = 300_000.0;
/// Names and product words are rarer words than running text has, so word counts are flattened.
const WORD_COUNT_POWER: f64 = 0.6;
/// Words of one character count extra, since the unigram costs are all that they are judged by.
const LONE_WORD: f64 = 6.0;
/// One name in this many shows how often half-width kana occur in Japanese.
const HALFWIDTH_STEP: usize = 150;

/// Lingua has no Maltese, so some of its common words show which letters it has, and where.
const MALTESE: &str = "għal għandu għall-ewwel tiegħu mingħajr wieħed waħda ħafna oħra taħt ħin \
    jaħdem ħdejn ftuħ biċċa ċar uffiċjali proċess soċjali ċentru ġie jiġi ġdid ġewwa reġjun liġi \
    lejn pajjiż żewġ użu iżda żmien każ żball Ingliż kwalità il-belt minn fuq kien dan u li ta'";

type Respell<'a> = &'a dyn Fn(&str) -> String;

pub fn load(classes: &Classes) -> Result<Vec<Corpus>> {
    let packages = packages()?;
    let folder = |name: &str| packages.get(name).with_context(|| format!("{name} is missing"));
    let opencc = OpenCC::from_config(BuiltinConfig::S2tw)?;
    let traditional = |text: &str| opencc.convert(text);

    let mut corpora = Vec::new();
    for &(name, languages) in LINGUA {
        let folder = folder(&format!("lingua-{name}-language-model"))?;
        corpora.extend(lingua(name, languages, folder, classes, &traditional)?);
    }
    corpora.push(maltese());
    corpora.extend(jieba(folder("jieba-rs")?, &traditional)?);
    corpora.extend(gimei(folder("gimei")?)?);
    Ok(corpora)
}

/// How the words of each language in Latin letters are spelled.
pub fn latin_words() -> Result<Vec<Words>> {
    let packages = packages()?;
    let mut all = vec![Words::of_text(vec![Maltese as usize], MALTESE)];
    for &(name, languages) in LINGUA {
        let mut trained: Vec<_> = languages.iter().map(|&language| language as usize).collect();
        trained.retain(|language| LATIN.contains(language));
        trained.extend((name == "english").then_some(ENGLISH));
        let folder = &packages[&format!("lingua-{name}-language-model")];
        if name == "vietnamese" {
            let text = with_separate_tones(&read(&folder.join("testdata/sentences.txt"))?);
            all.push(Words::of_text(trained, &text));
        } else if !trained.is_empty() {
            all.push(Words::of_ngrams(trained, &ngrams(&folder.join("models/ngrams.fst"))?));
        }
    }
    Ok(all)
}

fn lingua(
    name: &str,
    languages: &[Language],
    folder: &Path,
    classes: &Classes,
    traditional: Respell,
) -> Result<Vec<Corpus>> {
    let text = read(&folder.join("testdata/sentences.txt"))?;
    let sentences: Vec<_> = text.lines().filter(|line| is_intact(line, classes)).collect();
    let respelled = |languages, spell: Respell| {
        from_sentences(languages, sentences.iter().map(|line| spell(line)).collect())
    };
    let mut corpora = vec![respelled(languages, &str::to_owned)];
    match name {
        "chinese" => corpora.push(respelled(&[TraditionalChinese], traditional)),
        "vietnamese" => corpora.push(respelled(languages, &with_separate_tones)),
        // Lingua's n-grams leave out combining marks, which Thai cannot do without.
        "thai" => return Ok(corpora),
        _ => {}
    }
    let counts = from_ngrams(&folder.join("models/ngrams.fst"))?;
    corpora.push(Corpus { languages: languages.to_vec(), counts, sentences: Vec::new() });
    Ok(corpora)
}

fn maltese() -> Corpus {
    let mut corpus = from_sentences(&[Maltese], vec![MALTESE.to_owned(); 100]);
    // Any text in Latin letters can have an English word.
    corpus.counts.add("the quick brown fox jumps over the lazy dog", 100.0);
    corpus
}

fn jieba(folder: &Path, traditional: Respell) -> Result<Vec<Corpus>> {
    let mut corpora = Vec::new();
    let dictionary = read(&folder.join("src/data/dict.txt"))?;
    let in_traditional = traditional(&dictionary);
    for (language, words) in
        [(SimplifiedChinese, &dictionary), (TraditionalChinese, &in_traditional)]
    {
        corpora.push(from_dictionary(language, words.lines(), 1.0)?);
        for (language, part_of_speech) in [(ChineseLoans, " nrt"), (ChineseNames, " nr")] {
            let names = words.lines().filter(|line| line.ends_with(part_of_speech));
            corpora.push(from_dictionary(language, names, 0.2)?);
        }
    }
    // Japanese shares enough of the vocabulary for it to fill the gaps in a smaller source.
    let in_japanese = OpenCC::from_config(BuiltinConfig::T2jp)?.convert(&in_traditional);
    corpora.push(from_dictionary(Japanese, in_japanese.lines(), 0.02)?);

    Ok(corpora)
}

fn gimei(folder: &Path) -> Result<Vec<Corpus>> {
    let names = read(&folder.join("src/data/names.yml"))?;
    let addresses = read(&folder.join("src/data/addresses.yml"))?;
    let (given, family) = names.split_once("last_name:").context("gimei has no family names")?;
    // The later fields spell each name in kana.
    let readings = names.lines().flat_map(|line| line.split('\'').skip(3).step_by(2));
    let mut counts = Counts::default();
    readings.for_each(|reading| counts.add(reading, 0.1));
    Ok(vec![
        from_japanese_names(given, 0.3),
        from_japanese_names(family, 10.0),
        from_japanese_names(&addresses, 2.0),
        Corpus { languages: vec![Japanese], counts, sentences: Vec::new() },
        in_halfwidth_kana(&names),
    ])
}

/// Names as bank and payroll records spell them. News has none of this, so a few count as sentences.
fn in_halfwidth_kana(names: &str) -> Corpus {
    let narrow: BTreeMap<_, _> =
        ('ｦ'..='ﾟ').filter_map(|kana| Some((kana.nfkd().next()?, kana))).collect();
    let spell = |name: &str| name.nfd().filter_map(|kana| narrow.get(&kana)).collect();
    let names = names.lines().filter_map(|line| line.split('\'').nth(5)).map(spell);
    let mut corpus = from_sentences(&[Japanese], names.collect());
    corpus.sentences = corpus.sentences.into_iter().step_by(HALFWIDTH_STEP).collect();
    corpus
}

/// The folder into which Cargo has unpacked each dependency.
fn packages() -> Result<BTreeMap<String, PathBuf>> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--locked", "--format-version=1"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cargo metadata failed");
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let folders = packages.filter_map(|package| {
        let folder = Path::new(package["manifest_path"].as_str()?).parent()?;
        Some((package["name"].as_str()?.to_owned(), folder.to_owned()))
    });
    Ok(folders.collect())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Text from the web includes some that was decoded wrongly, which must not pass for language.
fn is_intact(sentence: &str, classes: &Classes) -> bool {
    let (bytes, _, _) = WINDOWS_1252.encode(sentence);
    let is_mojibake = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    !is_mojibake
        && !sentence.chars().any(|c| matches!(classes.of(c), Class::Junk | Class::Replacement))
}

/// Vietnamese as Windows-1258 has to spell it: most tones are combining marks.
fn with_separate_tones(text: &str) -> String {
    let is_tone = |mark: &char| "\u{300}\u{301}\u{303}\u{309}\u{323}".contains(*mark);
    let spell = |letter: String| {
        if !WINDOWS_1258.encode(&letter).2 {
            return letter;
        }
        let base = letter.nfd().filter(|part| !is_tone(part)).nfc();
        base.chain(letter.nfd().filter(is_tone)).collect()
    };
    text.chars().map(String::from).map(spell).collect()
}

fn from_sentences(languages: &[Language], sentences: Vec<String>) -> Corpus {
    let mut counts = Counts::default();
    sentences.iter().for_each(|sentence| counts.add(sentence, 1.0));
    Corpus { languages: languages.to_vec(), counts, sentences }
}

/// Reads jieba's lines: a word, its count and its part of speech.
fn from_dictionary<'a>(
    language: Language,
    lines: impl Iterator<Item = &'a str>,
    times: f64,
) -> Result<Corpus> {
    let mut counts = Counts::default();
    for line in lines {
        let mut fields = line.split(' ');
        let (word, count) = fields.next().zip(fields.next()).context("a word without a count")?;
        let times = if word.chars().count() == 1 { times * LONE_WORD } else { times };
        counts.add(word, times * count.parse::<f64>()?.powf(WORD_COUNT_POWER));
    }

    Ok(Corpus { languages: vec![language], counts, sentences: Vec::new() })
}

/// Reads gimei's lists, in which a line's first quoted field is a name as it is usually written.
fn from_japanese_names(list: &str, times: f64) -> Corpus {
    let mut counts = Counts::default();
    for name in list.lines().filter_map(|line| line.split('\'').nth(1)) {
        counts.add(name, times);
    }
    Corpus { languages: vec![JapaneseNames], counts, sentences: Vec::new() }
}

/// The frequency of each run of up to three letters within a word. Lingua's model gives the natural
/// logarithm of its last letter's probability after the others.
fn ngrams(path: &Path) -> Result<BTreeMap<Vec<char>, f64>> {
    let map = Map::new(fs::read(path).with_context(|| format!("cannot read {}", path.display()))?)?;
    let mut counts = BTreeMap::from([(Vec::new(), LINGUA_LETTERS)]);
    let mut ngrams = map.stream();
    while let Some((ngram, bits)) = ngrams.next() {
        let letters = str::from_utf8(ngram)?.chars();
        if letters.clone().count() <= 3 {
            let letters: Vec<_> = letters.collect();
            let starts = counts.get(&letters[..letters.len() - 1]).copied().unwrap_or_default();
            counts.insert(letters, f64::from_bits(bits).exp() * starts);
        }
    }
    Ok(counts)
}

fn from_ngrams(path: &Path) -> Result<Counts> {
    let mut counts = Counts::default();
    for (letters, count) in ngrams(path)? {
        match letters[..] {
            [only] => counts.characters.insert(only, count),
            [first, second] => counts.pairs.insert((first, second), count),
            _ => None,
        };
    }
    let mut counts = counts.by_key();
    if counts.pairs.is_empty() {
        return Ok(counts);
    }
    // Where no letter follows or precedes a letter, a word ends or starts.
    let (mut ends, mut starts) = (counts.characters.clone(), counts.characters.clone());
    for (&(first, second), count) in &counts.pairs {
        ends.entry(first).and_modify(|rest| *rest -= count);
        starts.entry(second).and_modify(|rest| *rest -= count);
    }
    counts.pairs.extend(ends.iter().map(|(&letter, count)| ((letter, ' '), count.max(0.0))));
    counts.pairs.extend(starts.iter().map(|(&letter, count)| ((' ', letter), count.max(0.0))));
    Ok(counts)
}
