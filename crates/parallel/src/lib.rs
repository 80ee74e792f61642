//! The chunker of [utf8scan](https://docs.rs/utf8scan): a slice or a file on all cores, with the
//! answer that one core would give.
//!
//! The work runs in the caller's rayon pool, and small inputs stay on the calling thread.

mod chunker;
mod file;
pub mod ordered;
mod positioned;
mod validate;
mod view;

pub use chunker::Chunker;
pub use positioned::{Positioned, ReadAt};
pub use utf8scan_scalar::Chunk;
pub use validate::from_utf8;
pub use view::{Span, View};
