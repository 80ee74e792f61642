//! The three forms that an input takes.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use utf8scan_parallel::Positioned;

use crate::io::{Buffered, read_at_least};
use crate::{HEAD_LEN, Spool};

/// The bytes of a file, an object, a pipe or a member, in the form that is fastest to read.
pub enum Input<'a> {
    /// All of it, in memory.
    Bytes(&'a [u8]),
    /// Something that threads can read at any offset.
    Positioned(Positioned),
    /// Something that can be read once. It must start by lending [`HEAD_LEN`] bytes, or all that
    /// it has, as [`Input::stream`] and the members of archives do.
    Stream(Box<dyn BufRead + 'a>),
}

impl<'a> Input<'a> {
    /// Reads the start of `reader` into `buffer`, which holds at least [`HEAD_LEN`] bytes.
    pub fn stream(mut reader: impl Read + 'a, buffer: &'a mut [u8]) -> io::Result<Self> {
        let head = read_at_least(&mut reader, buffer, HEAD_LEN)?;
        Ok(match head.len() < HEAD_LEN {
            true => Self::Bytes(head),
            false => Self::Stream(Box::new(head.chain(Buffered::new(reader)))),
        })
    }

    /// `None` for a stream, where only reading it will tell.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Bytes(bytes) => Some(bytes.len() as u64),
            Self::Positioned(input) => Some(input.size()),
            Self::Stream(_) => None,
        }
    }

    /// The first [`HEAD_LEN`] bytes, or all of a shorter input: enough to tell a format.
    pub fn head(&mut self) -> io::Result<Cow<'_, [u8]>> {
        let bytes = match self {
            Self::Bytes(bytes) => bytes,
            Self::Stream(stream) => stream.fill_buf()?,
            Self::Positioned(input) => {
                let mut head = vec![0; HEAD_LEN];
                let len = input.fill_at(&mut head, 0)?;
                head.truncate(len);
                return Ok(head.into());
            }
        };
        Ok(bytes[..bytes.len().min(HEAD_LEN)].into())
    }

    /// Reads it in order: from its first byte, or a stream from where it was left.
    pub fn reader(&mut self) -> Box<dyn BufRead + '_> {
        match self {
            Self::Bytes(bytes) => Box::new(*bytes),
            Self::Positioned(input) => Box::new(Buffered::new(input.reader_from(0))),
            Self::Stream(stream) => Box::new(stream),
        }
    }

    /// Makes a stream readable more than once, by a copy that goes to disk if it is large.
    pub fn spool(&mut self) -> io::Result<()> {
        if let Self::Stream(stream) = self {
            *self = Self::Positioned(Spool::copy_of(stream)?);
        }
        Ok(())
    }
}
