//! Chunks of a file, by positioned reads. A mapping would kill the process if the file shrank.

use std::fs::File;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use utf8scan_scalar::boundary::MAX_CUT;

use crate::{Chunk, Chunker, ordered};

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
    pub fn run_file<T: Send, B>(
        &self,
        file: &File,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        mut merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        let source = Source { file, len: file.metadata()?.len(), chunk_len: self.chunk_len };
        let whole_chunks = source.len / self.chunk_len as u64;
        let mut buffer = Vec::new();
        let flow = ordered::run(
            whole_chunks,
            &mut buffer,
            |buffer, index| source.read(index, buffer).map(&work),
            |result| match result {
                Ok(result) => merge(result).map_break(Ok),
                Err(error) => Break(Err(error)),
            },
        );
        if let Break(outcome) = flow {
            return outcome.map(Break);
        }
        // Only reading tells where the file ends by now.
        let mut index = whole_chunks;
        loop {
            let chunk = source.read(index, &mut buffer)?;
            match merge(work(chunk)) {
                Continue(()) if !chunk.is_last => index += 1,
                flow => return Ok(flow),
            }
        }
    }
}

struct Source<'a> {
    file: &'a File,
    /// The size that the file reported at the start.
    len: u64,
    chunk_len: usize,
}

impl Source<'_> {
    fn read<'a>(&self, index: u64, buffer: &'a mut Vec<u8>) -> io::Result<Chunk<'a>> {
        if buffer.is_empty() {
            *buffer = vec![0; MAX_CUT + ALIGN + self.chunk_len];
        }
        let offset = index * self.chunk_len as u64;
        let behind = offset.min(MAX_CUT as u64) as usize;
        let padding = (buffer.as_ptr().addr() + behind).wrapping_neg() % ALIGN;
        let buffer = &mut buffer[padding..][..behind + self.chunk_len];

        let start = offset - behind as u64;
        let filled = fill_at(self.file, buffer, start)?;
        let is_last = filled < buffer.len();
        let ends_early = is_last && start + (filled as u64) < self.len.max(offset);
        if ends_early && !(index == 0 && self.overstates_len()?) {
            return Err(shrank());
        }
        let (before, bytes) = buffer[..filled].split_at(behind);
        Ok(Chunk { offset, bytes, before, is_last })
    }

    /// Whether this is a file such as those in /sys, which report one page whatever they hold.
    fn overstates_len(&self) -> io::Result<bool> {
        Ok(self.len < self.chunk_len as u64 && self.file.metadata()?.len() == self.len)
    }
}

/// The error for a file that ends sooner than it did, for callers that read one more than once.
///
/// ```
/// assert_eq!(utf8scan_parallel::shrank().kind(), std::io::ErrorKind::UnexpectedEof);
/// ```
pub fn shrank() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the file shrank while it was being read")
}

/// Reads until `buffer` is full or the file ends, and returns how much it read.
///
/// Threads may share `file`. On Windows its cursor moves.
///
/// ```
/// # use utf8scan_parallel::fill_at;
/// let mut buffer = [0; 16];
/// assert_eq!(fill_at(&std::fs::File::open("Cargo.toml")?, &mut buffer, 1)?, 16);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn fill_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        let (rest, at) = (&mut buffer[filled..], offset + filled as u64);
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, rest, at);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(file, rest, at);
        match read {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
