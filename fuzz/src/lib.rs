//! What the fuzz targets share: recipes that expand into inputs, and the answers to expect.

mod cuts;
mod damage;
mod document;
mod findings;
mod profile;
mod text;

pub use cuts::{Cuts, Unsteady};
pub use damage::Damage;
pub use document::{AnyEncoding, Document, decode};
pub use findings::Findings;
pub use profile::{AnyBackend, AnyProfile};
pub use text::{Len, Snippet, Text};
