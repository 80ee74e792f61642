//! Seeded property tests: text that keeps changing kind, whole and damaged.

use super::oracle::{assert_agreement, assert_agreement_with};
use super::text::{PLANTS, Placed};
use crate::kernel::BLOCK;
use crate::scan::stretch::STRETCH;
use fastrand::Rng;
use std::{string::String, vec::Vec};

fn changing_text(rng: &mut Rng, len: usize) -> Vec<u8> {
    let mut text = String::new();
    while text.len() < len {
        let widest = rng.choice(['\u{7FF}', '\u{FFFF}', char::MAX]).unwrap();
        let share = rng.choice([0.0, 0.001, 0.01, 0.1, 1.0]).unwrap();
        for _ in 0..rng.usize(..=len.min(2 * STRETCH)) {
            text.push(if rng.f32() < share { rng.char(..=widest) } else { rng.char(..='\x7F') });
        }
    }
    text.into_bytes()
}

#[test]
fn damaged_text_of_changing_kinds() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1500 {
        let scale = rng.u32(2..17);
        let len = rng.usize(1..1 << scale);
        let mut text = Placed::new(&changing_text(&mut rng, len), rng.usize(..BLOCK));
        assert_agreement(&text);
        for _ in 0..8 {
            let at = rng.usize(..text.len());
            assert_agreement_with(&mut text, at, rng.choice(PLANTS).unwrap());
            assert_agreement(&text[..at]);
        }
        for _ in 0..3 {
            let at = rng.usize(..text.len());
            text[at] = rng.u8(..);
            assert_agreement(&text);
        }
    }
}

#[test]
fn the_free_functions_choose_a_kernel() {
    let mut text = changing_text(&mut Rng::with_seed(2), 3 * STRETCH);
    assert_eq!(crate::from_utf8(&text).unwrap().as_bytes(), text);
    assert!(crate::is_valid(&text));
    text.push(0xC3);
    assert_eq!(crate::from_utf8(&text).unwrap_err().valid_up_to(), text.len() - 1);
    assert!(!crate::is_valid(&text));
}
