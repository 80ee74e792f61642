//! Scores the search for double-encoded text, and prints a Markdown table.
//!
//! ```sh
//! cargo run --release -p utf8scan-detect --example score_double -- CASES.tsv...
//! ```
//!
//! It takes the sets that `score` does. Each true text is searched as it is, and again after it was
//! misread in each code page.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use utf8scan_detect::Encoding;
use utf8scan_detect::double_encoded::find;

/// Scores the search for double-encoded text.
#[derive(Parser)]
struct Arguments {
    /// Lines of an encoding, a stratum, the bytes in hex and the true text in hex
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// List each finding in a true text, and each damaged text that has none
    #[arg(long)]
    misses: bool,
    /// Fail if less than this percentage is found in any stratum and code page
    #[arg(long, default_value_t = 0.0)]
    floor: f64,
    /// Fail if more true texts than this have a finding
    #[arg(long)]
    most_accused: Option<u32>,
}

const PAGES: [&str; 4] = ["windows-1252", "latin-1", "windows-1251", "macintosh"];

#[derive(Default)]
struct Counts {
    cases: u32,
    /// True texts with a finding.
    accused: u32,
    found: [u32; PAGES.len()],
}

fn misread(text: &str, page: &str) -> Result<String> {
    let characters = page.parse::<Encoding>()?.single_byte_characters().context("no code page")?;
    let read = |byte| if page == "latin-1" { char::from(byte) } else { characters[byte as usize] };
    Ok(text.bytes().map(read).collect())
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut strata = BTreeMap::<String, Counts>::new();
    for path in &arguments.cases {
        let cases = fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
        for line in cases.lines() {
            let [_, stratum, .., hex] = line.split('\t').collect::<Vec<_>>()[..] else {
                bail!("{path:?}: expected an encoding, a stratum and hex, separated by tabs");
            };
            let text = String::from_utf8(hex::decode(hex)?)?;
            let counts = strata.entry(stratum.to_owned()).or_default();
            counts.cases += 1;
            if let Some(found) = find(text.as_bytes(), 0..text.len()) {
                counts.accused += 1;
                let around =
                    found.span.start.saturating_sub(30)..text.len().min(found.span.end + 30);
                let around = String::from_utf8_lossy(&text.as_bytes()[around]);
                if arguments.misses {
                    println!("accused\t{}\t{:?}\t{around:?}", found.encoding, found.original);
                }
            }
            for (page, count) in PAGES.into_iter().zip(&mut counts.found) {
                let damaged = misread(&text, page)?;
                if find(damaged.as_bytes(), 0..damaged.len()).is_some() {
                    *count += 1;
                } else if arguments.misses {
                    println!("missed\t{page}\t{stratum}\t{:.80}", format!("{damaged:?}"));
                }
            }
        }
    }

    println!("| Stratum | cases | accused | {}% |", PAGES.join("% | "));
    println!("|---|{}", "--:|".repeat(2 + PAGES.len()));
    let accused: u32 = strata.values().map(|counts| counts.accused).sum();
    let mut least = 100.0_f64;
    for (stratum, Counts { cases, accused, found }) in strata {
        let shares = found.map(|count| 100.0 * f64::from(count) / f64::from(cases));
        least = shares.into_iter().fold(least, f64::min);
        let shares = shares.map(|share| format!("{share:.2}")).join(" | ");
        println!("| {stratum} | {cases} | {accused} | {shares} |");
    }
    ensure!(least >= arguments.floor, "only {least:.2}% are found in one stratum and code page");
    ensure!(arguments.most_accused.is_none_or(|most| accused <= most), "{accused} are accused");
    Ok(())
}
