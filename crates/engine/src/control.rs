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

    /// Counts `len` more bytes, and fails once the run is cancelled.
    pub(crate) fn advance(&self, len: u64) -> io::Result<()> {
        if let (Some(progress), 1..) = (&self.progress, len) {
            progress(len);
        }
        if self.is_cancelled() { Err(io::Error::other("the run was cancelled")) } else { Ok(()) }
    }

    pub(crate) fn watch_stream<R: Read>(&self, stream: R) -> impl Read + use<R> {
        WatchedStream(stream, self.clone())
    }

    /// Has each read of the `size` bytes of `reader` count, and fail once the run is cancelled.
    pub fn watch(&self, reader: impl ReadAt + 'static, size: u64) -> Positioned {
        let [total, furthest, counted] = Default::default();
        let control = self.clone();
        Positioned::new(Watched { reader, control, size, total, furthest, counted }, size)
    }
}

struct WatchedStream<R>(R, Control);

impl<R: Read> Read for WatchedStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.advance(len as u64).map(|()| len)
    }
}

struct Watched<R> {
    reader: R,
    control: Control,
    size: u64,
    total: AtomicU64,
    furthest: AtomicU64,
    counted: AtomicU64,
}

impl<R> Watched<R> {
    fn reach(&self, done: u64) -> io::Result<()> {
        self.control.advance(done.saturating_sub(self.counted.fetch_max(done, Relaxed)))
    }
}

impl<R: ReadAt> ReadAt for Watched<R> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.reader.read_at(buffer, offset)?;
        // A second pass inflates the total, and a zip's directory the furthest offset.
        let total = self.total.fetch_add(len as u64, Relaxed) + len as u64;
        let end = offset + len as u64;
        let furthest = self.furthest.fetch_max(end, Relaxed).max(end);
        self.reach(total.min(furthest)).map(|()| len)
    }
}

/// What was not needed of an input is dealt with too.
impl<R> Drop for Watched<R> {
    fn drop(&mut self) {
        let _ = self.reach(self.size);
    }
}
