//! Cancellation and progress. Both act where bytes are read, so no verb has to think of them.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use utf8scan::parallel::{Positioned, ReadAt};

/// Watches a run and can end it, from any thread. Clones control the same run.
#[derive(Clone, Default)]
pub struct Control {
    is_cancelled: Arc<AtomicBool>,
    progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

impl Control {
    /// Calls `progress`, on any thread, with each number of further bytes that have been dealt
    /// with. They count as stored, before decompression, and once however often they are read.
    pub fn with_progress(progress: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..Self::default() }
    }

    /// Ends the run at its next read or event. No file is left half written.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Has each read of the `size` bytes of `reader` count, and fail once the run is cancelled.
    pub fn watch(&self, reader: impl ReadAt + 'static, size: u64) -> Positioned {
        Positioned::new(self.watched(reader, size), size)
    }

    pub(crate) fn watched<R>(&self, reader: R, size: u64) -> Watched<R> {
        Watched { reader, control: self.clone(), size, furthest: 0.into(), counted: 0.into() }
    }

    /// Counts `len` more bytes, and fails once the run is cancelled.
    pub(crate) fn advance(&self, len: u64) -> io::Result<()> {
        self.progress.iter().filter(|_| len > 0).for_each(|progress| progress(len));
        if self.is_cancelled() { Err(io::Error::other("the run was cancelled")) } else { Ok(()) }
    }
}

pub struct Watched<R> {
    reader: R,
    control: Control,
    size: u64,
    furthest: AtomicU64,
    counted: AtomicU64,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        self.control.advance(len as u64).map(|()| len)
    }
}

impl<R: ReadAt> ReadAt for Watched<R> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.reader.read_at(buffer, offset)? as u64;
        // A second pass would inflate a sum, and a zip's directory the furthest offset.
        let furthest = self.furthest.fetch_max(offset + len, Relaxed).max(offset + len);
        let done = furthest.min(self.counted.load(Relaxed) + len);
        let more = done.saturating_sub(self.counted.fetch_max(done, Relaxed));
        self.control.advance(more).map(|()| len as usize)
    }
}

/// What was not needed of an input is dealt with too.
impl<R> Drop for Watched<R> {
    fn drop(&mut self) {
        let _ = self.control.advance(self.size.saturating_sub(*self.counted.get_mut()));
    }
}
