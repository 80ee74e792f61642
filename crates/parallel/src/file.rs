//! Chunks of a file, or of anything else that is read by position.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan_scalar::{Chunk, boundary::MAX_CUT};

use crate::chunker::{Chunker, merge_in_order};
use crate::positioned::Positioned;

/// Chunks start on a cache line, where both the system's copy and the kernels are fastest.
const ALIGN: usize = 64;

impl Chunker {
    /// Runs over `file` from its start to its end, with one chunk in memory for each thread.
    ///
    /// A file that has grown, or that holds more than its reported size, is read to its real end.
    /// On Windows the file's cursor moves.
    ///
    /// # Errors
    ///
    /// If a read fails, as it does on a pipe, or with [`io::ErrorKind::UnexpectedEof`] if the file
    /// shrinks meanwhile. The chunks in front of the failure have been merged by then.
    ///
    /// ```
    /// # use utf8scan_parallel::Chunker;
    /// use std::{fs::File, ops::ControlFlow};
    ///
    /// let file = File::open("Cargo.toml")?;
    /// let mut total = 0;
    /// let _: ControlFlow<()> = Chunker::new().run_file(
    ///     &file,
    ///     |chunk| chunk.bytes.len() as u64,
    ///     |len| {
    ///         total += len;
    ///         ControlFlow::Continue(())
    ///     },
    /// )?;
    /// assert_eq!(total, file.metadata()?.len());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[cfg(any(unix, windows))]
    pub fn run_file<T: Send, B>(
        &self,
        file: &std::fs::File,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        // Files in /sys report one page whatever they hold, so one chunk's worth is not believed.
        let size = Some(file.metadata()?.len()).filter(|&size| size >= self.chunk_len as u64);
        let input = Positioned::new(file.try_clone()?, size.unwrap_or(0));
        self.run_range(&input, 0..u64::MAX, work, merge)
    }

    /// As [`run_file`](Self::run_file), over `range` of any positioned input.
    ///
    /// A chunk is the last only if the range goes on past the end of the input.
    ///
    /// ```
    /// # use utf8scan_parallel::{Chunker, Positioned};
    /// use std::ops::ControlFlow::Break;
    ///
    /// let input = Positioned::new(b"one two".to_vec(), 7);
    /// let first = Chunker::new().run_range(&input, 4..6, |chunk| chunk.bytes.to_vec(), Break);
    /// assert_eq!(first.unwrap(), Break(b"tw".to_vec()));
    /// ```
    pub fn run_range<T: Send, B>(
        &self,
        input: &Positioned,
        range: Range<u64>,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        self.run_overlapping(input, range, 0, |chunk, _| work(chunk), merge)
    }

    /// As [`run_range`](Self::run_range), for work that looks up to `margin` bytes past either end
    /// of its chunk. It also gets all that was read: `before`, `bytes` and what follows, joined.
    pub fn run_overlapping<T: Send, B>(
        &self,
        input: &Positioned,
        range: Range<u64>,
        margin: usize,
        work: impl Fn(Chunk<'_>, &[u8]) -> T + Sync,
        mut merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        let (size, chunk_len) = (input.size(), self.chunk_len as u64);
        if range.start > size {
            let message = "the range starts past the end of the input";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let whole_chunks = range.end.min(size).saturating_sub(range.start) / chunk_len;
        let offset_of = |index| range.start + index * chunk_len;
        let mut buffer = Vec::new();
        let flow = merge_in_order(
            whole_chunks,
            &mut buffer,
            |buffer, index| {
                let (chunk, around) =
                    self.read(input, offset_of(index)..range.end, margin, buffer)?;
                Ok(work(chunk, around))
            },
            |result| match result {
                Ok(result) => merge(result).map_break(Ok),
                Err(error) => Break(Err(error)),
            },
        );
        if let Break(outcome) = flow {
            return outcome.map(Break);
        }
        // Only reading tells where the input ends by now.
        for offset in (whole_chunks..).map(offset_of).take_while(|&offset| offset < range.end) {
            let (chunk, around) = self.read(input, offset..range.end, margin, &mut buffer)?;
            let flow = merge(work(chunk, around));
            if flow.is_break() || chunk.is_last {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }

    /// The first chunk of `range`, and that with its margins.
    fn read<'a>(
        &self,
        input: &Positioned,
        Range { start: offset, end }: Range<u64>,
        margin: usize,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<(Chunk<'a>, &'a [u8])> {
        if buffer.is_empty() {
            *buffer = vec![0; MAX_CUT + ALIGN + self.chunk_len + 2 * margin];
        }
        let behind = offset.min(MAX_CUT.max(margin) as u64) as usize;
        let len = (end - offset).min(self.chunk_len as u64) as usize;
        let padding = (buffer.as_ptr().addr() + behind).wrapping_neg() % ALIGN;
        let buffer = &mut buffer[padding..][..behind + len + margin];

        let filled = input.fill_at(buffer, offset - behind as u64)?;
        let (before, bytes) = buffer[..filled.min(behind + len)].split_at(behind);
        Ok((Chunk { offset, bytes, before, is_last: bytes.len() < len }, &buffer[..filled]))
    }
}
