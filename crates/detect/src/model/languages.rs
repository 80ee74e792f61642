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
        self.plus(&Self([more; LANGUAGES]))
    }

    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.zip(other, i16::saturating_add)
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
        self.zip(self, |cost, _| if cost < IMPOSSIBLE * BIT as i16 { 0 } else { cost })
    }

    /// A plain loop becomes vector code, which `array::map` does not.
    #[inline(always)]
    fn zip(mut self, other: &Self, join: impl Fn(i16, i16) -> i16) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(one, &other)| *one = join(*one, other));
        self
    }

    /// The lower cost in each language.
    #[inline]
    pub(crate) fn or(&self, other: &Self) -> Self {
        self.zip(other, i16::min)
    }
}
