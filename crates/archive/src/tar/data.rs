//! The blocks of a tar as they are read, and the errors that its parts share.

use std::io::{self, BufRead, Read};

use crate::io::{drain, read_at_least, read_buffered, skip};
use crate::limits::Context;
use crate::sniff::tar_header::BLOCK_LEN;
use crate::{Error, ErrorKind, Format, Limit};

pub(super) fn error(kind: ErrorKind) -> Error {
    kind.of(Format::Tar.name())
}

pub(super) fn bad_header<E>(_: E) -> Error {
    error(ErrorKind::Corrupt("a header is damaged"))
}

/// Refuses to hold `len` bytes of metadata if that is past the limit.
pub(super) fn admit_metadata(len: u64, context: Context<'_>) -> Result<(), Error> {
    let max = context.meter.limits.tar_header;
    if len > max { Err(error(ErrorKind::Limit(Limit::TarHeader, max))) } else { Ok(()) }
}

/// The data of the current member, which must all be there.
pub(super) struct Data<'a> {
    pub(super) input: &'a mut dyn BufRead,
    pub(super) left: u64,
    padding: u64,
    /// How many blocks of the input have been read or begun.
    pub(super) blocks: u64,
}

impl<'a> Data<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead) -> Self {
        Self { input, left: 0, padding: 0, blocks: 0 }
    }

    pub(super) fn begin(&mut self, size: u64) {
        self.left = size;
        self.blocks += size.div_ceil(BLOCK_LEN as u64);
        self.padding = size.wrapping_neg() % BLOCK_LEN as u64;
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        drain(self)?;
        let is_whole = skip(self.input, std::mem::take(&mut self.padding))?;
        if is_whole { Ok(()) } else { Err(error(ErrorKind::EndsEarly)) }
    }

    /// Reads a block from between members. It is short only at the end of the input.
    pub(super) fn read_block(&mut self, block: &mut [u8; BLOCK_LEN]) -> io::Result<usize> {
        self.blocks += 1;
        Ok(read_at_least(self.input, block, BLOCK_LEN)?.len())
    }
}

impl BufRead for Data<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.left == 0 {
            return Ok(&[]);
        }
        match self.input.fill_buf()? {
            [] => Err(error(ErrorKind::EndsEarly).into()),
            bytes => Ok(&bytes[..self.left.min(bytes.len() as u64) as usize]),
        }
    }

    fn consume(&mut self, len: usize) {
        self.left -= len as u64;
        self.input.consume(len);
    }
}

impl Read for Data<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
