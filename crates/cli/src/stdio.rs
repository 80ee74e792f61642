//! The standard streams.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use utf8scan_engine::write::{Output, Target};
use utf8scan_engine::{Failure, Source};

/// The path that stands for a standard stream.
pub const NAME: &str = "-";

pub fn is_named_by(path: &Path) -> bool {
    path.as_os_str() == NAME
}

/// What `path` stands for as an input. Redirected, standard input is read as fast as a named file.
pub fn source(path: &Path) -> Source<'static> {
    #[cfg(unix)]
    let stdin = || std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let stdin = || std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    match is_named_by(path).then(|| stdin().map(File::from).inspect(widen_pipe)) {
        None => path.into(),
        Some(Ok(stdin)) => Source::file(path, stdin),
        Some(Err(error)) => Source::unread(path, error),
    }
}

/// What `path` stands for as an output.
pub fn target(path: &Path) -> Target {
    if is_named_by(path) { Target::Stdout } else { Target::Path(path.into()) }
}

/// Writes `lines` to standard output at once.
pub fn print(lines: &[u8]) -> Result<(), Failure> {
    let mut stdout = Target::Stdout.open()?;
    Ok(stdout.write_all(lines).and_then(|()| Output::commit([stdout]))?)
}

/// Gives `stream` more room if it is a pipe. With Linux's default of 64 KiB, the two ends spend
/// most of their time waking each other.
#[cfg(target_os = "linux")]
pub fn widen_pipe(stream: &impl std::os::fd::AsFd) {
    const CAPACITY: usize = 256 << 10;
    if rustix::pipe::fcntl_getpipe_size(stream).is_ok_and(|capacity| capacity < CAPACITY) {
        // A pipe that may not grow is only slower.
        let _ = rustix::pipe::fcntl_setpipe_size(stream, CAPACITY);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<S>(_: &S) {}
