//! Reads a stream piece by piece, and a positioned input in chunks on all cores.

use std::io::{self, BufRead, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::Chunk;
use utf8scan::parallel::{Chunker, Positioned};

use super::view::View;

/// Gives `visit` the pieces of `stream`, until it ends or `visit` breaks.
pub fn for_each_piece(
    stream: &mut dyn BufRead,
    mut visit: impl FnMut(&[u8]) -> io::Result<ControlFlow<()>>,
) -> io::Result<ControlFlow<()>> {
    loop {
        let (len, flow) = match stream.fill_buf() {
            Ok([]) => return Ok(Continue(())),
            Ok(piece) => (piece.len(), visit(piece)?),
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
pub fn for_each_chunk<T: Send>(
    input: &Positioned,
    range: Range<u64>,
    margin: usize,
    work: impl Fn(View<'_>, Span) -> T + Sync,
    mut merge: impl FnMut(Span, T) -> io::Result<ControlFlow<()>>,
) -> io::Result<ControlFlow<()>> {
    let locate = |Chunk { offset, bytes, before, is_last }: Chunk<'_>, around: &[u8]| {
        let span = Span { start: offset, end: offset + bytes.len() as u64, is_last };
        (span, work(View::closed(around, offset - before.len() as u64), span))
    };
    let merge = |(span, result)| match merge(span, result) {
        Ok(Continue(())) => Continue(()),
        ended => Break(ended),
    };
    let flow = Chunker::new().run_overlapping(input, range, margin, locate, merge)?;
    flow.break_value().unwrap_or(Ok(Continue(())))
}

/// Where a chunk lies in its text.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u64,
    pub end: u64,
    /// Whether the text ends with it.
    pub is_last: bool,
}

impl Span {
    /// Reads the chunk again into `buffer`, with up to `margin` bytes on either side. Chunks that
    /// wait for their turn keep no bytes.
    pub fn read<'a>(
        self,
        input: &Positioned,
        margin: usize,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<View<'a>> {
        let start = self.start.saturating_sub(margin as u64);
        buffer.resize((self.end - start) as usize + if self.is_last { 0 } else { margin }, 0);
        input.fill_at(buffer, start).map(|filled| View::closed(&buffer[..filled], start))
    }
}
