//! Times calls through the installed C library, beside the same calls in Rust and simdutf's.
//!
//! `cargo compare-c LIBRARY [TEXT...]`

#![allow(unsafe_code)]

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use libloading::Library;
use utf8scan::Validator;
use utf8scan_benches::sample::{self, Sample};
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::{Work, best_times, geometric_mean};

/// How many slices of each text are timed at each length.
const SLICES: usize = 64;
const BUDGET: Duration = Duration::from_millis(20);

/// Room for a `utf8scan_error`, and for a `utf8scan_validator`.
type Error = [u64; 2];
type State = [u64; 16];

/// Checks each input so many times, and counts the valid verdicts.
type Contender = Box<dyn FnMut(&[&[u8]], usize) -> usize>;

fn contender(mut is_valid: impl FnMut(&[u8]) -> bool + 'static) -> Contender {
    Box::new(move |inputs, repeats| {
        (0..repeats).map(|_| black_box(inputs).iter().filter(|input| is_valid(input)).count()).sum()
    })
}

/// Each call in C, in Rust and, if it has one, in simdutf.
fn calls(library: &'static Library) -> Result<[(&'static str, Vec<Contender>); 3]> {
    type IsValid = unsafe extern "C" fn(*const u8, usize) -> bool;
    type Validate = unsafe extern "C" fn(*const u8, usize, *mut Error) -> bool;
    type Init = unsafe extern "C" fn(*mut State);
    type Push = unsafe extern "C" fn(*mut State, *const u8, usize, *mut Error) -> bool;

    let (mut state, mut error, mut validator) = (State::default(), [0; 2], Validator::new());
    // SAFETY: the types are those of utf8scan.h, and every pointer is to a live value or slice.
    unsafe {
        let is_valid = *library.get::<IsValid>(b"utf8scan_is_valid")?;
        let validate = *library.get::<Validate>(b"utf8scan_validate")?;
        let push = *library.get::<Push>(b"utf8scan_validator_push")?;
        library.get::<Init>(b"utf8scan_validator_init")?(&mut state);
        let verdicts = vec![
            contender(move |bytes| is_valid(bytes.as_ptr(), bytes.len())),
            contender(utf8scan::is_valid),
            contender(simdutf::validate_utf8),
        ];
        let errors = vec![
            contender(move |bytes| validate(bytes.as_ptr(), bytes.len(), &mut error)),
            contender(|bytes| utf8scan::from_utf8(bytes).is_ok()),
            contender(|bytes| {
                simdutf::validate_utf8_with_errors(bytes).error == simdutf::ErrorCode::Success
            }),
        ];
        let pushes = vec![
            contender(move |bytes| push(&mut state, bytes.as_ptr(), bytes.len(), &mut error)),
            contender(move |bytes| validator.push(bytes).is_ok()),
        ];
        Ok([("is_valid", verdicts), ("validate", errors), ("validator_push", pushes)])
    }
}

/// Each contender's nanoseconds for a call on `len` bytes, as the geometric mean over `samples`.
fn time(contenders: &mut [Contender], samples: &[Sample], len: usize) -> Vec<f64> {
    let count = contenders.len();
    let times = Vec::from_iter(samples.iter().map(|sample| {
        let inputs = sample.slices(SLICES, len..=len);
        best_times(Work::Hot, count, BUDGET, |contender, repeats| {
            assert_eq!(contenders[contender](&inputs, repeats), SLICES * repeats);
        })
    }));
    let mean = |contender| geometric_mean(times.iter().map(|times: &Vec<f64>| times[contender]));
    (0..count).map(|contender| mean(contender) * 1e9 / SLICES as f64).collect()
}

fn main() -> Result<()> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let (library, texts) = paths.split_first().context("name the installed shared library")?;
    // SAFETY: loading libutf8scan runs nothing that has conditions.
    let library = Box::leak(Box::new(unsafe { Library::new(library)? }));
    let samples = sample::load(texts)?;

    let header = ["Call", "Bytes", "C", "Rust", "C less Rust", "simdutf", "simdutf / C"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for (name, mut contenders) in calls(library)? {
        for len in [8, 32, 256, 4096] {
            let times = time(&mut contenders, &samples, len);
            let (c, rust) = (times[0], times[1]);
            let mut row = vec![name.into(), len.to_string(), figure(c), figure(rust)];
            row.push(format!("{:+.1}", c - rust));
            let rival = times.get(2).map(|&rival| [figure(rival), figure(rival / c)]);
            row.extend(rival.unwrap_or_default());
            rows.push(row);
        }
    }
    table::print("Nanoseconds for a call on valid text", &rows);
    Ok(())
}
