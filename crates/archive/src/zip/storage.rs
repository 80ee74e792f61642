//! A zip's bytes, which are read by position since its directory is at its end.

use std::io::{self, BufRead};

use rawzip::ReaderAt;
use utf8scan_parallel::Positioned;

use crate::{Error, Spool};

/// A positioned input as rawzip reads it.
pub(crate) struct Storage {
    bytes: Positioned,
    pub(super) len: u64,
}

impl Storage {
    pub(crate) fn new(bytes: Positioned) -> Self {
        Self { len: bytes.size(), bytes }
    }

    pub(crate) fn copy_of(input: &mut dyn BufRead) -> io::Result<Self> {
        Spool::copy_of(input).map(Self::new)
    }
}

impl ReaderAt for Storage {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        // A damaged offset can be past what the system accepts.
        let len = self.len.saturating_sub(offset).min(buffer.len() as u64);
        // As our own error, a file that shrank is not taken for a zip that ends early.
        self.bytes.fill_at(&mut buffer[..len as usize], offset).map_err(|e| Error::from(e).into())
    }
}
