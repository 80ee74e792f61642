//! The progress bar of long runs on a terminal.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use utf8scan_engine::{Filter, Source, walk};

use crate::stdio;

const WITH_TOTAL: &str = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";

/// A bar that appears if the run over `paths` is still going after a moment.
pub fn start(paths: Vec<PathBuf>, filter: Filter) -> ProgressBar {
    let style = |template| ProgressStyle::with_template(template).expect("it is well-formed");
    let bar = ProgressBar::hidden().with_style(style("{spinner} {bytes}, {bytes_per_sec}"));
    let shown = bar.clone();
    // The run is no worse for having no bar.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(Duration::from_secs(1));
        // Or all that was read before the bar came would count towards the rate.
        shown.reset_eta();
        shown.set_draw_target(ProgressDrawTarget::stderr());
        shown.enable_steady_tick(Duration::from_millis(100));
        if let Some(total) = total_size(&paths, &filter) {
            shown.set_length(total);
            shown.set_style(style(WITH_TOTAL));
        }
    });
    bar
}

/// The size of all that is to be read, unless some of it is a pipe.
fn total_size(paths: &[PathBuf], filter: &Filter) -> Option<u64> {
    let size = |source: Source<'_>| match source.path().map(|path| (path, fs::metadata(path))) {
        Some((path, _)) if stdio::is_named_by(path) => None,
        Some((_, Ok(file))) => file.is_file().then_some(file.len()),
        _ => Some(0),
    };
    walk(paths.iter().map(Source::from).collect(), filter).map(size).sum()
}
