//! `cargo compare-library`: the library's calls beside their rivals.

mod bench;
mod calls;
mod columns;
mod lossy;
mod profiles;
mod streams;

use bench::Bench;
use clap::{Parser, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;
use utf8scan::Backend;
use utf8scan_benches::sample::{self, FRESH_BYTES};

/// Times the library's streams, lossy decoding, columns, profiles and single calls on fresh text,
/// with each kernel that this CPU has.
#[derive(Parser)]
#[command(bin_name = "cargo compare-library")]
struct Args {
    /// UTF-8 files, or folders of them. Without any, seeded text is generated
    paths: Vec<PathBuf>,
    /// The tables to print
    #[arg(long, value_delimiter = ',', default_value = "streams,lossy,columns,profiles,calls")]
    tables: Vec<Table>,
    /// Time only these kernels
    #[arg(long, value_delimiter = ',', value_parser = kernel)]
    kernels: Vec<Backend>,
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

fn kernel(name: &str) -> Result<Backend, &'static str> {
    Backend::available().find(|kernel| kernel.name() == name).ok_or("this CPU has no such kernel")
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut samples = sample::load(&args.paths)?;
    for sample in &mut samples {
        sample.text = sample.fresh(args.bytes);
    }
    let bench = Bench { samples, budget: Duration::from_millis(args.millis) };
    let kernels =
        if args.kernels.is_empty() { Backend::available().collect() } else { args.kernels };
    for (table, kernel) in
        args.tables.iter().flat_map(|table| kernels.iter().map(move |kernel| (table, kernel)))
    {
        kernel.force();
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
