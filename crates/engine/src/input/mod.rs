//! Sources are walked, opened as an [`Input`](crate::Input), and read in pieces or in chunks.

mod chunks;
mod filter;
mod source;
mod view;
mod walk;

pub use chunks::{Span, for_each_chunk, for_each_piece};
pub use filter::{Filter, Glob};
pub use source::Source;
pub use view::View;
pub use walk::walk;
