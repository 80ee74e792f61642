//! The one way in: sources are walked, named, and opened as an [`Input`](crate::Input).

mod chunks;
mod filter;
mod name;
mod source;
mod walk;

pub(crate) use chunks::for_each_chunk;
pub use chunks::for_each_piece;
pub use filter::{Filter, Glob};
pub use name::Name;
pub use source::{Buffer, Source};
pub use walk::{Entry, walk};
