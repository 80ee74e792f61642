//! A kernel for any SIMD instruction set, built from the few steps that the set supplies.

pub(crate) mod padded;
pub(crate) mod pairs;
pub(crate) mod search;
mod short;

use crate::edges::Edges;
use crate::kernel::{BLOCK, CONTEXT, Check, Cpu, Kernel, Window};
use crate::rules;
use utf8scan_scalar::Tail;

/// The lane-wise steps of a SIMD instruction set.
pub(crate) trait Simd: Cpu {
    /// How this set judges positions in text whose characters are at most `WIDTH` bytes long.
    type Verdict<const WIDTH: usize>: Verdict<Self>;

    /// Vector number `index` of `block`.
    #[inline(always)]
    fn load_from_block(self, block: &[u8; BLOCK], index: usize) -> Self::Vector {
        self.load(&block[index * Self::LANES..])
    }

    /// `bytes`, then zeros. There must be less than a vector of them, unless loads are masked.
    fn load_padded(self, bytes: &[u8]) -> Self::Vector;

    /// `v` moved one, two and three lanes up, with the last lanes of `before` coming in.
    fn shifts_up(self, before: Self::Vector, v: Self::Vector) -> [Self::Vector; CONTEXT];

    /// `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Vector;

    /// The bytes of `word`, lowest first, in every four lanes.
    fn splat_word(self, word: u32) -> Self::Vector;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The greater byte in each lane.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a - b` in each lane, or 0 where `b` is greater.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn is_zero(self, v: Self::Vector) -> bool;

    /// The first lane that is not zero.
    fn first_nonzero(self, v: Self::Vector) -> Option<usize>;

    /// Each lane's high bit.
    fn high_bits(self, v: Self::Vector) -> u64;

    /// Whether any lane has its high bit set.
    #[inline(always)]
    fn any_high_bit(self, v: Self::Vector) -> bool {
        self.high_bits(v) != 0
    }

    /// Sets the high bit in the lanes that are at least `least`, which is itself at least `80`.
    #[inline(always)]
    fn at_least(self, v: Self::Vector, least: u8) -> Self::Vector {
        self.saturating_sub(v, self.splat(least - 0x80))
    }
}

/// A vector of positions: lane by lane, a byte and the three before it.
#[derive(Clone, Copy)]
pub(crate) struct Positions<V> {
    pub(crate) byte: V,
    pub(crate) back1: V,
    pub(crate) back2: V,
    pub(crate) back3: V,
}

impl<V: Copy> Positions<V> {
    /// The positions that follow the context at the front of `bytes`.
    ///
    /// Overlapping loads are cheaper than shuffles, and let each vector stand alone.
    #[inline(always)]
    fn within<S: Simd<Vector = V>>(simd: S, bytes: &[u8]) -> Self {
        let byte = simd.load(&bytes[CONTEXT..]);
        let (back1, back2) = (simd.load(&bytes[2..]), simd.load(&bytes[1..]));
        Self { byte, back1, back2, back3: simd.load(bytes) }
    }

    /// Vector number `index` of a window's positions.
    ///
    /// NEON loads a block faster than its vectors, and needs only the first two fields of most.
    #[inline(always)]
    fn of_window<S: Simd<Vector = V>>(simd: S, window: &Window, index: usize) -> Self {
        let back = |by: usize| window[CONTEXT - by..].first_chunk().expect("a block");
        let (byte, back1) =
            (simd.load_from_block(back(0), index), simd.load_from_block(back(1), index));
        Self { byte, back1, ..Self::within(simd, &window[index * S::LANES..]) }
    }

    /// Sets the high bit where a third or a fourth byte must come.
    #[inline(always)]
    pub(crate) fn late_is_due<S: Simd<Vector = V>>(self, simd: S) -> V {
        let third = simd.at_least(self.back2, rules::first_lead(3));
        simd.or(third, simd.at_least(self.back3, rules::first_lead(4)))
    }

    /// The positions of a vector whose context is `before`.
    #[inline(always)]
    fn after<S: Simd<Vector = V>>(simd: S, before: Tail, byte: V) -> Self {
        let before = simd.splat_word(before.word());
        let [back1, back2, back3] = simd.shifts_up(before, byte);
        Self { byte, back1, back2, back3 }
    }
}

/// A running verdict on vectors of positions. The methods are those of [`Check`].
pub(crate) trait Verdict<S: Simd> {
    fn new(simd: S) -> Self;

    fn add(&mut self, positions: Positions<S::Vector>);

    fn go_on_from(&mut self, before: Tail);

    fn add_next(&mut self, positions: Positions<S::Vector>);

    fn passed(&self) -> bool;

    /// Nonzero in the lanes where a position was bad. It is only for text of any width.
    fn errors(&self) -> S::Vector;
}

/// Feeds a [`Verdict`] one block at a time.
pub(crate) struct VectorCheck<S: Simd, const WIDTH: usize> {
    simd: S,
    verdict: S::Verdict<WIDTH>,
}

impl<S: Simd, const WIDTH: usize> Check<S> for VectorCheck<S, WIDTH> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, verdict: Verdict::new(simd) }
    }

    #[inline(always)]
    fn add_first(&mut self, before: Tail, block: &[u8; BLOCK]) {
        self.verdict.go_on_from(before);
        self.verdict.add_next(Positions::after(self.simd, before, self.simd.load(block)));
        for index in 1..BLOCK / S::LANES {
            self.verdict
                .add_next(Positions::within(self.simd, &block[index * S::LANES - CONTEXT..]));
        }
    }

    #[inline(always)]
    fn add(&mut self, window: &Window) {
        self.verdict.add(Positions::of_window(self.simd, window, 0));
        for index in 1..BLOCK / S::LANES {
            self.verdict.add_next(Positions::of_window(self.simd, window, index));
        }
    }

    #[inline(always)]
    fn go_on_from(&mut self, before: Tail) {
        self.verdict.go_on_from(before);
    }

    #[inline(always)]
    fn add_next(&mut self, window: &Window) {
        for index in 0..BLOCK / S::LANES {
            self.verdict.add_next(Positions::of_window(self.simd, window, index));
        }
    }

    #[inline(always)]
    fn passed(&self) -> bool {
        self.verdict.passed()
    }
}

impl<S: Simd> Kernel for S {
    type Check<const WIDTH: usize> = VectorCheck<S, WIDTH>;

    #[inline(always)]
    fn merge(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.max(a, b)
    }

    #[inline(always)]
    fn is_ascii(self, bytes: S::Vector) -> bool {
        !self.any_high_bit(bytes)
    }

    #[inline(always)]
    fn count_leads(self, bytes: S::Vector, width: usize) -> usize {
        self.high_bits(self.at_least(bytes, rules::first_lead(width))).count_ones() as usize
    }

    #[inline(always)]
    fn first_suspect_short(self, edges: Edges, bytes: &[u8]) -> Option<usize> {
        short::first_suspect(self, edges, bytes)
    }
}
