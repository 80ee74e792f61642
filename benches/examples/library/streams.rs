//! `Validator` on fragments that cut characters.

use crate::bench::{Bench, Cell, Contender};
use std::hint::black_box;
use utf8scan::Validator;
use utf8scan_benches::sample::parts;

/// The payload of one TCP segment on Ethernet.
const SEGMENT: usize = 1460;

/// Whether all of some parts are valid.
type Rival = fn(&[&[u8]]) -> bool;

const SIMDUTF8: &[Rival] = &[
    |parts| parts.iter().all(|part| simdutf8::basic::from_utf8(part).is_ok()),
    |parts| parts.iter().all(|part| simdutf8::compat::from_utf8(part).is_ok()),
];
const SIMDUTF: &[Rival] = &[|parts| parts.iter().all(|part| simdutf::validate_utf8(part))];

pub fn print(bench: &Bench) {
    let jobs = [
        "16 KiB, against one-shot",
        "1,460 B, against simdutf8",
        "1,460 B, against simdutf",
        "64 B, against simdutf8",
    ];
    // On a Zen 5, fragments run a tenth faster for the first few milliseconds, so those are spent.
    against_one_shot(bench, bench.samples[0].text.as_bytes());
    bench.print("Validator by fragment length: GB/s (ratio)", jobs, |text| {
        [
            against_one_shot(bench, text.as_bytes()),
            against(bench, text, SEGMENT, SIMDUTF8),
            against(bench, text, SEGMENT, SIMDUTF),
            against(bench, text, 64, SIMDUTF8),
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

/// The rivals have no safe stream, so they have the easier job: their fragments cut no character.
fn against(bench: &Bench, text: &str, fragment_len: usize, rivals: &[Rival]) -> Cell {
    let whole = &parts(text, || fragment_len);
    let rivals = Vec::from_iter(rivals.iter().map(|rival| move || rival(black_box(whole))));
    let rivals = Vec::from_iter(rivals.iter().map(|rival| rival as Contender<'_>));
    bench.race(text.len(), &|| stream(text.as_bytes(), fragment_len), &rivals)
}
