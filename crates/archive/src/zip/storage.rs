//! Where a zip's bytes are kept, since its directory is at its end.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use rawzip::{FileReader, ReaderAt};

use crate::limits::Meter;
use crate::{Error, ErrorKind, Format};

/// A copy up to this size stays in memory.
const MAX_IN_MEMORY: u64 = 512 << 10;

/// Bytes that several threads can read at any offset.
pub(crate) struct Storage {
    bytes: Box<dyn ReaderAt + Send + Sync>,
    pub(super) len: u64,
    /// Counts the reads, if they are of the input itself.
    meter: Option<Arc<Meter>>,
}

impl Storage {
    pub(crate) fn input_file(file: File, len: u64, meter: Arc<Meter>) -> Self {
        Self { bytes: Box::new(FileReader::from(file)), len, meter: Some(meter) }
    }

    /// Copies a stream. A large one goes to a file that the system removes however we end.
    pub(crate) fn copy_of(input: &mut dyn BufRead) -> Result<Self, Error> {
        let mut start = Vec::new();
        let mut len = input.take(MAX_IN_MEMORY).read_to_end(&mut start)? as u64;
        if len < MAX_IN_MEMORY {
            return Ok(Self { bytes: Box::new(start), len, meter: None });
        }
        let failed = |error| ErrorKind::TemporaryFile(Arc::new(error)).of(Format::Zip.name());
        let mut file = tempfile::tempfile().map_err(failed)?;
        file.write_all(&start).map_err(failed)?;
        while let bytes @ [_, ..] = input.fill_buf()? {
            file.write_all(bytes).map_err(failed)?;
            let written = bytes.len();
            input.consume(written);
            len += written as u64;
        }
        Ok(Self { bytes: Box::new(FileReader::from(file)), len, meter: None })
    }
}

impl ReaderAt for Storage {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        // A damaged offset can be past what the system accepts. rawzip reads nothing, but with a
        // system call, each time it is asked for more at the end of a member.
        if offset >= self.len || buffer.is_empty() {
            return Ok(0);
        }
        let read = self.bytes.read_at(buffer, offset)?;
        if let Some(meter) = &self.meter {
            meter.count_read(read);
        }
        Ok(read)
    }
}
