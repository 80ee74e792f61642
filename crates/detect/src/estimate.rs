//! A rough cost of a sample in all the single-byte encodings at once, which says which of them are
//! worth reading. It judges each byte by itself, in the language that suits it best.

use std::sync::LazyLock;

use crate::Encoding;
use crate::model::{ascii_cost, least_cost};
use crate::priors::{Hypothesis, USUAL};

/// A place for each encoding, in whole vectors.
const LANES: usize = Encoding::COUNT.next_multiple_of(16);

/// The cost of each byte beyond ASCII: after a space or sign, after an ASCII letter, and after
/// another such byte. It is nothing in an encoding that has no estimate.
static COSTS: LazyLock<Vec<[[u8; LANES]; 3]>> = LazyLock::new(|| {
    let mut costs = vec![[[0; LANES]; 3]; 0x80];
    for &Hypothesis { encoding, languages, any_sign, .. } in USUAL {
        let characters = encoding.single_byte_characters().into_iter().flat_map(|all| &all[0x80..]);
        for (costs, &character) in costs.iter_mut().zip(characters) {
            for (costs, previous) in costs.iter_mut().zip([' ', 'a', character]) {
                costs[encoding.index()] = least_cost(previous, character, languages, any_sign);
            }
        }
    }
    costs
});

pub(crate) struct Estimates {
    ascii: i32,
    lanes: [u16; LANES],
}

impl Estimates {
    pub(crate) fn new(sample: &[u8]) -> Self {
        let (costs, mut ascii, mut lanes) = (&*COSTS, 0, [0u16; LANES]);
        let mut recent = [b' '; 2];
        for &byte in sample {
            if byte.is_ascii() {
                ascii += ascii_cost(byte);
            } else if recent != [byte; 2] {
                let previous = recent[1];
                let after =
                    if previous.is_ascii() { previous.is_ascii_alphabetic().into() } else { 2 };
                for (sum, &cost) in lanes.iter_mut().zip(&costs[usize::from(byte - 0x80)][after]) {
                    *sum = sum.saturating_add(cost.into());
                }
            }
            recent = [recent[1], byte];
        }
        Self { ascii, lanes }
    }

    /// About the least that a reading can cost, if it is in a single-byte encoding.
    pub(crate) fn of(&self, hypothesis: &Hypothesis) -> Option<i32> {
        let cost = self.lanes[hypothesis.encoding.index()];
        (cost > 0).then(|| hypothesis.prior + self.ascii + i32::from(cost))
    }
}
