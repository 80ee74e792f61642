//! Checks the contenders of a row, and times those that pass.

use crate::process::{Places, Script};
use crate::rows::{Contender, Row};
use std::fmt;
use std::time::Duration;
use utf8scan_benches::timing::{self, Work};

pub type Outcome = Result<Timed, Untimed>;

pub struct Timed {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub note: String,
}

pub enum Untimed {
    /// A program or the input is not there.
    Missing(String),
    Wrong(anyhow::Error),
}

impl fmt::Display for Untimed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(what) => what.fmt(f),
            Self::Wrong(error) => write!(f, "failed: {error:#}"),
        }
    }
}

/// Quick commands are repeated until `budget` is spent.
pub fn row(row: Row, places: &Places, budget: Duration) -> Vec<(Contender, Outcome)> {
    let check = |contender: &Contender| {
        let script =
            Script::new(&contender.command, contender.input, places).map_err(Untimed::Missing)?;
        let input = places.inputs.join(contender.input.file_name());
        let output = row.verdict.check(&script, &input, !contender.command.contains("utf8scan"));
        Ok((script, output.map_err(Untimed::Wrong)?))
    };
    let checked: Vec<_> = row.contenders.iter().map(check).collect();

    // Checking read whole inputs, and a process starts with its parent's peak memory as its own.
    let _ = std::fs::write("/proc/self/clear_refs", "5");

    let passed: Vec<_> = checked.iter().flatten().collect();
    let mut peaks = vec![0; passed.len()];
    let times = timing::best_times(Work::Fresh, passed.len(), budget, |index, repeats| {
        let (script, first) = passed[index];
        for _ in 0..repeats {
            let run = script.run().expect("it has run before");
            assert_eq!(run.codes, first.codes, "a verdict changed between runs");
            peaks[index] = peaks[index].max(run.peak_bytes);
        }
    });

    let mut figures = times.into_iter().zip(peaks);
    let outcomes = checked.into_iter().map(|checked| {
        let (_, output) = checked?;
        let (seconds, peak_bytes) = figures.next().expect("each that passed has been timed");
        Ok(Timed { seconds, peak_bytes, note: row.verdict.note(&output, seconds) })
    });
    row.contenders.into_iter().zip(outcomes).collect()
}
