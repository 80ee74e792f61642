//! A cost for each of the model's languages.

use super::layout::{BIT, LANGUAGES, Language};

/// The bits that rule a language out.
pub(crate) const IMPOSSIBLE: i16 = 1000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Languages(pub(super) [i16; LANGUAGES]);

impl Default for Languages {
    #[inline]
    fn default() -> Self {
        Self([0; LANGUAGES])
    }
}

impl Languages {
    /// The given languages, each at so many bits, and every other at `rest` bits.
    pub(crate) const fn new(mut listed: &[(Language, i16)], rest: i16) -> Self {
        let mut costs = [rest * BIT as i16; LANGUAGES];
        while let [(language, bits), others @ ..] = listed {
            costs[*language as usize] = *bits * BIT as i16;
            listed = others;
        }
        Self(costs)
    }

    /// The cost in the language that fits best.
    #[inline]
    pub(crate) fn least(&self) -> i32 {
        self.0.iter().fold(i16::MAX, |least, &cost| least.min(cost)).into()
    }

    /// Each cost with `more` added.
    #[inline]
    pub(crate) fn shifted(&self, more: i32) -> Self {
        let more = more.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        Self(self.0.map(|cost| cost.saturating_add(more)))
    }

    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].saturating_add(other.0[at])))
    }

    /// Makes the least cost nothing, and returns what it was.
    #[inline]
    pub(crate) fn rebase(&mut self) -> i32 {
        let least = self.least();
        *self = self.shifted(-least);
        least
    }

    #[inline]
    pub(crate) fn at_most(&self, most: i32) -> Self {
        self.or(&Self::default().shifted(most))
    }

    /// The same, but that those which are possible at all cost nothing.
    #[inline]
    pub(crate) fn impossible(&self) -> Self {
        Self(self.0.map(|cost| if cost < IMPOSSIBLE * BIT as i16 { 0 } else { cost }))
    }

    /// The lower cost in each language.
    #[inline]
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].min(other.0[at])))
    }
}
