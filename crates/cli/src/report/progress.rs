//! The progress bar of long runs on a terminal.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use utf8scan_engine::input::{Entry, walk};
use utf8scan_engine::{Control, Filter, Source};

use crate::stdio;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const WITHOUT_TOTAL: &str = "{spinner} {bytes}, {bytes_per_sec}";
const WITH_TOTAL: &str = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";

/// A bar that appears if the run is still going after a moment, and goes when this is dropped.
pub struct Progress(Arc<Shared>);

struct Shared {
    done: AtomicU64,
    /// `None` once the run is over.
    bar: Mutex<Option<ProgressBar>>,
}

impl Progress {
    /// For a run over `paths` that reports to the returned control.
    pub fn start(paths: Vec<PathBuf>, filter: Filter) -> (Self, Control) {
        let bar = ProgressBar::hidden().with_style(style(WITHOUT_TOTAL));
        let shared = Arc::new(Shared { done: AtomicU64::new(0), bar: Mutex::new(Some(bar)) });
        let (counter, shown) = (shared.clone(), shared.clone());
        // The run is no worse for having no bar.
        let _ = thread::Builder::new().spawn(move || shown.show(&paths, &filter));
        (Self(shared), Control::with_progress(move |len| _ = counter.done.fetch_add(len, Relaxed)))
    }

    /// Runs `print` while the bar is out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.with_bar(|bar| bar.suspend(print)).expect("the bar lasts until this is dropped")
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let bar = self.0.bar.lock().unwrap_or_else(PoisonError::into_inner).take();
        bar.inspect(ProgressBar::finish_and_clear);
    }
}

impl Shared {
    fn with_bar<T>(&self, change: impl FnOnce(&ProgressBar) -> T) -> Option<T> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(change)
    }

    fn show(&self, paths: &[PathBuf], filter: &Filter) {
        thread::sleep(DELAY);
        let advance = |bar: &ProgressBar| bar.set_position(self.done.load(Relaxed));
        self.with_bar(|bar| {
            // Or all that was read before the bar came would count towards the rate.
            advance(bar);
            bar.reset_eta();
            bar.set_draw_target(ProgressDrawTarget::stderr());
        });
        thread::scope(|scope| {
            // Sizing a large tree takes a while, and the bar should move meanwhile.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                let total = total_size(paths, filter)?;
                self.with_bar(|bar| (bar.set_length(total), bar.set_style(style(WITH_TOTAL))))
            });
            while self.with_bar(advance).is_some() {
                thread::sleep(TICK);
            }
        });
    }
}

/// The size of all that is to be read, unless some of it is a pipe.
fn total_size(paths: &[PathBuf], filter: &Filter) -> Option<u64> {
    if paths.is_empty() || paths.iter().any(|path| stdio::is_named_by(path)) {
        return None;
    }
    let size = |entry| match entry {
        Entry::Source(source) => fs::metadata(source.name.path())
            .map_or(Some(0), |file| file.is_file().then_some(file.len())),
        Entry::Skipped(..) | Entry::Failed(..) => Some(0),
    };
    walk(paths.iter().map(Source::from).collect(), filter).map(size).sum()
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well-formed")
}
