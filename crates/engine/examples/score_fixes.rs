//! Counts the right, wrong and refused rewrites in place, on the sets that detection is scored on.
//!
//! ```sh
//! cargo run --release -p utf8scan-engine --example score_fixes -- [--joined] SET...
//! ```
//!
//! A line of a set has an encoding, a stratum, the bytes in hex, and perhaps the true text in hex.
//! With `--joined`, every ordered pair of encodings shares a file, the second from three lines to
//! half of it. Each remedy that would replace the file is tried too. Wrong rewrites and needless
//! refusals go to standard error.

use std::collections::BTreeMap;
use std::{env, fs};

use fastrand::Rng;
use utf8scan_engine::fix::{Convert, Error, Fallback, Fix, Mode, Remedy, Repair};
use utf8scan_engine::{Encoding, Input};

#[derive(Clone, Default)]
struct Text {
    bytes: Vec<u8>,
    truth: Vec<u8>,
}

/// For each row: right, wrong, refused, and left as UTF-8 though it is not.
#[derive(Default)]
struct Scores(BTreeMap<String, [u32; 4]>);

fn main() {
    let (flags, sets): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word == "--joined");
    let (mut scores, mut lines) = (Scores::default(), BTreeMap::<String, Vec<Text>>::new());
    for set in sets {
        for case in fs::read_to_string(&set).expect("a set to read").lines() {
            let fields: Vec<_> = case.split('\t').collect();
            let (name, stratum, bytes) = (fields[0], fields[1], from_hex(fields[2]));
            let decoded = name.parse().map(|encoding: Encoding| encoding.decode_lossy(&bytes));
            let text =
                Text { truth: decoded.map_or_else(|_| from_hex(fields[3]), Vec::from), bytes };
            if flags.is_empty() {
                scores.add(&format!("convert, {stratum}"), name, &convert(), &text);
            } else if stratum == "message" {
                lines.entry(name.into()).or_default().push(text);
            }
        }
    }
    join(&lines, &mut scores);
    println!("{:<40} {:>7} {:>7} {:>7} {:>7}", "", "right", "wrong", "refused", "left");
    for (row, [right, wrong, refused, left]) in scores.0 {
        println!("{row:<40} {right:>7} {wrong:>7} {refused:>7} {left:>7}");
    }
}

fn convert() -> Fix {
    Fix::Convert(Convert::default())
}

fn join(lines: &BTreeMap<String, Vec<Text>>, scores: &mut Scores) {
    let mut random = Rng::with_seed(1);
    let mut append = |text: &mut Text, name: &str, count: usize| {
        // A set has forty messages of one language in a row.
        let languages: Vec<_> = lines[name].chunks(40).collect();
        let language = languages[random.usize(..languages.len())];
        let line_end: &[u8] = match name {
            "utf-16le" => b"\n\0",
            "utf-16be" => b"\0\n",
            "utf-32le" => b"\n\0\0\0",
            "utf-32be" => b"\0\0\0\n",
            _ => b"\n",
        };
        for line in (0..count).map(|_| &language[random.usize(..language.len())]) {
            text.bytes.extend([&line.bytes, line_end].concat());
            text.truth.extend([&line.truth[..], b"\n"].concat());
        }
    };
    for (first, second) in lines.keys().flat_map(|a| lines.keys().map(move |b| (a, b))) {
        let fallback = second.parse::<Fallback>().ok().filter(|_| first == "utf-8");
        let rounds = if fallback.is_some() || first == second { 10 } else { 1 };
        for count in [3, 10, 60].repeat(rounds) {
            let (mut text, name) = (Text::default(), format!("{first} + {second}"));
            append(&mut text, first, 60);
            append(&mut text, second, count);
            let kind = if first == second { "one encoding" } else { "two encodings" };
            scores.add(&format!("convert, {kind}, 60 + {count}"), &name, &convert(), &text);
            if fallback.is_some() {
                let repair = Fix::Repair(Repair { fallback, ..Repair::default() });
                scores.add(&format!("repair --fallback, 60 + {count}"), &name, &repair, &text);
            }
        }
    }
}

impl Scores {
    fn add(&mut self, row: &str, name: &str, fix: &Fix, text: &Text) {
        if let Some(remedy) = self.count(row, name, fix, text).filter(|remedy| remedy.is_sure) {
            self.count("remedies", name, &remedy.fix, text);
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
