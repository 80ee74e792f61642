//! The search for a byte class, against a walk over the bytes.

use super::oracle::BACKENDS;
use super::text::{Placed, text};
use crate::ByteClass;
use crate::kernel::BLOCK;
use std::format;

/// Eight high nibbles, with the zero that pads short vectors.
const MEMBERS: [u8; 9] = [0x00, 0x1B, 0x21, 0x5F, 0x7F, 0x85, 0xC3, 0xF0, 0xF4];

/// Asserts that every kernel finds the first member, with and without the pairs.
#[track_caller]
pub fn assert_found(bytes: &[u8]) {
    let text = str::from_utf8(bytes).unwrap();
    let class = MEMBERS.into_iter().fold(ByteClass::EMPTY, ByteClass::with);
    let member = bytes.iter().position(|byte| MEMBERS.contains(byte));
    let pair = bytes.windows(2).position(|pair| matches!(pair, [0xBF, 0xBE | 0xBF]));
    for backend in BACKENDS.iter() {
        assert_eq!(backend.find(&class, bytes), member, "{backend:?} in {text:?}");
        let either = backend.find(&class.with_noncharacter_ends(), bytes);
        assert_eq!(either, member.into_iter().chain(pair).min(), "{backend:?} in {text:?}");
    }
}

#[test]
fn every_character_is_a_hit_or_not_as_its_bytes_say() {
    for character in ('\0'..='\u{10FFF}').chain(('\u{11000}'..=char::MAX).step_by(63)) {
        assert_found(format!("ſ{character}߿").as_bytes());
    }
}

#[test]
fn the_first_hit_is_found_at_every_position_and_alignment() {
    for (at, plant) in (0..1200).flat_map(|at| ["", "\0", "\u{FFFE}", "🌲"].map(|p| (at, p))) {
        for after in [0, 1, 600] {
            let bytes = [&text(('，', 2), at), plant.as_bytes(), &text(('\0', 70), after)].concat();
            for misalignment in [0, 1, at % BLOCK] {
                assert_found(&Placed::new(&bytes, misalignment));
            }
        }
    }
}
