//! What the driving loop asks of a kernel.
//!
//! A kernel judges *positions*. Position `i` is good when byte `i` may follow the three bytes
//! before it. An input is UTF-8 exactly when all of its positions are good and it does not end
//! inside a character. A byte that is never valid fails at its own position or at the next.

use crate::edges::Edges;
use utf8scan_scalar::Tail;

/// How many bytes the driving loop checks or skips at a time: one cache line.
pub(crate) const BLOCK: usize = 64;

/// How many earlier bytes decide whether a byte may come next.
pub(crate) const CONTEXT: usize = 3;

/// The bytes at one block's worth of positions, after their context.
pub(crate) type Window = [u8; CONTEXT + BLOCK];

/// The length in bytes of the longest UTF-8 character.
pub(crate) const ANY_WIDTH: usize = 4;

/// The least length that repays aligned blocks and a survey: a little over a page.
pub(crate) const LONG: usize = 68 * BLOCK;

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
    /// The check for text whose characters are at most `WIDTH` bytes long. It may fail wider ones.
    type Check<const WIDTH: usize>: Check<Self>;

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

    /// An empty check.
    #[inline(always)]
    fn check<const WIDTH: usize>(self) -> Self::Check<WIDTH> {
        Check::new(self)
    }
}

/// A running verdict on the positions added so far.
pub(crate) trait Check<K> {
    fn new(kernel: K) -> Self;

    /// Adds the first block of an input, whose context is not in memory before it.
    fn add_first(&mut self, before: Tail, block: &[u8; BLOCK]);

    /// Adds the positions of a window from anywhere.
    fn add(&mut self, window: &Window);

    /// Takes `before` for the last positions added, without judging them.
    fn go_on_from(&mut self, before: Tail);

    /// Adds positions that come right after the last ones added.
    fn add_next(&mut self, window: &Window);

    fn passed(&self) -> bool;
}

/// The break-even points between ways to scan. They change speed, never an answer.
pub(crate) struct Tuning {
    /// The bytes of a medium input that are checked, or skipped, for each branch: 1, 2 or 4 blocks.
    pub(crate) group: usize,
    /// The blocks of dense text checked for each branch. Too many spill registers.
    pub(crate) unroll: usize,
    /// The stretches that a first finding of dense text is trusted for.
    pub(crate) first_run: usize,
    /// Up to this length, checking every block costs less than a survey and its branches.
    pub(crate) survey_above: usize,
    /// Whether marked blocks wait until after the next survey. The end of their loop is hard to
    /// predict, and where checks are quick the CPU does better with that survey to get on with.
    pub(crate) defers_marks: bool,
    /// With more non-ASCII blocks in 64 than this, checking every block beats picking them out.
    pub(crate) dense_above: usize,
    /// The same for two-byte text, or `None` if narrow characters are no cheaper to check.
    pub(crate) sieve_above: Option<usize>,
}
