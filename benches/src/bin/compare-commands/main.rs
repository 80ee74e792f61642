//! `cargo compare-commands`: the `utf8scan` command beside the commands that people use today.

mod expected;
mod headline;
mod inputs;
mod legacy;
mod maker;
mod measure;
mod process;
mod records;
mod rows;
mod sweep;
mod verdict;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use process::Places;
use rows::RowName;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use sweep::Sweep;

/// Times the utf8scan command beside its rivals: whole processes, on cached files.
///
/// A first run checks each command's verdict. The best of at least three more is shown.
#[derive(Parser)]
#[command(bin_name = "cargo compare-commands")]
struct Args {
    /// UTF-8 files, or folders of them, to repeat to size. Without any, seeded text is generated
    paths: Vec<PathBuf>,
    /// Time only these rows
    #[arg(long, value_delimiter = ',', value_name = "ROW")]
    only: Vec<RowName>,
    /// Instead, time every verb from tiny to large input; or the jobs that have TEXT in their name
    #[arg(long, value_name = "TEXT", conflicts_with = "only")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    sweep: Option<String>,
    /// Multiply the size of every input by this
    #[arg(long, default_value_t = 1.0, value_name = "F")]
    scale: f64,
    /// Keep the inputs here, about 7 GB at full size [default: in the target folder]
    #[arg(long, value_name = "CACHE")]
    dir: Option<PathBuf>,
    /// Time this utf8scan, instead of building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Only make the inputs, and print the folder that holds them
    #[arg(long)]
    prepare: bool,
    /// Be the rival that maps a file and gives it to simdutf8
    #[arg(long, hide = true, value_name = "FILE")]
    simdutf8: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(path) = &args.simdutf8 {
        simdutf8::basic::from_utf8(&filebuffer::FileBuffer::open(path)?)?;
        return Ok(());
    }
    ensure!(args.scale > 0.0, "--scale must be more than 0");
    let this = env::current_exe()?;
    let target = this.ancestors().nth(2).context("cannot find the target folder")?;
    let names =
        if args.only.is_empty() { clap::ValueEnum::value_variants() } else { &args.only[..] };
    let sweep = args.sweep.as_deref().map(Sweep::matching).transpose()?;
    if args.prepare {
        let cache = args.dir.unwrap_or_else(|| target.join("compare-commands"));
        let wanted = match &sweep {
            Some(sweep) => sweep.inputs(),
            None => names.iter().flat_map(|name| name.row().inputs()).collect(),
        };
        println!("{}", maker::prepare(&cache, &args.paths, args.scale, &wanted)?.display());
        return Ok(());
    }

    let binary = match &args.binary {
        Some(binary) => std::path::absolute(binary)?,
        None => build(target)?,
    };
    let places = Places { inputs: prepare_in_child(&this)?, binary, this };
    let is_right = match sweep {
        Some(sweep) => sweep.run(&places, args.scale),
        None => headline::run(names, &places),
    };
    ensure!(is_right, "a command gave a wrong result");
    Ok(())
}

fn build(target: &Path) -> Result<PathBuf> {
    let status = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--package", "utf8scan-cli"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .status()?;
    ensure!(status.success(), "cannot build utf8scan");
    Ok(target.join("release/utf8scan").with_extension(env::consts::EXE_EXTENSION))
}

/// A process starts with its parent's peak memory as its own, so this one must stay small.
fn prepare_in_child(this: &Path) -> Result<PathBuf> {
    let mut command = Command::new(this);
    let output = command.arg("--prepare").args(env::args_os().skip(1)).stderr(Stdio::inherit());
    let output = output.output()?;
    ensure!(output.status.success(), "cannot make the inputs");
    Ok(String::from_utf8(output.stdout)?.trim_end().into())
}
