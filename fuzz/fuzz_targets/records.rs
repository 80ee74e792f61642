//! Records, escapes, ranges and `split`, against each other and a model that goes byte by byte.

#![no_main]

#[path = "../../crates/engine/tests/engine/model.rs"]
mod model;
#[path = "../../crates/engine/tests/engine/oracle.rs"]
mod oracle;

use libfuzzer_sys::fuzz_target;
use oracle::{Case, PARTS, PROFILES};
use utf8scan_engine::{archive::HEAD_LEN, check::Records};

fuzz_target!(|input: (u8, bool, [u8; 4], &[u8])| {
    let (profile, is_csv, cuts, codes) = input;
    // A stream's head comes in one piece, and this one is of no format but text.
    let mut text = b"a,b\n".repeat(HEAD_LEN / 4);
    for code in codes.iter().take(200) {
        text.extend(PARTS.get(usize::from(code ^ 0x80)).copied().unwrap_or(&[*code]));
    }
    let cuts = cuts.iter().map(|&len| usize::from(len % 64) + 1).cycle().take(40);
    Case {
        text: &text,
        profile: PROFILES[usize::from(profile) % PROFILES.len()],
        records: if is_csv { Records::Csv } else { Records::Lines },
        cuts: &Vec::from_iter([HEAD_LEN].into_iter().chain(cuts)),
    }
    .verify();
});
