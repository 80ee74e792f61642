//! The standard as code: what a character is, and how an error is described.
//!
//! It is written to be read, and uses nothing outside this folder. All else is tested against it.

mod error;
mod grammar;
mod rfc3629;

pub use error::{Error, ErrorKind};
pub use grammar::Grammar;
pub use rfc3629::{char_len, is_continuation, validate};
