//! A regular file that is read in chunks, on all cores.

use std::{
    fs::File,
    io,
    ops::{ControlFlow, Range},
};

use utf8scan::parallel::{Chunk, Chunker, fill_at, shrank};

use crate::{Threads, report::Progress};

const PIECE_LEN: usize = 256 << 10;

/// A file that can be read more than once, and at any position.
pub struct LargeFile<'a> {
    file: &'a File,
    meter: Meter<'a>,
}

impl<'a> LargeFile<'a> {
    pub(super) fn new(file: &'a File, len: u64, threads: &Threads, progress: &'a Progress) -> Self {
        if Chunker::new().uses_pool(len) {
            threads.start_pool();
        }
        Self { file, meter: Meter { progress, len, reached: 0 } }
    }

    /// Its size, as far as is known: it may be growing.
    pub fn size(&self) -> u64 {
        self.meter.len
    }

    /// Calls `work` for each chunk on any thread, and `merge` on this one, in order, with where
    /// the chunk lies and what `work` made of it.
    pub fn chunks<T: Send, B>(
        &mut self,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        mut merge: impl FnMut(Span<'_>, T) -> io::Result<ControlFlow<B>>,
    ) -> io::Result<ControlFlow<B>> {
        let locate = |chunk: Chunk<'_>| {
            (chunk.offset..chunk.offset + chunk.bytes.len() as u64, chunk.is_last, work(chunk))
        };
        let mut end = 0;
        let flow = Chunker::new().run_file(self.file, locate, |(range, is_last, result)| {
            end = range.end;
            self.meter.reach(end);
            match merge(Span { file: self.file, range, is_last }, result) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => ControlFlow::Break(Err(error)),
            }
        })?;
        match flow {
            // The chunker knows only of its own pass, and an earlier one may have seen more.
            ControlFlow::Continue(()) if end < self.meter.len => Err(shrank()),
            ControlFlow::Continue(()) => Ok(ControlFlow::Continue(())),
            ControlFlow::Break(outcome) => outcome.map(ControlFlow::Break),
        }
    }

    /// Gives `visit` the whole file on this thread, piece by piece.
    pub fn in_sequence(&mut self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let mut buffer = vec![0; PIECE_LEN];
        let mut offset = 0;
        while let filled @ 1.. = fill_at(self.file, &mut buffer, offset)? {
            visit(&buffer[..filled]);
            offset += filled as u64;
            self.meter.reach(offset);
        }
        if offset < self.meter.len { Err(shrank()) } else { Ok(()) }
    }
}

/// Tells the progress bar of each byte of a file once, however often it is read.
struct Meter<'a> {
    progress: &'a Progress,
    len: u64,
    reached: u64,
}

impl Meter<'_> {
    fn reach(&mut self, offset: u64) {
        self.progress.advance(offset.saturating_sub(self.reached));
        self.reached = self.reached.max(offset);
        self.len = self.len.max(offset);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.reach(self.len);
    }
}

/// Where a chunk lies in its file.
pub struct Span<'a> {
    file: &'a File,
    /// Its offsets.
    pub range: Range<u64>,
    /// Whether the file ends with it.
    pub is_last: bool,
}

impl Span<'_> {
    /// Reads the chunk again into `buffer`, with up to `margin` bytes on either side, and returns
    /// the offset at which that starts. Chunks that wait for their turn keep no bytes.
    pub fn read(&self, margin: usize, buffer: &mut Vec<u8>) -> io::Result<u64> {
        let start = self.range.start.saturating_sub(margin as u64);
        let needed = (self.range.end - start) as usize;
        buffer.resize(needed + margin, 0);
        let filled = fill_at(self.file, buffer, start)?;
        if filled < needed {
            return Err(shrank());
        }
        buffer.truncate(if self.is_last { needed } else { filled });
        Ok(start)
    }
}
