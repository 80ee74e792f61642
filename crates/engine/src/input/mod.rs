//! Sources, and how they are walked and opened as an [`Input`](crate::Input).

mod filter;
mod source;
mod walk;

pub use filter::{Filter, Glob};
pub use source::{Buffer, Source};
pub use walk::walk;
