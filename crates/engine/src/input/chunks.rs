//! Reads a stream piece by piece, and a positioned input in chunks on all cores.

use std::io::{self, BufRead, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::Chunk;
use utf8scan::parallel::{Chunker, Positioned};

/// Gives `visit` the pieces of `stream`, until it ends or `visit` breaks.
pub fn for_each_piece<B>(
    stream: &mut dyn BufRead,
    mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
) -> io::Result<ControlFlow<B>> {
    loop {
        let (len, flow) = match stream.fill_buf() {
            Ok([]) => return Ok(Continue(())),
            Ok(piece) => (piece.len(), visit(piece)),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        stream.consume(len);
        if flow.is_break() {
            return Ok(flow);
        }
    }
}

/// Calls `work` for each chunk of `range` on any thread, and `merge` on this one, in order, with
/// where the chunk lies and what `work` made of it.
pub fn for_each_chunk<T: Send, B>(
    input: &Positioned,
    range: Range<u64>,
    work: impl Fn(Chunk<'_>) -> T + Sync,
    mut merge: impl FnMut(Span<'_>, T) -> io::Result<ControlFlow<B>>,
) -> io::Result<ControlFlow<B>> {
    let locate = |chunk: Chunk<'_>| {
        let range = chunk.offset..chunk.offset + chunk.bytes.len() as u64;
        (Span { input, range, is_last: chunk.is_last }, work(chunk))
    };
    let flow = Chunker::new().run_range(input, range, locate, |(span, result)| {
        merge(span, result).map_or_else(|error| Break(Err(error)), |flow| flow.map_break(Ok))
    })?;
    flow.break_value().map_or(Ok(Continue(())), |outcome| outcome.map(Break))
}

/// Where a chunk lies in its input.
pub struct Span<'a> {
    input: &'a Positioned,
    pub range: Range<u64>,
    /// Whether the input ends with it.
    pub is_last: bool,
}

impl Span<'_> {
    /// Reads the chunk again into `buffer`, with up to `margin` bytes on either side, and returns
    /// the offset at which that starts. Chunks that wait for their turn keep no bytes.
    pub fn read(&self, margin: usize, buffer: &mut Vec<u8>) -> io::Result<u64> {
        let start = self.range.start.saturating_sub(margin as u64);
        buffer.resize((self.range.end - start) as usize + if self.is_last { 0 } else { margin }, 0);
        let filled = self.input.fill_at(buffer, start)?;
        buffer.truncate(filled);
        Ok(start)
    }
}
