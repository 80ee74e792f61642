//! Cuts an input into chunks.

use std::ops::ControlFlow;

use utf8scan_scalar::Chunk;

use crate::ordered;

/// Fewer chunks than this are done before another thread would be awake.
const MIN_PARALLEL_CHUNKS: u64 = 8;

/// How far the work may run ahead of the merge, which bounds both memory and wasted work.
const AHEAD_PER_THREAD: usize = 8;

/// Runs some work on each chunk of an input, in parallel, and merges the results in order.
///
/// `work` runs on the calling thread and in the current rayon pool. `merge` runs on the calling
/// thread alone, and ends the run by returning `Break`. At most eight results a thread wait for
/// it, and no thread of the pool blocks when it is slow.
///
/// ```
/// # use utf8scan_parallel::Chunker;
/// use std::ops::ControlFlow;
///
/// let mut lines = 0;
/// let _: ControlFlow<()> = Chunker::new().run_slice(
///     b"one\ntwo\n",
///     |chunk| chunk.bytes.iter().filter(|&&byte| byte == b'\n').count(),
///     |count| {
///         lines += count;
///         ControlFlow::Continue(())
///     },
/// );
/// assert_eq!(lines, 2);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Chunker {
    pub(crate) chunk_len: usize,
}

impl Chunker {
    /// A chunker with chunks of 256 KiB, which stay in a core's own cache once read.
    ///
    /// ```
    /// let chunker = utf8scan_parallel::Chunker::new();
    /// ```
    pub const fn new() -> Self {
        Self { chunk_len: 256 << 10 }
    }

    /// Sets the length of the chunks. An input of under eight stays on the calling thread.
    ///
    /// # Panics
    ///
    /// If `chunk_len` is 0.
    ///
    /// ```
    /// let chunker = utf8scan_parallel::Chunker::new().with_chunk_len(1 << 20);
    /// ```
    #[must_use]
    pub const fn with_chunk_len(self, chunk_len: usize) -> Self {
        assert!(chunk_len > 0, "a chunk must hold at least one byte");
        Self { chunk_len }
    }

    /// Whether an input of `len` bytes may use the pool. A shorter one never even starts it.
    ///
    /// ```
    /// let chunker = utf8scan_parallel::Chunker::new();
    /// assert!(chunker.uses_pool(1 << 30) && !chunker.uses_pool(1 << 20));
    /// ```
    pub const fn uses_pool(&self, len: u64) -> bool {
        len.div_ceil(self.chunk_len as u64) >= MIN_PARALLEL_CHUNKS
    }

    /// Runs over `bytes`, and returns what `merge` broke with, if it did.
    ///
    /// ```
    /// # use utf8scan_parallel::Chunker;
    /// use std::ops::ControlFlow::{Break, Continue};
    ///
    /// let found = Chunker::new().with_chunk_len(2).run_slice(
    ///     b"abcde!g!",
    ///     |chunk| chunk.bytes.contains(&b'!').then_some(chunk.offset),
    ///     |hit| hit.map_or(Continue(()), Break),
    /// );
    /// assert_eq!(found, Break(4));
    /// ```
    pub fn run_slice<T: Send, B>(
        &self,
        bytes: &[u8],
        work: impl Fn(Chunk<'_>) -> T + Sync,
        merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let count = bytes.len().div_ceil(self.chunk_len).max(1) as u64;
        let work_on = |(): &mut (), index: u64| {
            let start = index as usize * self.chunk_len;
            work(Chunk::of(bytes, start..start + self.chunk_len.min(bytes.len() - start)))
        };
        merge_in_order(count, &mut (), work_on, merge)
    }
}

impl Default for Chunker {
    fn default() -> Self {
        Self::new()
    }
}

/// Merges the results of `work` on the chunks numbered `0..count`.
pub(crate) fn merge_in_order<S: Default, T: Send, B>(
    count: u64,
    scratch: &mut S,
    work: impl Fn(&mut S, u64) -> T + Sync,
    mut merge: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    // An input that fails at its start should not cost the waking of a thread either.
    let alone = if count < MIN_PARALLEL_CHUNKS { count } else { 1 };
    (0..alone).try_for_each(|index| merge(work(scratch, index)))?;
    if alone == count {
        return ControlFlow::Continue(());
    }
    let ahead = AHEAD_PER_THREAD * rayon::current_num_threads();
    ordered::map(alone..count, ahead, scratch, work, merge)
}
