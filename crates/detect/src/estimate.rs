//! A rough cost of a sample in many code pages at once, which says which of them are worth reading.
//! It judges each byte by itself, in the language that suits it best.

use crate::model::{BIT, ascii_cost, least_cost};
use crate::priors::Hypothesis;

/// Estimates for `N` code pages, which should fill whole vectors.
pub(crate) struct Estimator<const N: usize> {
    /// The cost of each byte beyond ASCII: after a space or sign, after an ASCII letter, and after
    /// another such byte. It is nothing in a place that has no code page.
    costs: Vec<[[u8; N]; 3]>,
}

impl<const N: usize> Estimator<N> {
    /// Takes each code page's place, hypothesis and characters.
    pub(crate) fn new<'a>(
        pages: impl Iterator<Item = (usize, &'a Hypothesis, &'a [char; 256])>,
    ) -> Self {
        let mut costs = vec![[[0; N]; 3]; 0x80];
        for (place, &Hypothesis { languages, any_sign, .. }, characters) in pages {
            for (costs, &character) in costs.iter_mut().zip(&characters[0x80..]) {
                for (costs, previous) in costs.iter_mut().zip([' ', 'a', character]) {
                    costs[place] = least_cost(previous, character, languages, any_sign);
                }
            }
        }
        Self { costs }
    }

    pub(crate) fn estimate(&self, sample: &[u8]) -> Estimates<N> {
        let mut estimates = Estimates { ascii: 0, sums: [0; N], error: 0 };
        let mut recent = [b' '; 2];
        for &byte in sample {
            if byte.is_ascii() {
                estimates.ascii += ascii_cost(byte);
            } else if recent != [byte; 2] {
                let previous = recent[1];
                let after =
                    if previous.is_ascii() { previous.is_ascii_alphabetic().into() } else { 2 };
                let costs = &self.costs[usize::from(byte - 0x80)][after];
                for (sum, &cost) in estimates.sums.iter_mut().zip(costs) {
                    *sum = sum.saturating_add(cost.into());
                }
                // Among ASCII letters, a page with many languages gains by mixing them.
                estimates.error += if previous.is_ascii() { BIT } else { 0 };
            }
            recent = [recent[1], byte];
        }
        estimates
    }
}

pub(crate) struct Estimates<const N: usize> {
    ascii: i32,
    sums: [u16; N],
    /// How far two estimates may be further apart than the costs are.
    pub(crate) error: i32,
}

impl<const N: usize> Estimates<N> {
    /// About the least that the text costs in the code page at `place`, if there is one.
    pub(crate) fn of(&self, place: usize) -> Option<i32> {
        let sum = self.sums[place];
        (sum > 0).then(|| self.ascii + i32::from(sum))
    }
}
