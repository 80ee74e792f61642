//! What the driving loop asks of a kernel.
//!
//! A kernel judges *positions*. Position `i` is good when byte `i` may follow the three bytes
//! before it. An input is UTF-8 exactly when all of its positions are good and it does not end
//! inside a character. A byte that is never valid fails at its own position or at the next.

use crate::class::ByteClass;
use crate::edges::Edges;
use crate::tuning::Tuning;
use utf8scan_scalar::Tail;

/// How many bytes the driving loop checks or skips at a time: one cache line.
pub(crate) const BLOCK: usize = 64;

/// How many earlier bytes decide whether a byte may come next.
pub(crate) const CONTEXT: usize = 3;

/// The bytes at one block's worth of positions, after their context.
pub(crate) type BlockInContext = [u8; CONTEXT + BLOCK];

/// The window of the block that starts at `at`.
#[inline(always)]
pub(crate) fn window_at(bytes: &[u8], at: usize) -> &BlockInContext {
    bytes[at - CONTEXT..at + BLOCK].try_into().expect("a whole window")
}

/// The length in bytes of the longest UTF-8 character.
pub(crate) const ANY_WIDTH: usize = 4;

/// How many vectors [`Cpu::mark_non_ascii`] takes.
pub(crate) const BATCH: usize = 16;

/// The instructions that a kernel runs on. A value of the type proves that this CPU has them.
pub(crate) trait Cpu: Copy {
    /// As many bytes as the CPU handles at once.
    type Vector: Copy;

    /// The bytes in a vector. It divides [`BLOCK`].
    const LANES: usize = size_of::<Self::Vector>();

    /// Where one way to scan starts to beat another.
    const TUNING: Tuning;

    /// Runs `work` on `bytes` in a function of its own, compiled for these instructions.
    ///
    /// Instructions that the target does not promise need an override that enables them.
    #[inline(never)]
    fn call<T>(self, bytes: &[u8], work: impl FnOnce(&[u8]) -> T) -> T {
        work(bytes)
    }

    /// The first vector of `bytes`. Panics if there is none.
    fn load(self, bytes: &[u8]) -> Self::Vector;

    /// For each `i` below [`BATCH`], sets bit `i` if `vector(i)` is not ASCII, and bit `i + 1` too
    /// if its last lane is not.
    fn mark_non_ascii(self, vector: impl FnMut(usize) -> Self::Vector) -> u32;

    /// Hints that `byte` is needed soon.
    #[inline(always)]
    fn prefetch(self, _byte: &u8) {}
}

/// One way to check bytes.
pub(crate) trait Kernel: Cpu {
    /// The check of any text. It fails only bad positions.
    type Any: BlockCheck<Self>;

    /// A check that is cheaper, or the same, and may fail characters of over three bytes.
    type Three: BlockCheck<Self>;

    /// The same for characters of over two bytes.
    type Two: BlockCheck<Self>;

    /// Whether those two are cheaper.
    const HAS_NARROW_CHECKS: bool;

    /// The longest input for [`Self::first_suspect_short`].
    const SHORT: usize = BLOCK;

    /// In each lane, a byte no less than either, and ASCII if both are.
    fn merge(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Whether every byte is below `80`.
    fn is_ascii(self, bytes: Self::Vector) -> bool;

    /// How many lanes hold a lead of `width` bytes or more. Too high a count only costs time.
    fn count_leads(self, bytes: Self::Vector, width: usize) -> usize;

    /// [`crate::scan::first_suspect`] for an input of up to [`Self::SHORT`] bytes.
    fn first_suspect_short(self, edges: Edges, bytes: &[u8]) -> Option<usize>;

    /// Flags that are ASCII if [`Self::Two`] passes `window` after a block that it has passed.
    /// The last flag is not ASCII if it fails the last position.
    fn sieve(self, window: &BlockInContext) -> Self::Vector;

    /// The offset of the first of `bytes` that is in `class`.
    fn find(self, class: &ByteClass, bytes: &[u8]) -> Option<usize>;

    /// The width of the narrowest check that suits text with these merged bytes.
    #[inline(always)]
    fn width(self, bytes: Self::Vector) -> usize {
        if !Self::HAS_NARROW_CHECKS || self.count_leads(bytes, ANY_WIDTH) > 0 {
            ANY_WIDTH
        } else {
            2 + usize::from(self.count_leads(bytes, 3) > 0)
        }
    }
}

/// A running verdict on the positions added so far.
pub(crate) trait BlockCheck<K> {
    fn new(kernel: K) -> Self;

    /// Adds the first block of an input, whose context is not in memory before it.
    fn add_first(&mut self, before: Tail, block: &[u8; BLOCK]);

    /// Adds the positions of a window from anywhere.
    fn add(&mut self, window: &BlockInContext);

    /// Takes `before` for the last positions added, without judging them.
    fn go_on_from(&mut self, before: Tail);

    /// Adds positions that come right after the last ones added.
    fn add_next(&mut self, window: &BlockInContext);

    fn passed(&self) -> bool;

    /// A guess at whether all that was added since the last guess is ASCII. `sample` is one of
    /// those windows. The check must have passed, since this may forget its verdict.
    fn seems_ascii(&mut self, sample: &BlockInContext) -> bool;
}
