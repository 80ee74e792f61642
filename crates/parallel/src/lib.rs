//! The chunker of [utf8scan](https://docs.rs/utf8scan): a slice or a file on all cores, with the
//! answer that one core would give.
//!
//! The work runs in the caller's rayon pool, and small inputs stay on the calling thread.

mod chunker;
#[cfg(any(unix, windows))]
mod file;
mod ordered;
mod validate;

pub use chunker::{Chunk, Chunker};
#[cfg(any(unix, windows))]
pub use file::{fill_at, shrank};
pub use validate::from_utf8;
