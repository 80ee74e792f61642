//! The errors that the writer's parts share.

use std::io;

/// Says what was being done when an error happened.
pub(super) fn cannot(action: &'static str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {action}: {error}"))
}

pub(super) fn changed() -> io::Error {
    io::Error::other("it changed while utf8scan was at work")
}
