//! Reads a stream piece by piece, and a positioned input in chunks on all cores.

use std::io::{self, BufRead, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::Chunk;
use utf8scan::parallel::{Chunker, Positioned};

use super::view::View;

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
/// what `work` made of it. The views hold `margin` bytes on either side of their chunks.
pub fn for_each_chunk<T: Send, B>(
    input: &Positioned,
    range: Range<u64>,
    margin: usize,
    work: impl Fn(View<'_>, &Span<'_>) -> T + Sync,
    mut merge: impl FnMut(Span<'_>, T) -> io::Result<ControlFlow<B>>,
) -> io::Result<ControlFlow<B>> {
    let locate = |Chunk { offset, bytes, before, is_last }: Chunk<'_>, around: &[u8]| {
        let span = Span { input, start: offset, end: offset + bytes.len() as u64, is_last };
        let view = View { bytes: around, start: offset - before.len() as u64, is_final: true };
        let result = work(view, &span);
        (span, result)
    };
    let flow = Chunker::new().run_overlapping(input, range, margin, locate, |(span, result)| {
        merge(span, result).map_or_else(|error| Break(Err(error)), |flow| flow.map_break(Ok))
    })?;
    flow.break_value().map_or(Ok(Continue(())), |outcome| outcome.map(Break))
}

/// Where a chunk lies in its input.
pub struct Span<'a> {
    input: &'a Positioned,
    pub start: u64,
    pub end: u64,
    /// Whether the input ends with it.
    pub is_last: bool,
}

impl Span<'_> {
    pub fn range(&self) -> Range<u64> {
        self.start..self.end
    }

    /// Reads the chunk again into `buffer`, with up to `margin` bytes on either side. Chunks that
    /// wait for their turn keep no bytes.
    pub fn read<'b>(&self, margin: usize, buffer: &'b mut Vec<u8>) -> io::Result<View<'b>> {
        let start = self.start.saturating_sub(margin as u64);
        buffer.resize((self.end - start) as usize + if self.is_last { 0 } else { margin }, 0);
        let filled = self.input.fill_at(buffer, start)?;
        Ok(View { bytes: &buffer[..filled], start, is_final: true })
    }
}
