//! The standard streams.

use std::io::{self, Write};

/// Standard output, unbuffered on Unix, where `io::stdout` takes a descriptor that is not open for
/// writing for a sink.
pub fn stdout() -> io::Result<impl Write + Send + 'static> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from);
    #[cfg(not(unix))]
    Ok(io::stdout())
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
