//! Fast UTF-8 validation, for slices, streams, columns and text with errors in it.
//!
//! ```
//! assert_eq!(utf8scan::from_utf8(b"caf\xC3\xA9"), Ok("café"));
//!
//! let error = utf8scan::from_utf8(b"caf\xE9 noir").unwrap_err();
//! assert_eq!(error.to_string(), "invalid UTF-8 at byte 3: a character lacks a continuation byte");
//! ```
//!
//! The fastest kernel that the CPU can run is chosen at run time, with no build flags. Errors are
//! where std puts them, and no call needs `unsafe`.
//!
//! | You have | Use | Feature |
//! |---|---|---|
//! | A slice | [`is_valid`], [`from_utf8`], [`from_utf8_mut`] | |
//! | A slice with errors in it | [`utf8_chunks`], [`errors`] | |
//! | | [`from_utf8_lossy`] | `alloc` |
//! | A very large slice, or a file | [`parallel`] | `parallel` |
//! | A `Vec<u8>` | [`string::from_utf8`] | `alloc` |
//! | A `bytes::Bytes` | [`Utf8Bytes`] | `bytes` |
//! | Fragments | [`Validator`] up to the first error, [`Scanner`] for all | |
//! | A reader or writer | [`io`] | `std`; `tokio` for `AsyncRead` |
//! | An Arrow string column | [`columns`] | |
//! | A destination with rules | [`profile`] | |
//!
//! Only `std`, which includes `alloc`, is on by default. Without it the crate is `no_std`.

#![no_std]
// The table above links to items that a feature may leave out.
#![cfg_attr(
    not(all(feature = "bytes", feature = "parallel")),
    allow(rustdoc::broken_intra_doc_links)
)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod chunks;
pub mod columns;
#[cfg(feature = "std")]
pub mod io;
#[cfg(feature = "alloc")]
mod lossy;
pub mod profile;
mod stream;
#[cfg(feature = "alloc")]
pub mod string;
mod trusted;
#[cfg(feature = "bytes")]
mod utf8_bytes;

pub use chunks::{Errors, Utf8Chunk, Utf8Chunks, errors, utf8_chunks};
#[cfg(feature = "alloc")]
pub use lossy::from_utf8_lossy;
pub use profile::Profile;
pub use profile::finding::{Cause, Finding};
pub use profile::scanner::{Piece, Scanner};
pub use stream::{Pieces, StreamError, Validator};
pub use trusted::from_utf8_mut;
#[cfg(feature = "bytes")]
pub use utf8_bytes::Utf8Bytes;
pub use utf8scan_scalar::{Chunk, Error, ErrorKind};
pub use utf8scan_simd::{Backend, from_utf8, is_valid};

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

/// [`Error`] under std's name, for code that switches by changing an import.
///
/// ```
/// use utf8scan::{Utf8Error, from_utf8}; // Was: use std::str::{Utf8Error, from_utf8};
///
/// fn name(field: &[u8]) -> Result<&str, Utf8Error> {
///     Ok(from_utf8(field)?.trim())
/// }
/// assert_eq!(name(b" Ada "), Ok("Ada"));
/// ```
pub type Utf8Error = Error;

/// Slices and files on all cores, with the answer that one core would give.
///
/// The work runs in the caller's rayon pool, and small inputs stay on the calling thread.
///
/// ```
/// assert_eq!(utf8scan::parallel::from_utf8(b"ok"), Ok("ok"));
/// ```
#[cfg(feature = "parallel")]
pub mod parallel {
    #[doc(inline)]
    pub use utf8scan_parallel::*;
}
