//! Inputs that are read by position. A mapping would kill the process if its file shrank.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Bytes that several threads can read at any offset: a file, a buffer or a remote object.
pub trait ReadAt: Send + Sync {
    /// Reads some of the bytes at `offset`, and returns how many. 0 means that there are none.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

/// On Windows the file's cursor moves.
#[cfg(any(unix, windows))]
impl ReadAt for std::fs::File {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::read_at(self, buffer, offset);
        #[cfg(windows)]
        std::os::windows::fs::FileExt::seek_read(self, buffer, offset)
    }
}

impl ReadAt for Vec<u8> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        rest.unwrap_or_default().read(buffer)
    }
}

/// A [`ReadAt`] and its size. It may grow, but a read that finds it shorter than it was fails, so
/// that no reader takes a cut for the end. Clones share both.
///
/// ```
/// # use utf8scan_parallel::Positioned;
/// let mut buffer = [0; 8];
/// assert_eq!(Positioned::new(b"text".to_vec(), 4).fill_at(&mut buffer, 1).unwrap(), 3);
/// assert!(Positioned::new(b"te".to_vec(), 4).fill_at(&mut buffer, 1).is_err());
/// ```
#[derive(Clone)]
pub struct Positioned(Arc<Measured<dyn ReadAt>>);

struct Measured<R: ?Sized> {
    size: AtomicU64,
    reader: R,
}

impl Positioned {
    /// For a `reader` that holds at least `size` bytes.
    pub fn new(reader: impl ReadAt + 'static, size: u64) -> Self {
        Self(Arc::new(Measured { size: size.into(), reader }))
    }

    /// The most that it is known to have held.
    pub fn size(&self) -> u64 {
        self.0.size.load(Relaxed)
    }

    /// Reads until `buffer` is full or the input ends, and returns how much it read.
    ///
    /// # Errors
    ///
    /// If a read fails, or with [`ErrorKind::UnexpectedEof`] if the input has shrunk.
    pub fn fill_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        // Taken first, since another thread may see the input grow during this read.
        let size = self.size();
        let mut filled = 0;
        while filled < buffer.len() {
            let at = offset + filled as u64;
            match self.0.reader.read_at(&mut buffer[filled..], at) {
                Ok(0) if at < size => {
                    let message = "the file shrank while it was being read";
                    return Err(io::Error::new(ErrorKind::UnexpectedEof, message));
                }
                Ok(0) => break,
                Ok(len) => filled += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        if filled > 0 && offset + filled as u64 > size {
            self.0.size.fetch_max(offset + filled as u64, Relaxed);
        }
        Ok(filled)
    }

    /// Reads it in order, from `offset` on.
    pub fn reader_from(&self, offset: u64) -> impl Read + Send + use<> {
        OffsetReader { input: self.clone(), offset }
    }
}

impl ReadAt for Positioned {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.fill_at(buffer, offset)
    }
}

struct OffsetReader {
    input: Positioned,
    offset: u64,
}

impl Read for OffsetReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.fill_at(buffer, self.offset).inspect(|&len| self.offset += len as u64)
    }
}
