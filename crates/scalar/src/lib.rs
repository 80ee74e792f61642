//! The reference UTF-8 validator of [utf8scan](https://docs.rs/utf8scan), and its error type.
//!
//! It follows RFC 3629 and is written to be read. The kernels only find where to look: every error
//! that utf8scan reports is described here.

#![no_std]
#![forbid(unsafe_code)]

pub mod boundary;
pub mod branchless;
mod chunk;
mod error;
mod grammar;
mod reference;
mod sequence;
mod tail;
mod walk;

pub use chunk::Chunk;
pub use error::{Error, ErrorKind};
pub use grammar::Grammar;
pub use reference::{char_len, is_continuation, validate};
pub use sequence::Sequence;
pub use tail::Tail;
pub use walk::{lone_byte, walk};
