//! `from_utf8_lossy` beside std's, from clean text to noise.

use crate::bench::{Bench, Cell};
use encoding_rs::*;
use std::hint::black_box;
use utf8scan_benches::sample::{boundary_before, parts};

/// Inputs that are slow for everyone are cut to this, which no branch predictor can learn either.
const SLOW_BYTES: usize = 500_000;

pub fn print(bench: &Bench) {
    let jobs = ["valid", "an error per 64 KiB", "per 1 KiB", "legacy-encoded", "random bytes"];
    bench.print("from_utf8_lossy: GB/s (ratio to std)", jobs, |text| {
        let start = &text[..boundary_before(text, SLOW_BYTES)];
        let mut noise = vec![0; start.len()];
        fastrand::Rng::with_seed(start.bytes().map(u64::from).sum()).fill(&mut noise);
        [text.into(), damage(text, 64 << 10), damage(start, 1 << 10), legacy(start), noise]
            .map(|bytes| against_std(bench, &bytes))
    });
}

fn against_std(bench: &Bench, bytes: &[u8]) -> Cell {
    let expected = String::from_utf8_lossy(bytes);
    assert!(utf8scan::from_utf8_lossy(bytes) == expected, "a wrong answer");
    let ours = || black_box(utf8scan::from_utf8_lossy(black_box(bytes))).len() == expected.len();
    let std = || black_box(String::from_utf8_lossy(black_box(bytes))).len() == expected.len();
    bench.race(bytes.len(), &ours, &[&std])
}

/// `text` with a bad byte between two characters, somewhere in every `interval` bytes.
fn damage(text: &str, interval: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(4);
    parts(text, || rng.usize(interval / 2..interval * 3 / 2)).join(&0xFF)
}

/// `text` in the legacy encoding that holds its start in the fewest bytes.
///
/// A character that an encoding lacks becomes a long numeric reference, so that is the best fit.
fn legacy(text: &str) -> Vec<u8> {
    let start = &text[..boundary_before(text, 20_000)];
    let single =
        [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, WINDOWS_1253, WINDOWS_1255, WINDOWS_1256];
    let encodings = single.into_iter().chain([WINDOWS_874, SHIFT_JIS, EUC_KR, BIG5, GB18030]);
    let best = encodings.min_by_key(|encoding| encoding.encode(start).0.len());
    best.expect("there are encodings").encode(text).0.into_owned()
}
