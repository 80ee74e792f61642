//! The verbs that write: `convert`, `repair`, `strip-bom` and `split`.
//!
//! A verb decides what to do with an input, a [`transform`] makes the new bytes, and the writer
//! puts them in place. Only the writer changes files.

mod content;
pub mod convert;
mod files;
mod guess;
mod plain_text;
pub mod repair;
pub mod split;
mod stop;
pub mod strip_bom;
mod survey;
pub mod transform;

pub use content::Content;
pub use files::{Fix, Mode};
pub use stop::Stop;
