//! `cargo compare`: each of our kernels beside its rivals, on your text or on generated text.

mod chart;
mod contenders;
mod grid;
mod large;
mod throughput;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use clap::{Parser, ValueEnum};
use contenders::{Field, READING};
use std::path::PathBuf;
use std::time::Duration;
use utf8scan_benches::sample;

/// Times utf8scan's kernels beside simdutf, simdutf8, std and a loop that only reads.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
struct Args {
    /// UTF-8 files, or folders of them. Without any, seeded text is generated
    paths: Vec<PathBuf>,
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_value = "hot,fresh,records,short")]
    tables: Vec<Table>,
    /// Time only these contenders
    #[arg(long, value_delimiter = ',', value_parser = contenders::NAMES)]
    only: Vec<String>,
    /// Milliseconds to spend on each row, at least
    #[arg(long, default_value_t = 200)]
    millis: u64,
    /// Slices in each row of the short table
    #[arg(long, default_value_t = 200_000, value_parser = positive())]
    slices: usize,
    /// The longest input to make, in bytes
    #[arg(long, default_value_t = 1_000_000_000, value_parser = positive())]
    longest: usize,
    /// Also draw the means of the hot, fresh, records and short tables into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    /// Each file, over and over
    Hot,
    /// Each file's lines in random order, and mixes of all files
    Fresh,
    /// The same lines, as records of 256 to 4,096 bytes
    Records,
    /// Random slices of up to 1 KiB
    Short,
    /// Each file at fixed lengths, aligned and not, with every loss listed
    Grid,
    /// The same grid for `parallel::from_utf8` against `from_utf8`
    ParallelGrid,
    /// The longest input: valid, with an error at its end, and on all threads
    Large,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let samples = sample::load(&args.paths)?;
    let wanted = |name: &str| args.only.is_empty() || args.only.iter().any(|only| only == name);
    let budget = Duration::from_millis(args.millis);
    let field = Field::of_kernels(wanted, budget);
    anyhow::ensure!(
        field.names.iter().any(|name| *name != READING),
        "this CPU has no validator among {:?}",
        args.only
    );
    // A loop that is built for bandwidth is no limit for a few bytes.
    let validates = |name: &str| wanted(name) && name != READING;
    let without_limit = Field::of_kernels(validates, budget);
    let [by_line, by_kib] = sample::mixes(&samples);
    let mut panels = Vec::new();
    let mut plot = |title, unit: f64, times: Vec<f64>| {
        panels.push((title, times.iter().map(|time| unit / time).collect()));
    };
    for table in &args.tables {
        match table {
            Table::Hot => plot("Long and hot, GB/s", 1e-9, throughput::hot(&field, &samples)),
            Table::Fresh => plot(
                "Long text, GB/s",
                1e-9,
                throughput::fresh(&field, &samples, [&by_line, &by_kib]),
            ),
            Table::Records => {
                plot("Records, GB/s", 1e-9, throughput::records(&without_limit, &samples))
            }
            Table::Short => plot(
                "1 to 1,024 bytes, million/s",
                1e-6,
                throughput::short(&without_limit, &samples, args.slices),
            ),
            // A grid has hundreds of cells, so each gets less time than a row.
            Table::Grid => {
                grid::print(&Field::of_kernels(validates, budget / 20), &samples, args.longest)
            }
            Table::ParallelGrid => {
                grid::print(&Field::of_entry_points(budget / 20), &samples, args.longest)
            }
            Table::Large => large::print(&by_kib, args.longest, 10 * budget),
        }
    }
    if let Some(path) = &args.chart {
        anyhow::ensure!(!panels.is_empty(), "a chart needs the hot, fresh, records or short table");
        chart::draw(path, &without_limit.names, &panels)
            .with_context(|| format!("cannot draw {path:?}"))?;
    }
    Ok(())
}
