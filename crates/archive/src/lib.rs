//! Turns an [`Input`] into named sources of bytes.
//!
//! A gzip, zstd, xz, bzip2, lz4, tar or zip input is recognised by its content and comes back as an
//! [`Archive`], whose members are streamed through any nesting. Whatever cannot be read to its end
//! is reported as an [`Error`]. A compressed input that has independent pieces is decoded on the
//! threads of the current rayon pool.
//!
//! ```no_run
//! use std::{fs, io, ops::ControlFlow};
//! use utf8scan_archive::{Content, Input, Opened, Opener};
//! use utf8scan_parallel::ordered::Turn;
//!
//! let bytes = fs::read("dump.tar.gz")?;
//! if let Opened::Archive(archive) = Opener::default().open(b"", Input::Bytes(&bytes))? {
//!     let _ = archive.visit(Turn::FIRST, &mut |member| {
//!         match member.content {
//!             Content::Stream(bytes) => drop(io::copy(bytes, &mut io::stdout())),
//!             Content::Binary(..) | Content::Special(_) => {}
//!             Content::Failure(error) => eprintln!("{:?}: {error}", member.names),
//!         }
//!         ControlFlow::Continue(())
//!     });
//! }
//! # Ok::<(), io::Error>(())
//! ```

#![forbid(unsafe_code)]

mod archive;
mod codec;
mod error;
mod input;
mod io;
mod limits;
mod open;
mod sniff;
mod spool;
mod tar;
mod walk;
mod zip;

pub use archive::{Archive, Part};
pub use codec::{AnyPreviews, Previews};
pub use error::{Error, ErrorKind, Limit};
pub use input::Input;
pub use io::{for_each_piece, read_at_least};
pub use limits::Limits;
pub use open::{Opened, Opener};
pub use sniff::{Codec, Format, HEAD_LEN, is_compressed_extension, refuse_stub, sniff};
pub use spool::Spool;
pub use walk::{Content, Member};
