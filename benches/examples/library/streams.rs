//! `Validator` on fragments that cut characters.

use crate::{Bench, Cell, parts};
use std::hint::black_box;
use utf8scan::Validator;

/// The payload of one TCP segment on Ethernet.
const SEGMENT: usize = 1460;

pub fn print(bench: &Bench) {
    let jobs = ["16 KiB, against one-shot", "1,460 B, against simdutf8", "64 B, against simdutf8"];
    // On a Zen 5, fragments run a tenth faster for the first few milliseconds, so those are spent.
    against_one_shot(bench, bench.samples[0].text.as_bytes());
    bench.print("Validator by fragment length: GB/s (ratio)", jobs, |text| {
        [
            against_one_shot(bench, text.as_bytes()),
            against_simdutf8(bench, text, SEGMENT),
            against_simdutf8(bench, text, 64),
        ]
    });
}

fn stream(bytes: &[u8], fragment_len: usize) -> bool {
    let mut validator = Validator::new();
    black_box(bytes)
        .chunks(black_box(fragment_len))
        .all(|fragment| validator.push(fragment).is_ok())
        && validator.finish().is_ok()
}

fn against_one_shot(bench: &Bench, bytes: &[u8]) -> Cell {
    let one_shot = || utf8scan::from_utf8(black_box(bytes)).is_ok();
    bench.race(bytes.len(), &|| stream(bytes, 16 << 10), &[&one_shot])
}

/// simdutf8 has no safe stream, so it has the easier job: its fragments cut no character.
fn against_simdutf8(bench: &Bench, text: &str, fragment_len: usize) -> Cell {
    let whole = parts(text, || fragment_len);
    let basic = || black_box(&whole).iter().all(|part| simdutf8::basic::from_utf8(part).is_ok());
    let compat = || black_box(&whole).iter().all(|part| simdutf8::compat::from_utf8(part).is_ok());
    bench.race(text.len(), &|| stream(text.as_bytes(), fragment_len), &[&basic, &compat])
}
