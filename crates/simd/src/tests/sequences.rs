//! Short sequences, alone and at every place where a kernel changes step.

use super::oracle::{assert_agreement, assert_agreement_with};
use super::text::{ASCII, EDGE_BYTES, KINDS, PLANTS, Placed, text};
use crate::kernel::BLOCK;
use crate::scan::{LONG, ascii::STRIDE};

#[test]
fn every_sequence_of_up_to_three_bytes() {
    for len in 0..=3 {
        for value in 0..1_u32 << (8 * len) {
            assert_agreement(&value.to_le_bytes()[..len]);
        }
    }
}

/// A longer input, where each sequence takes the next place and each lead the next alignment.
#[test]
fn every_three_bytes_that_start_with_a_lead_inside_text() {
    for lead in 0xC0..=0xFF {
        let mut text = Placed::new(&text(ASCII, STRIDE + 2 * BLOCK + 5), usize::from(lead) % BLOCK);
        let mut places = (0..text.len() - 2).cycle();
        for rest in 0..=u16::MAX {
            let [second, third] = rest.to_le_bytes();
            assert_agreement_with(&mut text, places.next().unwrap(), &[lead, second, third]);
        }
    }
}

#[test]
fn every_pair_in_each_kind_of_text() {
    for kind in KINDS {
        let mut text = Placed::new(&text(kind, LONG + 9), 0);
        let mut places = (0..text.len() - 3).cycle();
        for [first, second] in (0x8000..=u16::MAX).map(u16::to_be_bytes) {
            // With as many continuations as a lead needs, the pair alone decides.
            let plant = &[first, second, 0x80, 0xBF][..first.leading_ones().clamp(2, 4) as usize];
            assert_agreement_with(&mut text, places.next().unwrap(), plant);
        }
    }
}

#[test]
fn the_edge_values_of_four_bytes_around_a_block_edge() {
    let mut texts = KINDS.map(|kind| Placed::new(&text(kind, LONG), 0));
    let count = EDGE_BYTES.len();
    for index in 0..count.pow(4) {
        let plant = [0, 1, 2, 3].map(|digit| EDGE_BYTES[index / count.pow(digit) % count]);
        assert_agreement(&plant);
        // 6 and 7 share no factor with the count, so every byte meets every kind and place.
        assert_agreement_with(&mut texts[index % KINDS.len()], 3 * BLOCK - 4 + index % 7, &plant);
    }
}

#[test]
fn every_place_in_every_short_length() {
    for len in 1..=STRIDE + BLOCK + 4 {
        for kind in [ASCII, ('é', 0), ('水', 0)] {
            let mut text = Placed::new(&text(kind, len), len % BLOCK);
            for (at, plant) in (0..len).flat_map(|at| PLANTS.map(|plant| (at, plant))) {
                assert_agreement_with(&mut text, at, plant);
            }
        }
    }
}

#[test]
fn every_place_near_either_end_at_every_alignment() {
    for misalignment in 0..BLOCK {
        // The end is by turns on a block's edge, and one byte either side of it.
        let len = LONG + 2 * BLOCK - misalignment + misalignment % 3 - 1;
        for kind in [ASCII, ('é', 0)] {
            let mut text = Placed::new(&text(kind, len), misalignment);
            let places = (0..2 * BLOCK + 5).chain(len - BLOCK - 5..len);
            // Each place gets a third of the plants, and another third at the next alignment.
            for (at, plant) in places.flat_map(|at| {
                PLANTS.iter().skip((at + misalignment) % 3).step_by(3).map(move |plant| (at, plant))
            }) {
                assert_agreement_with(&mut text, at, plant);
            }
        }
    }
}
