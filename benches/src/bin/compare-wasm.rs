//! `cargo compare-wasm`: the `simd128` kernel beside simdutf8's, under node.

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use utf8scan_benches::sample::{self, FRESH_BYTES};
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::geometric_mean;

const RUNNER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/simd/run-wasm.mjs");

/// Times utf8scan beside simdutf8 in WebAssembly. Needs node.
#[derive(Parser)]
#[command(bin_name = "cargo compare-wasm")]
struct Args {
    /// utf8scan-simd's `race_in_wasm` example, built in release mode with `+simd128`
    program: PathBuf,
    /// UTF-8 files, or folders of them. Without any, seeded text is generated
    paths: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let row = |name: &str, speeds: [[f64; 2]; 2]| {
        let cells = speeds.map(|[ours, theirs]| {
            format!("{} / {} = {:.2}x", figure(ours), figure(theirs), ours / theirs)
        });
        [name.to_string()].into_iter().chain(cells).collect()
    };
    let (mut rows, mut counted) = (vec![["", "hot", "fresh"].map(String::from).to_vec()], vec![]);
    for sample in sample::load(&args.paths)? {
        let speeds =
            [race(&args.program, &sample.text)?, race(&args.program, &sample.fresh(FRESH_BYTES))?];
        rows.push(row(&sample.name, speeds));
        if !sample.text.is_ascii() {
            counted.push(speeds);
        }
    }
    let mean = |work: usize, who: usize| geometric_mean(counted.iter().map(|one| one[work][who]));
    rows.push(row("**mean**", [0, 1].map(|work| [mean(work, 0), mean(work, 1)])));
    table::print("simd128 / simdutf8 under node, GB/s", &rows);
    Ok(())
}

/// Our speed on `text` in GB/s, and that of simdutf8's faster call.
fn race(program: &Path, text: &str) -> Result<[f64; 2]> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    // Without the flag, the first rounds would time node's quick compiler.
    let mut node = Command::new("node");
    node.args(["--no-liftoff", RUNNER]).arg(program).stdin(input);
    let output = node.output().context("cannot run node")?;
    ensure!(output.status.success(), "node: {}", String::from_utf8_lossy(&output.stderr));
    let times: Result<Vec<f64>, _> =
        str::from_utf8(&output.stdout)?.lines().map(str::parse).collect();
    let [ours, basic, compat] = times?[..] else { bail!("{program:?} is not `race_in_wasm`") };
    Ok([ours, basic.min(compat)].map(|time| text.len() as f64 / time / 1e9))
}
