//! The safe writer: a file is replaced whole, or not at all.
//!
//! Output for a regular file goes to a temporary file beside it, which is synced and then renamed
//! into place. Dropping an [`Output`] before that leaves no trace.
//!
//! ```
//! use std::io::Write;
//! use utf8scan_engine::write::Target;
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("clean.txt.gz");
//! let mut output = Target::resolve(&path)?.open()?;
//! output.write_all(b"text")?;
//! assert!(!path.exists());
//! output.commit()?;
//! assert!(std::fs::read(&path)?.starts_with(b"\x1F\x8B"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod attributes;
mod compression;
mod error;
mod output;
mod replacement;
#[cfg(target_os = "linux")]
mod swap;
mod target;
mod temporary;
mod unfinished;

pub use compression::Compression;
pub use output::Output;
pub use target::Target;
pub use unfinished::abandon_all;
