//! The bytes of an input as they are, for verbs that look before they write.

use std::io::{self, BufRead, Read};
use std::ops::{ControlFlow, Range};

use utf8scan::parallel::{Chunk, Chunker};
use utf8scan_engine::Input;

/// An input whose start can be looked at, and which can be read more than once.
pub struct Content<'b> {
    head: Vec<u8>,
    source: Input<'b>,
}

impl<'b> Content<'b> {
    /// Reads the start of `source`.
    pub fn new(mut source: Input<'b>) -> io::Result<Self> {
        Ok(Self { head: source.head()?.into_owned(), source })
    }

    /// The first bytes: enough to tell a format or a BOM.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// A reader from the first byte on. For a pipe, that takes a copy on disk.
    pub fn reread(&mut self) -> io::Result<Box<dyn BufRead + '_>> {
        self.source.spool()?;
        self.last_read()
    }

    /// As [`reread`](Self::reread), but a pipe is streamed, so nothing may be read after this.
    pub fn last_read(&mut self) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(self.source.reader())
    }

    /// Runs `work` on each chunk, on all cores, and passes the results to `merge` in order.
    pub fn in_chunks<T: Send, B>(
        &mut self,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        self.source.spool()?;
        match &self.source {
            Input::Bytes(bytes) => Ok(Chunker::new().run_slice(bytes, work, merge)),
            Input::Positioned(input) => Chunker::new().run_range(input, 0..u64::MAX, work, merge),
            Input::Stream(_) => unreachable!("it has been spooled"),
        }
    }

    /// The few bytes in `range`.
    pub fn bytes_at(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut input = self.reread()?.take(range.end);
        io::copy(&mut (&mut input).take(range.start), &mut io::sink())?;
        input.bytes().collect()
    }
}
