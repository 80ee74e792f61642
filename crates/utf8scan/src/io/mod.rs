//! Readers and writers that let only UTF-8 through.
//!
//! Both pass on the valid text in front of an error, and not a byte more. Then they fail, and keep
//! failing, with [`io::ErrorKind::InvalidData`] holding a [`StreamError`].
//!
//! ```
//! use std::io::Read;
//! use utf8scan::{StreamError, io::Reader};
//!
//! let mut text = Vec::new();
//! let error = Reader::new(&b"caf\xE9 noir"[..]).read_to_end(&mut text).unwrap_err();
//! assert_eq!(text, b"caf");
//! assert_eq!(error.downcast::<StreamError>().unwrap().offset(), 3);
//! ```

#[cfg(feature = "tokio")]
mod async_read;
mod reader;
mod writer;

use std::io;

pub use reader::Reader;
pub use writer::Writer;

use crate::StreamError;

impl From<StreamError> for io::Error {
    fn from(error: StreamError) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}
