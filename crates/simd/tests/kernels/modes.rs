//! Inputs long enough to enter and leave each mode, with errors planted where the mode changes.

use crate::support::*;

/// Plants everything at each place within a few bytes of `edge`.
fn plant_around(text: &mut [u8], edge: usize) {
    for at in edge.saturating_sub(5)..text.len().min(edge + 3) {
        for plant in PLANTS {
            assert_agreement_with(text, at, plant);
        }
    }
}

/// `body`, placed so that every kernel surveys it and its first stretch starts with it.
fn surveyed(body: &[u8]) -> Placed {
    let start = [text(ASCII, BLOCK + ALWAYS_SURVEYED), text(('é', 0), NEAR)].concat();
    Placed::new(&[&start, body].concat(), 0)
}

/// Where the body starts.
const BODY: usize = BLOCK + ALWAYS_SURVEYED + NEAR;

#[test]
fn from_each_kind_of_text_to_each_other() {
    // Dense text is surveyed again after four stretches, and not after one.
    for stretches in [1, 4] {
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
fn at_every_block_of_medium_and_long_inputs() {
    // The last stretch is more than a batch of blocks, and less than two.
    let long = STRETCH + 20 * BLOCK + 7;
    for kind in KINDS {
        let [medium, unsurveyed] =
            [LONG - 1, NEAR + long].map(|len| Placed::new(&text(kind, len), 0));
        for (mut text, start) in [(medium, 0), (unsurveyed, 0), (surveyed(&text(kind, long)), BODY)]
        {
            for edge in (start..text.len()).step_by(BLOCK) {
                plant_around(&mut text, edge);
            }
        }
    }
}

#[test]
fn where_ever_longer_dense_runs_end() {
    for kind in [('é', 0), ('水', 0), ('🌲', 0)] {
        for stretch in [19, 20, 84] {
            let mut text = surveyed(&text(kind, (stretch + 2) * STRETCH));
            plant_around(&mut text, BODY + stretch * STRETCH);
        }
    }
}

#[test]
fn where_the_first_ascii_ends_near_the_end() {
    for rest in (0..NEAR + 2 * STRIDE).step_by(BLOCK - 1) {
        let mut text =
            Placed::new(&[text(ASCII, LONG), text(('水', 0), rest)].concat(), rest % BLOCK);
        for edge in [LONG, text.len() - BLOCK, text.len()] {
            plant_around(&mut text, edge);
        }
    }
}
