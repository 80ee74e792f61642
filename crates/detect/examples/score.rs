//! Scores detection on labelled cases, beside chardetng, and prints Markdown tables.
//!
//! ```sh
//! cargo run --release -p utf8scan-detect --example score -- CASES.tsv...
//! ```
//!
//! Each line has a true encoding, a stratum and the bytes in hex, separated by tabs. If utf8scan
//! cannot decode that encoding, the true text's UTF-8 follows in hex. An answer is right when it
//! decodes to the true text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use clap::Parser;
use utf8scan_detect::{Decoder, Detection, Encoding, detect_among};

/// Scores detection on labelled cases, beside chardetng.
#[derive(Parser)]
struct Arguments {
    /// Lines of an encoding, a stratum, the bytes in hex and perhaps the true text in hex
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// Keep the cases in these encodings, and tell the detector so
    #[arg(long, value_delimiter = ',')]
    among: Vec<Encoding>,
    /// Keep the cases of this stratum
    #[arg(long)]
    stratum: Option<String>,
    /// Keep the cases in encodings that chardetng tries too
    #[arg(long)]
    shared: bool,
    /// List each answer that is wrong or flagged
    #[arg(long)]
    misses: bool,
    /// Fail unless the limits in this file hold: lines of a group, a measure, >= or <=, and a value
    #[arg(long)]
    limits: Option<PathBuf>,
}

/// The lower edges of the bands of confidence.
const BANDS: [f64; 7] = [0.0, 0.5, 0.7, 0.85, 0.97, 0.99, 0.9995];

/// The starts of the names of the encodings that chardetng does not try.
const NOT_SHARED: &str =
    "utf-16 utf-32 ibm4 ibm85 macintosh x-mac iso-8859-3 iso-8859-10 iso-8859-15 iso-8859-16";

/// Something to count. It is given as a percentage if its name says so.
type Measure = (&'static str, fn(&Outcome) -> bool);

const MEASURES: [Measure; 8] = [
    ("cases", |_| true),
    ("right%", |o| o.is_right),
    ("chardetng%", |o| o.rival_is_right),
    ("flagged%", |o| o.detection.is_ambiguous()),
    ("unknown%", |o| o.detection.encoding().is_none()),
    ("rewritten%", Outcome::is_rewritten),
    ("wrong-unflagged", |o| !o.is_right && !o.detection.is_ambiguous()),
    ("wrong-rewrites", |o| !o.is_right && o.is_rewritten()),
];

struct Outcome {
    label: String,
    stratum: String,
    /// The start of the true text, from near its first character beyond ASCII.
    excerpt: String,
    detection: Detection,
    is_right: bool,
    rival_is_right: bool,
}

impl Outcome {
    fn new(line: &str, arguments: &Arguments) -> Result<Option<Self>> {
        let [label, stratum, hex, ref rest @ ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("expected an encoding, a stratum and hex, separated by tabs");
        };
        let (truth, among) = (label.parse::<Encoding>().ok(), &arguments.among);
        if !among.is_empty() && !truth.is_some_and(|truth| among.contains(&truth))
            || arguments.shared && NOT_SHARED.split(' ').any(|start| label.starts_with(start))
            || arguments.stratum.as_ref().is_some_and(|wanted| wanted != stratum)
        {
            return Ok(None);
        }
        let bytes = hex::decode(hex)?;
        let text = match (truth.and_then(|truth| decode(truth, &bytes)), rest) {
            (Some(text), _) => text,
            (None, [text]) => String::from_utf8(hex::decode(text)?)?,
            (None, _) => bail!("the bytes do not decode as {label}, and no text is given"),
        };

        let detection = detect_among(&bytes, among);
        let mut rival = EncodingDetector::new(Iso2022JpDetection::Allow);
        rival.feed(&bytes, true);
        let rival = rival.guess(None, Utf8Detection::Allow).name().parse()?;
        let is_true = |encoding| decode(encoding, &bytes).is_some_and(|decoded| decoded == text);
        let ascii_start = text.chars().take_while(char::is_ascii).count();
        Ok(Some(Self {
            label: label.to_owned(),
            // Bytes that read both ways are two different tasks.
            stratum: match (stratum, truth) {
                ("ambiguous", Some(Encoding::UTF_8)) => "ambiguous-utf-8".to_owned(),
                ("ambiguous", _) => "ambiguous-legacy".to_owned(),
                _ => stratum.to_owned(),
            },
            excerpt: text.chars().skip(ascii_start.saturating_sub(12)).take(60).collect(),
            is_right: detection.encoding().is_some_and(is_true),
            rival_is_right: is_true(rival),
            detection,
        }))
    }

    fn is_rewritten(&self) -> bool {
        self.detection.is_safe_to_rewrite() && self.detection.encoding() != Some(Encoding::UTF_8)
    }
}

/// The text without its byte order mark, if it is well-formed.
fn decode(encoding: Encoding, bytes: &[u8]) -> Option<String> {
    let bytes = encoding.bom().and_then(|bom| bytes.strip_prefix(bom)).unwrap_or(bytes);
    let mut text = Vec::new();
    Decoder::new(encoding).decode(bytes, true, &mut text).ok()?;
    String::from_utf8(text).ok()
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut outcomes = Vec::new();
    for path in &arguments.cases {
        for_each_line(path, |line| {
            outcomes.extend(Outcome::new(line, &arguments)?);
            Ok(())
        })?;
    }
    ensure!(!outcomes.is_empty(), "no cases");

    let is_miss = |o: &&Outcome| arguments.misses && (!o.is_right || o.detection.is_ambiguous());
    outcomes.iter().filter(is_miss).for_each(print_miss);
    print_groups("Stratum", &outcomes, |outcome| outcome.stratum.clone());
    print_groups("True encoding", &outcomes, |outcome| outcome.label.clone());
    print_groups("Confidence from", &outcomes, |outcome| {
        let edge = BANDS.iter().rfind(|&&edge| edge <= outcome.detection.confidence());
        edge.unwrap_or(&0.0).to_string()
    });
    let Some(limits) = &arguments.limits else { return Ok(()) };
    for_each_line(limits, |line| check_limit(line, &outcomes))
}

/// Leaves out blank lines and comments.
fn for_each_line(path: &Path, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
    for (line, number) in text.trim_start_matches('\u{FEFF}').lines().zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            take(line).with_context(|| format!("{}:{number}", path.display()))?;
        }
    }
    Ok(())
}

fn print_miss(outcome: &Outcome) {
    let Outcome { label, stratum, excerpt, detection, .. } = outcome;
    let verdict = match (outcome.is_right, detection.is_ambiguous()) {
        (true, _) => "flagged",
        (false, true) => "wrong",
        (false, false) if outcome.is_rewritten() => "wrong-rewrite",
        (false, false) => "wrong-unflagged",
    };
    let candidates: Vec<_> = detection.candidates().take(3).collect();
    let misfit = detection.misfit().map(|misfit| misfit.to_string()).unwrap_or_default();
    println!("{verdict}\t{label}\t{stratum}\t{excerpt:?}\t{candidates:?}\t{misfit}");
}

fn measure((name, counts): Measure, group: &[&Outcome]) -> f64 {
    let count = group.iter().filter(|outcome| counts(outcome)).count() as f64;
    if name.ends_with('%') { (1e4 * count / group.len() as f64).round() / 100.0 } else { count }
}

fn print_groups(title: &str, outcomes: &[Outcome], name_of: impl Fn(&Outcome) -> String) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    outcomes.iter().for_each(|outcome| groups.entry(name_of(outcome)).or_default().push(outcome));
    println!("\n| {title} | {} |", MEASURES.map(|(name, _)| name).join(" | "));
    println!("|---|{}", "--:|".repeat(MEASURES.len()));
    for (name, group) in groups {
        println!("| {name} | {} |", MEASURES.map(|m| measure(m, &group).to_string()).join(" | "));
    }
}

/// A group is `ENCODING,.../STRATUM`, where `*` stands for any.
fn check_limit(line: &str, outcomes: &[Outcome]) -> Result<()> {
    let [group, name, sign, limit] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("expected a group, a measure, >= or <=, and a value");
    };
    let (labels, stratum) = group.split_once('/').context("expected ENCODING/STRATUM")?;
    let matches = |list: &str, name: &str| list == "*" || list.split(',').any(|item| item == name);
    let is_member = |o: &&Outcome| matches(labels, &o.label) && matches(stratum, &o.stratum);
    let members: Vec<_> = outcomes.iter().filter(is_member).collect();
    ensure!(!members.is_empty(), "no case is in {group}");
    let known = MEASURES.into_iter().find(|&(known, _)| known == name);
    let value = measure(known.with_context(|| format!("unknown measure {name}"))?, &members);
    let holds = match sign {
        ">=" => value >= limit.parse()?,
        "<=" => value <= limit.parse()?,
        _ => bail!("expected >= or <="),
    };
    ensure!(holds, "{group}: {name} is {value}, and must be {sign} {limit}");
    Ok(())
}
