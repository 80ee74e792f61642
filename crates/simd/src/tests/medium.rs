//! Records and packets, with errors planted wherever the check widens, or gives way to a survey.

use super::oracle::{assert_agreement, plant_around};
use super::text::{ASCII, KINDS, Placed, text};
use crate::kernel::BLOCK;
use crate::scan::ascii::STRIDE;
use crate::scan::medium::{ASCII_GAP, LONGEST, STEP};

#[test]
fn from_each_kind_of_text_to_each_other() {
    for (before, after) in KINDS.into_iter().flat_map(|one| KINDS.map(|other| (one, other))) {
        // The change is in the first stride, in the first step after it, and in the last step.
        for (change, rest) in [(BLOCK + 5, STRIDE), (STRIDE + 1, 7 * STEP), (4 * STEP, BLOCK - 1)] {
            let mut text = Placed::new(&[text(before, change), text(after, rest)].concat(), 0);
            assert_agreement(&text);
            for edge in (0..change + 2 * STEP).step_by(BLOCK).chain([text.len() - STEP, text.len()])
            {
                plant_around(&mut text, edge);
            }
        }
    }
}

#[test]
fn around_a_gap_of_ascii() {
    let gap_end = STRIDE + BLOCK + ASCII_GAP;
    for kind in [('é', 1), ('水', 2)] {
        // The rest is nothing, less than a block, more than a batch of blocks, and all that fits.
        for len in [gap_end, gap_end + 1, gap_end + STEP + 1, gap_end + 21 * BLOCK + 9, LONGEST] {
            for after in KINDS {
                let parts =
                    [text(kind, STRIDE), text(ASCII, gap_end - STRIDE), text(after, len - gap_end)];
                let mut text = Placed::new(&parts.concat(), 0);
                for edge in [gap_end - STEP, gap_end, gap_end + BLOCK, len - BLOCK, len] {
                    plant_around(&mut text, edge);
                }
            }
        }
    }
}

#[test]
fn at_every_block_of_the_longest() {
    for kind in KINDS {
        for ascii in [0, STRIDE] {
            let mut text =
                Placed::new(&[text(ASCII, ascii), text(kind, LONGEST - ascii)].concat(), 0);
            for edge in (0..LONGEST).step_by(BLOCK).chain([LONGEST]) {
                plant_around(&mut text, edge);
            }
        }
    }
}
