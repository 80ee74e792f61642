//! Inputs long enough to enter and leave each plan, with errors planted where the plan changes.

use super::oracle::{assert_agreement, plant_around};
use super::text::{ASCII, KINDS, Placed, text};
use crate::kernel::{BATCH, BLOCK};
use crate::scan::LONG;
use crate::scan::ascii::STRIDE;
use crate::scan::long::OPENING;
use crate::scan::planned::{FIRST_RUN, LONGEST_RUN, MOST_SIEVED, RUN_GROWTH};
use crate::scan::stretch::STRETCH;
use crate::tuning::Tuning;

/// No kernel has a higher threshold.
const ALWAYS_SURVEYED: usize = Tuning::AVX512.survey_above;

/// `body`, placed so that every kernel surveys it and its first stretch starts with it.
fn surveyed(body: &[u8]) -> Placed {
    let start = [text(ASCII, BLOCK + ALWAYS_SURVEYED), text(('é', 0), OPENING)].concat();
    Placed::new(&[&start, body].concat(), 0)
}

/// Where the body starts.
const BODY: usize = BLOCK + ALWAYS_SURVEYED + OPENING;

#[test]
fn from_each_kind_of_text_to_each_other() {
    // Dense text is surveyed again after its first run, and not after one stretch.
    for stretches in [1, FIRST_RUN] {
        for (before, after) in KINDS.into_iter().flat_map(|one| KINDS.map(|other| (one, other))) {
            let body = [text(before, stretches * STRETCH), text(after, STRETCH + 200)];
            let mut text = surveyed(&body.concat());
            assert_agreement(&text);
            let change = BODY + stretches * STRETCH;
            for edge in [change, change + BLOCK, change + STRETCH, text.len()] {
                plant_around(&mut text, edge);
            }
        }
    }
}

#[test]
fn at_every_block() {
    // The last stretch is more than a batch of blocks, and less than two.
    let long = STRETCH + (BATCH + 4) * BLOCK + 7;
    for kind in KINDS {
        let shortest = Placed::new(&text(kind, OPENING + long), 0);
        for (mut text, start) in [(shortest, 0), (surveyed(&text(kind, long)), BODY)] {
            for edge in (start..text.len()).step_by(BLOCK) {
                plant_around(&mut text, edge);
            }
        }
    }
}

#[test]
fn where_ever_longer_dense_runs_end() {
    let second = FIRST_RUN + FIRST_RUN * RUN_GROWTH;
    for kind in [('é', 0), ('水', 0), ('🌲', 0)] {
        for stretch in [second - 1, second, second + LONGEST_RUN] {
            let mut text = surveyed(&text(kind, (stretch + 2) * STRETCH));
            plant_around(&mut text, BODY + stretch * STRETCH);
        }
    }
}

#[test]
fn where_the_first_ascii_ends_near_the_end() {
    for rest in (0..OPENING + 2 * STRIDE).step_by(BLOCK - 1) {
        let mut text =
            Placed::new(&[text(ASCII, LONG), text(('水', 0), rest)].concat(), rest % BLOCK);
        for edge in [LONG, text.len() - BLOCK, text.len()] {
            plant_around(&mut text, edge);
        }
    }
}

#[test]
fn wide_characters_that_the_sieve_finds_at_the_ends_of_blocks() {
    for count in [1, MOST_SIEVED as usize + 1] {
        for (wide, back) in [("水", 1), ("水", 2), ("水", 3), ("🌲", 1), ("🌲", 3), ("🌲", 4)]
        {
            let unit = [text(('é', 0), BLOCK - back), wide.into()].concat();
            let unit = [&unit[..], &text(('é', 0), 2 * BLOCK - unit.len())].concat();
            let body = [text(('é', 0), STRETCH), unit.repeat(count), text(('é', 0), 2 * STRETCH)];
            let mut text = surveyed(&body.concat());
            for edge in [STRETCH + BLOCK, 2 * STRETCH] {
                plant_around(&mut text, BODY + edge);
            }
        }
    }
}

/// Thaana starts with `DE`, which a check for three bytes may fail.
#[test]
fn a_false_alarm_hides_no_later_error() {
    let thaana = "水ހ".repeat(STRETCH / 4).into_bytes();
    let mut long = surveyed(&[&thaana[..], &text(('水', 0), 2 * STRETCH)].concat());
    for edge in [STRETCH, 2 * STRETCH, 3 * STRETCH] {
        plant_around(&mut long, BODY + edge);
    }
    for len in [100, 250, 1000] {
        plant_around(&mut thaana[..len].to_vec(), len);
    }
}
