//! Buffers that a thread reuses, since clearing a new one costs more than a small member does.

use std::cell::RefCell;
use std::io::{self, BufRead, Read};
use std::ops::{Deref, DerefMut, Range};

use super::{CHUNK_LEN, read_buffered, read_some};

/// Chunks that one thread fills and another drops must not pile up there.
const MAX_SPARE: usize = 16;

thread_local! {
    static SPARE: RefCell<Vec<Box<[u8]>>> = const { RefCell::new(Vec::new()) };
}

/// [`CHUNK_LEN`] bytes of any value, on loan from this thread's spares.
pub(crate) struct PooledBuffer(Box<[u8]>);

impl PooledBuffer {
    pub(crate) fn new() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| vec![0; CHUNK_LEN].into()))
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| {
            if spare.len() < MAX_SPARE {
                spare.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl Deref for PooledBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for PooledBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// A `BufReader` whose buffer is a [`PooledBuffer`].
pub(crate) struct Buffered<R> {
    inner: R,
    chunk: PooledBuffer,
    unread: Range<usize>,
}

impl<R: Read> Buffered<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self { inner, chunk: PooledBuffer::new(), unread: 0..0 }
    }
}

impl<R: Read> BufRead for Buffered<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.unread = 0..read_some(&mut self.inner, &mut self.chunk)?;
        }
        Ok(&self.chunk[self.unread.clone()])
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len;
    }
}

impl<R: Read> Read for Buffered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.unread.is_empty() && buffer.len() >= CHUNK_LEN {
            true => self.inner.read(buffer),
            false => read_buffered(self, buffer),
        }
    }
}
