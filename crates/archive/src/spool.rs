//! Keeps bytes to be read again, in flat memory.

use std::io::{self, BufRead, Seek, SeekFrom, Write};
use std::ops::ControlFlow::Continue;

use tempfile::{SpooledData, SpooledTempFile};
use utf8scan_parallel::Positioned;

use crate::io::for_each_piece;

/// More than this goes to a file that the system removes however the process ends.
const MAX_IN_MEMORY: usize = 512 << 10;

/// Bytes in memory or, once they are many, in a temporary file. Its errors name the folder.
pub struct Spool {
    bytes: SpooledTempFile,
    size: u64,
}

impl Spool {
    /// All that is left of `stream`.
    pub fn copy_of(stream: &mut dyn BufRead) -> io::Result<Positioned> {
        let mut spool = Self::default();
        let _ = for_each_piece(stream, usize::MAX, |it| spool.write_all(it).map(Continue))?;
        Ok(spool.finish())
    }

    /// How many bytes it holds.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Drops all but the first `size` bytes.
    pub fn truncate(&mut self, size: u64) -> io::Result<()> {
        self.size = self.size.min(size);
        self.bytes.set_len(self.size).map_err(failure)?;
        self.bytes.seek(SeekFrom::End(0)).map(drop).map_err(failure)
    }

    /// What was written, for reading.
    pub fn finish(self) -> Positioned {
        match self.bytes.into_inner() {
            SpooledData::InMemory(bytes) => Positioned::new(bytes.into_inner(), self.size),
            SpooledData::OnDisk(file) => Positioned::new(file, self.size),
        }
    }
}

impl Default for Spool {
    fn default() -> Self {
        Self { bytes: SpooledTempFile::new(MAX_IN_MEMORY), size: 0 }
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write_all(bytes).map_err(failure)?;
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn failure(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!("cannot keep a temporary copy in {}: {error}", folder.display()))
}
