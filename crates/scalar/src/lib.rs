//! The reference UTF-8 validator of [utf8scan](https://docs.rs/utf8scan), and its error type.
//!
//! The kernels only find where to look: every error that utf8scan reports is described here.
//!
//! - `reference` is RFC 3629 as plain code: [`validate`], [`char_len`], [`Grammar`] and [`Error`].
//! - `fast` gives some of its answers in fewer steps: [`walk`], [`Tail`] and [`branchless`].
//! - [`boundary`] and [`Chunk`] are for input that comes in parts.
//!
//! This crate has no `unsafe` code, but other crates make strings on its word. The functions that
//! they trust have a section called "Relied on by `unsafe` code".

#![no_std]
#![forbid(unsafe_code)]

pub mod boundary;
mod chunk;
mod fast;
mod reference;

pub use chunk::Chunk;
pub use fast::branchless;
pub use fast::sequence::Sequence;
pub use fast::tail::Tail;
pub use fast::walk::walk;
pub use reference::{Error, ErrorKind, Grammar, char_len, is_continuation, validate};
