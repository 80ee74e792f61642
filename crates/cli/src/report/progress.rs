//! The progress bar of long scans on a terminal.

use std::{
    fs,
    io::{self, IsTerminal},
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, Once, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use utf8scan_archive::Opener;

use super::Format;
use crate::input::{Entry, Filter, walk};

/// A scan of less than this is over before a thread for the bar is worth starting.
const LONG_SCAN: u64 = 1 << 20;
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const WITHOUT_TOTAL: &str = "{spinner} {bytes}, {bytes_per_sec}";
const WITH_TOTAL: &str = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";

/// The bar on the terminal, of which a process has one.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `print` while the bar is out of the way.
pub(super) fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match &*bar() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Counts the bytes of a scan as they are stored, that is, before decompression.
pub struct Progress(Option<Arc<Scan>>);

struct Scan {
    paths: Vec<PathBuf>,
    filter: Filter,
    /// It counts the bytes of archives.
    opener: Opener,
    plain_bytes: AtomicU64,
    started: Once,
    is_over: AtomicBool,
}

impl Progress {
    /// Counts nothing, and shows nothing.
    pub const HIDDEN: Self = Self(None);

    /// For a scan of `paths`. It does nothing unless standard error is a terminal.
    pub fn new(format: Format, paths: &[PathBuf], filter: &Filter, opener: &Opener) -> Self {
        Self((!format.quiet && io::stderr().is_terminal()).then(|| {
            Arc::new(Scan {
                paths: paths.to_vec(),
                filter: filter.clone(),
                opener: opener.clone(),
                plain_bytes: AtomicU64::new(0),
                started: Once::new(),
                is_over: AtomicBool::new(false),
            })
        }))
    }

    /// Counts `len` more bytes of a file that is no archive.
    #[inline]
    pub fn advance(&self, len: u64) {
        if self.0.as_ref().is_some_and(|scan| scan.plain_bytes.fetch_add(len, Relaxed) > LONG_SCAN)
        {
            self.start();
        }
    }

    /// Shows the bar, if the scan is still going after a moment.
    pub fn start(&self) {
        let Some(scan) = &self.0 else { return };
        scan.started.call_once(|| {
            let scan = Arc::clone(scan);
            // The scan is no worse for having no bar.
            let _ = thread::Builder::new().spawn(move || scan.show());
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let Some(scan) = &self.0 else { return };
        scan.is_over.store(true, Relaxed);
        if let Some(bar) = bar().take() {
            bar.finish_and_clear();
        }
    }
}

impl Scan {
    fn show(&self) {
        thread::sleep(DELAY);
        thread::scope(|scope| {
            // Sizing a large tree takes a while, and the bar should move meanwhile.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                if let Some(total) = self.total() {
                    self.update(|bar| {
                        bar.set_length(total);
                        bar.set_style(style(WITH_TOTAL));
                    });
                }
            });
            while self.update(|bar| bar.set_position(self.position())) {
                thread::sleep(TICK);
            }
        });
    }

    fn position(&self) -> u64 {
        self.plain_bytes.load(Relaxed) + self.opener.bytes_read()
    }

    /// Changes the bar, unless the scan is over.
    fn update(&self, change: impl FnOnce(&ProgressBar)) -> bool {
        let mut bar = bar();
        let going = !self.is_over.load(Relaxed);
        if going {
            change(bar.get_or_insert_with(|| {
                let bar = ProgressBar::hidden().with_style(style(WITHOUT_TOTAL));
                // Or all that was read before the bar came would count towards the rate.
                bar.set_position(self.position());
                bar.reset_eta();
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar
            }));
        }
        going
    }

    /// The size of all that is to be read, unless some of it is a pipe.
    fn total(&self) -> Option<u64> {
        let size = |entry| match entry {
            Entry::Input(input) if input.is_stdin() => None,
            Entry::Input(input) => fs::metadata(input.path)
                .map_or(Some(0), |file| file.is_file().then_some(file.len())),
            Entry::Skipped(..) | Entry::Failed(..) => Some(0),
        };
        walk(&self.paths, &self.filter).map(size).sum()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well-formed")
}
