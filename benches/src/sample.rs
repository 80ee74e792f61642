//! The text under test, and the workloads cut from it.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The size of a fresh workload: more than a branch predictor can learn.
pub const FRESH_BYTES: usize = 4_000_000;

/// A named, non-empty text.
pub struct Sample {
    /// What the tables call it.
    pub name: String,
    /// The text.
    pub text: String,
}

/// Seeded text of each kind.
pub fn generated() -> Vec<Sample> {
    crate::generate::texts().map(|(name, text)| Sample { name: name.into(), text }).collect()
}

/// The files under `paths`, or generated text if there are no paths.
pub fn load(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    if paths.is_empty() {
        return Ok(generated());
    }
    let mut samples = Vec::new();
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let entry = entry?;
        if entry.path().is_dir() {
            continue;
        }
        match Sample::read(entry.path()) {
            Ok(sample) => samples.push(sample),
            Err(error) => eprintln!("left out {:?}: {error:#}", entry.path()),
        }
    }
    ensure!(!samples.is_empty(), "found no UTF-8 text to time");
    Ok(samples)
}

/// Two texts that change kind as they go: at every line, and every few KiB.
pub fn mixes(samples: &[Sample]) -> [Sample; 2] {
    let mut rng = Rng::with_seed(1);
    [("mix by line", 1..=1), ("mix by KiB", 1024..=8192)].map(|(name, run)| {
        let lines: Vec<_> = samples.iter().map(Sample::lines).collect();
        let mut text = String::new();
        while text.len() < FRESH_BYTES {
            let lines = &lines[rng.usize(..lines.len())];
            let end = text.len() + rng.usize(run.clone());
            while text.len() < end {
                text.push_str(lines[rng.usize(..lines.len())]);
            }
        }
        Sample { name: name.into(), text }
    })
}

impl Sample {
    fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)?;
        ensure!(!text.is_empty(), "it is empty");
        let name = path.file_name().context("it has no name")?.to_string_lossy();
        Ok(Self { name: name.escape_debug().to_string().replace('|', "\\|"), text })
    }

    fn lines(&self) -> Vec<&str> {
        self.text.split_inclusive('\n').collect()
    }

    /// About `len` bytes of this text's lines, drawn at random.
    pub fn fresh(&self, len: usize) -> String {
        let (lines, mut rng) = (self.lines(), Rng::with_seed(2));
        let mut text = String::with_capacity(len);
        while text.len() < len {
            text.push_str(lines[rng.usize(..lines.len())]);
        }
        text.truncate(boundary_before(&text, len));
        text
    }

    /// `count` slices of random start and length, cut on character boundaries.
    pub fn slices(&self, count: usize, lengths: RangeInclusive<usize>) -> Vec<&[u8]> {
        let (text, mut rng) = (&self.text, Rng::with_seed(3));
        let mut slice = || {
            let len = rng.usize(lengths.clone());
            let rest = &text[boundary_before(text, rng.usize(..=text.len().saturating_sub(len)))..];
            let first = rest.chars().next().map_or(0, char::len_utf8);
            &rest.as_bytes()[..boundary_before(rest, len).max(first)]
        };
        (0..count).map(|_| slice()).collect()
    }
}

/// Cuts `text` on character boundaries, into parts about as long as `len` says.
pub fn parts(mut text: &str, mut len: impl FnMut() -> usize) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let part;
        (part, text) = text.split_at(boundary_before(text, len()));
        parts.push(part.as_bytes());
    }
    parts
}

/// `text` as consecutive records of 256 to 4,096 bytes.
pub fn records(text: &str) -> Vec<&[u8]> {
    let mut rng = Rng::with_seed(6);
    parts(text, || rng.usize(256..=4096))
}

/// The last character boundary of `text` at or before `at`.
pub fn boundary_before(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
