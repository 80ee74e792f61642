//! The safe writer: a file is replaced whole, or not at all.
//!
//! Output for a regular file goes to a temporary file beside it, which is synced and then renamed
//! into place. Dropping an [`Output`] before that leaves no trace.

mod attributes;
mod compression;
mod output;
mod replacement;
#[cfg(target_os = "linux")]
mod swap;
mod target;
mod temporary;

pub use output::Output;
pub use target::Target;
pub use temporary::abandon_all;
