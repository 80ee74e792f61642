//! The one way in: sources are walked, named, and opened as an [`Input`](crate::Input).

mod chunks;
mod filter;
mod name;
mod source;
mod view;
mod walk;

pub use chunks::for_each_piece;
pub(crate) use chunks::{Span, for_each_chunk};
pub use filter::{Filter, Glob};
pub use name::Name;
pub use source::{Buffer, Source};
pub(crate) use view::View;
pub use walk::{Entry, walk};
