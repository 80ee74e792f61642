//! The break-even points between ways to scan. They change speed, never an answer.

/// Where one way to scan starts to beat another on some kernel.
pub(crate) struct Tuning {
    /// The blocks that are checked for each branch: 1, 2 or 4. Too many spill registers.
    pub(crate) group: usize,
    /// Up to this length, checking every block costs less than a survey and its branches.
    pub(crate) survey_above: usize,
    /// With more non-ASCII blocks in 64 than this, checking every block beats picking them out.
    pub(crate) dense_above: usize,
    /// Whether marked blocks wait until after the next survey. The end of their loop is hard to
    /// predict, and where checks are quick the CPU does better with that survey to get on with.
    pub(crate) defers_marks: bool,
}

impl Tuning {
    /// For a kernel whose check costs much more than a look for ASCII.
    pub(crate) const USUAL: Self =
        Self { group: 1, survey_above: 0, dense_above: 46, defers_marks: false };

    /// It is here so that the tests' model of AVX-512 has it on every target.
    #[cfg(any(test, all(target_arch = "x86_64", target_feature = "sse2")))]
    pub(crate) const AVX512: Self =
        Self { group: 4, survey_above: 32 << 10, dense_above: 22, defers_marks: true };
}
