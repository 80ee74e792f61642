//! Counts the right, wrong and refused rewrites in place, on the sets that detection is scored on.
//!
//! ```sh
//! cargo run --release -p utf8scan-engine --example score_fixes -- [--joined[=FIRST-LAST]] SET...
//! ```
//!
//! A line of a set has an encoding, a stratum, the bytes in hex, and perhaps the true text in hex.
//! With `--joined`, every ordered pair of encodings shares a file of each shape, once for each seed
//! in the range. Each remedy that would replace the file is tried too. Wrong rewrites and needless
//! refusals go to standard error. A wrong rewrite fails the run, unless its row is an extra one.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::{env, fs};

use fastrand::Rng;
use utf8scan_engine::fix::{Convert, Error, Fallback, Fix, Mode, Remedy, Repair};
use utf8scan_engine::{Encoding, Input};

/// Marks the rows that are not two files joined, in which there can be too little to tell by.
const EXTRA: &str = "extra: ";
/// A set has so many messages of one language in a row.
const MESSAGES: usize = 40;

/// What is joined: lines in the first encoding, the second's part, and lines in the first again.
const SHAPES: [(usize, Part, usize); 7] = [
    (60, Part::Lines(3), 0),
    (60, Part::Lines(10), 0),
    (60, Part::Lines(60), 0),
    (30, Part::Lines(3), 30),
    (60, Part::Lines(1), 0),
    (30, Part::Lines(1), 30),
    (60, Part::Word, 0),
];

enum Part {
    Lines(usize),
    Word,
}

/// What there is in one encoding to make files of.
#[derive(Default)]
struct Stock {
    messages: Vec<Text>,
    words: Vec<Text>,
}

#[derive(Clone, Default)]
struct Text {
    bytes: Vec<u8>,
    truth: Vec<u8>,
}

/// For each row: right, wrong, refused, and left as UTF-8 though it is not.
#[derive(Default)]
struct Scores(BTreeMap<String, [u32; 4]>);

fn main() -> ExitCode {
    let (flags, sets): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|word| word.starts_with("--joined"));
    let (mut scores, mut stocks) = (Scores::default(), BTreeMap::<String, Stock>::new());
    for set in sets {
        for case in fs::read_to_string(&set).expect("a set to read").lines() {
            let fields: Vec<_> = case.split('\t').collect();
            let (name, stratum, bytes) = (fields[0], fields[1], from_hex(fields[2]));
            let decoded = name.parse().map(|encoding: Encoding| encoding.decode_lossy(&bytes));
            let text =
                Text { truth: decoded.map_or_else(|_| from_hex(fields[3]), Vec::from), bytes };
            let stock = stocks.entry(name.into()).or_default();
            match stratum {
                _ if flags.is_empty() => {
                    scores.add(&format!("convert, {stratum}"), name, &convert(), &text);
                }
                "message" => stock.messages.push(text),
                "words" if !text.truth.contains(&b' ') => stock.words.push(text),
                _ => {}
            }
        }
    }
    stocks.retain(|_, stock| !stock.messages.is_empty() && !stock.words.is_empty());
    for flag in flags {
        let range = flag.split_once('=').map_or("1", |(_, range)| range);
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let [first, last] = [first, last].map(|seed| seed.parse().expect("a number for a seed"));
        (first..=last).for_each(|seed| join(&stocks, &mut Rng::with_seed(seed), &mut scores));
    }
    println!("{:<52} {:>7} {:>7} {:>7} {:>7}", "", "right", "wrong", "refused", "left");
    for (row, [right, wrong, refused, left]) in &scores.0 {
        println!("{row:<52} {right:>7} {wrong:>7} {refused:>7} {left:>7}");
    }
    let fails = |(row, [_, wrong, ..]): (&String, &[u32; 4])| *wrong > 0 && !row.starts_with(EXTRA);
    if scores.0.is_empty() || scores.0.iter().any(fails) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

fn convert() -> Fix {
    Fix::Convert(Convert::default())
}

fn join(stocks: &BTreeMap<String, Stock>, random: &mut Rng, scores: &mut Scores) {
    for (first, second) in stocks.keys().flat_map(|a| stocks.keys().map(move |b| (a, b))) {
        let fallback = second.parse::<Fallback>().ok().filter(|_| first == "utf-8");
        let rounds = if fallback.is_some() || first == second { 10 } else { 1 };
        for (before, part, after) in (0..rounds).flat_map(|_| &SHAPES) {
            let mut language = |name: &String| {
                random.choice(stocks[name].messages.chunks(MESSAGES)).expect("it has messages")
            };
            let (ours, theirs) = (language(first), language(second));
            let (theirs, count, middle) = match *part {
                Part::Lines(count) => (theirs, count, count.to_string()),
                Part::Word => (&stocks[second].words[..], 1, "a word".into()),
            };
            let (mut text, name) = (Text::default(), format!("{first} + {second}"));
            text.append(first, ours, *before, random);
            text.append(second, theirs, count, random);
            text.append(first, ours, *after, random);

            let extra = if count < 3 || *after > 0 { EXTRA } else { "" };
            let end = if *after > 0 { format!(" + {after}") } else { String::new() };
            let row = |verb: &str| format!("{extra}{verb}, {before} + {middle}{end}");
            let verb =
                if first == second { "convert, one encoding" } else { "convert, two encodings" };
            scores.add(&row(verb), &name, &convert(), &text);
            if fallback.is_some() {
                let repair = Fix::Repair(Repair { fallback, ..Repair::default() });
                scores.add(&row("repair --fallback"), &name, &repair, &text);
            }
        }
    }
}

impl Text {
    /// Adds `count` of these `lines`, which are in the encoding of this `name`.
    fn append(&mut self, name: &str, lines: &[Text], count: usize, random: &mut Rng) {
        let line_end: &[u8] = match name {
            "utf-16le" => b"\n\0",
            "utf-16be" => b"\0\n",
            "utf-32le" => b"\n\0\0\0",
            "utf-32be" => b"\0\0\0\n",
            _ => b"\n",
        };
        for line in (0..count).map(|_| &lines[random.usize(..lines.len())]) {
            self.bytes.extend([&line.bytes, line_end].concat());
            self.truth.extend([&line.truth[..], b"\n"].concat());
        }
    }
}

impl Scores {
    fn add(&mut self, row: &str, name: &str, fix: &Fix, text: &Text) {
        if let Some(remedy) = self.count(row, name, fix, text).filter(|remedy| remedy.is_sure) {
            let extra = if row.starts_with(EXTRA) { EXTRA } else { "" };
            self.count(&format!("{extra}remedies"), name, &remedy.fix, text);
        }
    }

    fn count(&mut self, row: &str, name: &str, fix: &Fix, text: &Text) -> Option<Remedy> {
        let mut output = Vec::new();
        let (column, remedy) =
            match fix.apply(Input::Bytes(&text.bytes), Mode::ReplaceNamed, &mut output) {
                Ok(fixed) if !fixed.is_change() => {
                    (if text.bytes == text.truth { 0 } else { 3 }, None)
                }
                Ok(fixed) if output != text.truth => {
                    let (ours, truth) =
                        (String::from_utf8_lossy(&output), String::from_utf8_lossy(&text.truth));
                    let lines =
                        ours.lines().zip(truth.lines()).filter(|(ours, truth)| ours != truth);
                    let lines: Vec<_> = lines.collect();
                    eprintln!(
                        "{row}: {name} as {:?}, {} lines: {:?}",
                        fixed.from,
                        lines.len(),
                        lines.first()
                    );
                    (1, None)
                }
                Ok(_) => (0, None),
                Err(Error::Refused(refusal)) => {
                    if !row.contains("two encodings") {
                        eprintln!("refused: {row}: {name}: {refusal} {:?}", refusal.readings);
                    }
                    (2, refusal.remedy.map(|remedy| *remedy))
                }
                Err(error) => panic!("{error}"),
            };
        self.0.entry(row.into()).or_default()[column] += 1;
        remedy
    }
}

fn from_hex(hex: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).expect("hex digits");
    (0..hex.len()).step_by(2).map(byte).collect()
}
