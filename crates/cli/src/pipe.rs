//! The pipes on the standard streams.

/// Gives `stream` more room if it is a pipe. With Linux's default of 64 KiB, the two ends spend
/// most of their time waking each other.
#[cfg(target_os = "linux")]
pub fn widen(stream: &impl std::os::fd::AsFd) {
    const CAPACITY: usize = 256 << 10;
    if rustix::pipe::fcntl_getpipe_size(stream).is_ok_and(|capacity| capacity < CAPACITY) {
        // A pipe that may not grow is only slower.
        let _ = rustix::pipe::fcntl_setpipe_size(stream, CAPACITY);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn widen<S>(_: &S) {}
