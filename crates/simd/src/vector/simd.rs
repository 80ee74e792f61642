//! The steps that an instruction set supplies, and the checks that are made of them.

use crate::kernel::{BATCH, BLOCK, BlockInContext, CONTEXT, Cpu};
use crate::rules;
use utf8scan_scalar::Tail;

/// The lane-wise steps of a SIMD instruction set.
pub(crate) trait Simd: Cpu {
    /// How this set judges positions, for each check of [`crate::kernel::Kernel`].
    type Two: PositionCheck<Self>;
    type Three: PositionCheck<Self>;
    type Any: PositionCheck<Self>;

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

    /// `a + b` in each lane, or `FF` where that is more.
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a - b` in each lane, or 0 where `b` is greater.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Whether any lane is above `limit`, which is below `80`.
    #[inline(always)]
    fn any_above(self, v: Self::Vector, limit: u8) -> bool {
        self.any_high_bit(self.saturating_add(v, self.splat(0x7F - limit)))
    }

    /// The first lane that is not zero.
    fn first_nonzero(self, v: Self::Vector) -> Option<usize>;

    /// Each lane's high bit.
    fn high_bits(self, v: Self::Vector) -> u64;

    /// Each lane's entry in `table`, by its low four bits.
    fn by_low_nibble(self, table: &[u8; 16], v: Self::Vector) -> Self::Vector;

    /// Each lane's entry in `table`, by its high four bits.
    fn by_high_nibble(self, table: &[u8; 16], v: Self::Vector) -> Self::Vector;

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
    pub(crate) fn within<S: Simd<Vector = V>>(simd: S, bytes: &[u8]) -> Self {
        let byte = simd.load(&bytes[CONTEXT..]);
        let (back1, back2) = (simd.load(&bytes[2..]), simd.load(&bytes[1..]));
        Self { byte, back1, back2, back3: simd.load(bytes) }
    }

    /// Vector number `index` of a window's positions.
    #[inline(always)]
    pub(super) fn of_window<S: Simd<Vector = V>>(
        simd: S,
        window: &BlockInContext,
        index: usize,
    ) -> Self {
        let block = |back: usize| window[CONTEXT - back..].first_chunk().expect("a block");
        Self {
            byte: simd.load_from_block(block(0), index),
            back1: simd.load_from_block(block(1), index),
            back2: simd.load_from_block(block(2), index),
            back3: simd.load(&window[index * S::LANES..]),
        }
    }

    /// Sets the high bit where a third or a fourth byte must come.
    #[inline(always)]
    pub(crate) fn late_is_due<S: Simd<Vector = V>>(self, simd: S) -> V {
        let third = simd.at_least(self.back2, rules::first_lead(3));
        simd.or(third, simd.at_least(self.back3, rules::first_lead(4)))
    }

    /// The positions of a vector whose context is `before`.
    #[inline(always)]
    pub(super) fn after<S: Simd<Vector = V>>(simd: S, before: Tail, byte: V) -> Self {
        let before = simd.splat_word(before.word());
        let [back1, back2, back3] = simd.shifts_up(before, byte);
        Self { byte, back1, back2, back3 }
    }
}

/// A running verdict on vectors of positions. The methods are those of [`crate::kernel::BlockCheck`].
pub(crate) trait PositionCheck<S: Simd> {
    /// The widest character that it is meant for.
    const WIDTH: usize;

    /// The highest that a lane of [`Self::worst`] can be and pass.
    const LIMIT: u8;

    /// Whether ASCII leaves [`Self::worst`] at zero, and hardly any other text does. Such a
    /// verdict must need nothing from the positions that it has passed.
    const ZERO_MEANS_ASCII: bool = false;

    fn new(simd: S) -> Self;

    fn add(&mut self, positions: Positions<S::Vector>);

    fn go_on_from(&mut self, before: Tail);

    fn add_next(&mut self, positions: Positions<S::Vector>);

    /// Above [`Self::LIMIT`] in the lanes where a position failed.
    fn worst(&self) -> S::Vector;

    /// Nonzero in those lanes.
    #[inline(always)]
    fn errors(&self, simd: S) -> S::Vector {
        simd.saturating_sub(self.worst(), simd.splat(Self::LIMIT))
    }
}

/// [`Cpu::mark_non_ascii`], from a `pack` that narrows 16-bit lanes with signed saturation.
///
/// Packing two bytes gives the later one's sign, and zero only if both are. So four rounds leave,
/// for each 16 lanes of each vector, one byte that tells both things.
#[inline(always)]
pub(crate) fn mark_by_packing<S: Simd>(
    simd: S,
    mut vector: impl FnMut(usize) -> S::Vector,
    pack: impl Fn(S::Vector, S::Vector) -> S::Vector,
) -> u32 {
    let mut quarters = [simd.splat(0); 4];
    for (quarter, packed) in quarters.iter_mut().enumerate() {
        let mut four = [simd.splat(0x80); 4];
        for (index, high_bits) in four.iter_mut().enumerate() {
            *high_bits = simd.and(*high_bits, vector(4 * quarter + index));
        }
        *packed = pack(pack(four[0], four[1]), pack(four[2], four[3]));
    }
    let packed = pack(pack(quarters[0], quarters[1]), pack(quarters[2], quarters[3]));

    let zero = simd.high_bits(simd.saturating_sub(simd.splat(0x80), packed));
    let parts = S::LANES / BATCH;
    let ascii = (0..parts).fold(u16::MAX, |all, part| all & (zero >> (part * BATCH)) as u16);
    let last_lanes = simd.high_bits(packed) >> ((parts - 1) * BATCH);
    u32::from(!ascii) | (last_lanes as u32) << 1
}
