//! Readers that every layer is built from. They lend their buffers, so bytes are seldom copied.

mod buffered;
mod peek;

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow::{self, Continue};

pub(crate) use buffered::{Buffered, PooledBuffer};
pub(crate) use peek::Peek;

/// How much is read or decompressed at a time. Input and output together stay in the L2 cache.
pub(crate) const CHUNK_LEN: usize = 256 << 10;

/// One `read`, repeated if a signal interrupts it.
pub(crate) fn read_some(reader: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Returns fewer than `wanted` bytes only if they are all that `reader` has.
pub fn read_at_least<'b>(
    reader: &mut dyn Read,
    buffer: &'b mut [u8],
    wanted: usize,
) -> io::Result<&'b [u8]> {
    let mut len = 0;
    while len < wanted {
        match read_some(reader, &mut buffer[len..])? {
            0 => break,
            read => len += read,
        }
    }
    Ok(&buffer[..len])
}

/// `Read::read` for a type whose own interface is `BufRead`.
pub(crate) fn read_buffered(reader: &mut dyn BufRead, buffer: &mut [u8]) -> io::Result<usize> {
    let read = reader.fill_buf()?.read(buffer)?;
    reader.consume(read);
    Ok(read)
}

/// Gives `visit` the pieces that `reader` lends, of at most `max_len` bytes, until it ends or
/// `visit` breaks.
pub fn for_each_piece(
    reader: &mut dyn BufRead,
    max_len: usize,
    mut visit: impl FnMut(&[u8]) -> io::Result<ControlFlow<()>>,
) -> io::Result<ControlFlow<()>> {
    loop {
        let piece = match reader.fill_buf() {
            Ok([]) => return Ok(Continue(())),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            piece => piece?,
        };
        let len = piece.len().min(max_len);
        let flow = visit(&piece[..len])?;
        reader.consume(len);
        if flow.is_break() {
            return Ok(flow);
        }
    }
}

/// Reads to the end, which is where a layer checks itself.
pub(crate) fn drain(reader: &mut dyn BufRead) -> io::Result<()> {
    for_each_piece(reader, usize::MAX, |_| Ok(Continue(()))).map(drop)
}

/// Discards `len` bytes. False if there are fewer.
pub(crate) fn skip(reader: &mut dyn BufRead, len: u64) -> io::Result<bool> {
    let mut part = reader.take(len);
    drain(&mut part)?;
    Ok(part.limit() == 0)
}

/// Discards zero padding. True if nothing follows it.
pub(crate) fn skip_zeros(reader: &mut dyn BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(bytes.is_empty()),
            zeros => reader.consume(zeros),
        }
    }
}
