//! `cargo compare-library`: the library's calls beside their rivals.

mod calls;
mod columns;
mod lossy;
mod profiles;
mod streams;

use clap::{Parser, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;
use utf8scan_benches::sample::{self, FRESH_BYTES, Sample};
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::{Work, best_times, geometric_mean};

/// Times the library's streams, lossy decoding, columns, profiles and single calls on fresh text.
#[derive(Parser)]
#[command(bin_name = "cargo compare-library")]
struct Args {
    /// UTF-8 files, or folders of them. Without any, seeded text is generated
    paths: Vec<PathBuf>,
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_value = "streams,lossy,columns,profiles,calls")]
    tables: Vec<Table>,
    /// In the table of calls, only those whose name holds this
    #[arg(long, default_value = "")]
    only: String,
    /// Milliseconds to spend on each cell, at least
    #[arg(long, default_value_t = 30)]
    millis: u64,
    /// The bytes of each text
    #[arg(long, default_value_t = FRESH_BYTES, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(4096..1 << 30))]
    bytes: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    Streams,
    Lossy,
    Columns,
    Profiles,
    Calls,
}

/// One way to do a job, which says whether it got the right answer.
type Contender<'a> = &'a dyn Fn() -> bool;

/// Our speed at a job in GB/s, and its ratio to the best rival's.
struct Cell {
    speed: f64,
    ratio: f64,
}

impl Cell {
    fn mean<'a>(cells: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let speed = geometric_mean(cells.clone().map(|cell| cell.speed));
        Self { speed, ratio: geometric_mean(cells.map(|cell| cell.ratio)) }
    }
}

struct Bench {
    samples: Vec<Sample>,
    budget: Duration,
}

impl Bench {
    /// Times `ours` beside `rivals` at a job of `len` bytes.
    fn race(&self, len: usize, ours: Contender<'_>, rivals: &[Contender<'_>]) -> Cell {
        let all = [&[ours], rivals].concat();
        let times = best_times(Work::Fresh, all.len(), self.budget, |contender, repeats| {
            assert!((0..repeats).all(|_| all[contender]()), "a wrong answer");
        });
        let best_rival = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
        Cell { speed: len as f64 / times[0] / 1e9, ratio: best_rival / times[0] }
    }

    /// Prints a row of cells for each sample, and the geometric mean of each column.
    fn print<const N: usize>(&self, title: &str, jobs: [&str; N], row: impl Fn(&str) -> [Cell; N]) {
        let mut rows = Vec::from_iter(self.samples.iter().map(|one| (&*one.name, row(&one.text))));
        let means = std::array::from_fn(|job| Cell::mean(rows.iter().map(|(_, row)| &row[job])));
        rows.push(("geometric mean", means));

        let mut lines = vec![["text"].into_iter().chain(jobs).map(String::from).collect()];
        for (name, cells) in rows {
            let cells = cells.map(|cell| format!("{} ({:.2}x)", figure(cell.speed), cell.ratio));
            lines.push([name.to_owned()].into_iter().chain(cells).collect());
        }
        table::print(title, &lines);
    }
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut samples = sample::load(&args.paths)?;
    for sample in &mut samples {
        sample.text = sample.fresh(args.bytes);
    }
    let bench = Bench { samples, budget: Duration::from_millis(args.millis) };
    for table in args.tables {
        match table {
            Table::Streams => streams::print(&bench),
            Table::Lossy => lossy::print(&bench),
            Table::Columns => columns::print(&bench),
            Table::Profiles => profiles::print(&bench),
            Table::Calls => calls::print(&bench, &args.only),
        }
    }
    Ok(())
}

/// Cuts `text` on character boundaries, into parts about as long as `len` says.
fn parts(mut text: &str, mut len: impl FnMut() -> usize) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let part;
        (part, text) = text.split_at(sample::boundary_before(text, len()));
        parts.push(part.as_bytes());
    }
    parts
}
