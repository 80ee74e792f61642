//! Validates what is read.

use alloc::{string::String, vec::Vec};
use core::{mem, ops::Range};
use std::io::{self, Read};

use crate::stream::CHAR_LEN;
use crate::{Validator, string};

/// A reader that yields the valid text of another, and then its error.
///
/// It validates in the caller's buffer. The start of a character is held back until the rest has
/// come, so a read of 0 bytes always means the end of a valid stream.
///
/// With the `tokio` feature it is an `AsyncRead` if `R` is one and is `Unpin`. Pin any other with
/// `Box::pin` first.
///
/// ```
/// use std::io::{BufRead, BufReader};
///
/// let mut lines = BufReader::new(utf8scan::io::Reader::new(&b"one\ntw\xC3"[..])).lines();
/// assert_eq!(lines.next().unwrap().unwrap(), "one");
/// assert_eq!(
///     lines.next().unwrap().unwrap_err().to_string(),
///     "invalid UTF-8 at byte 6: the input ends inside a character",
/// );
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    pub(super) inner: R,
    pub(super) validator: Validator,
    /// Stands in for a caller's buffer that is too short for a character.
    pub(super) spare: [u8; CHAR_LEN],
    /// The valid bytes of `spare` that the caller has not had yet.
    pub(super) unread: Range<usize>,
}

impl<R> Reader<R> {
    /// Validates what is read from `inner`.
    ///
    /// ```
    /// let reader = utf8scan::io::Reader::new(std::io::stdin());
    /// ```
    pub fn new(inner: R) -> Self {
        Self { inner, validator: Validator::new(), spare: [0; CHAR_LEN], unread: 0..0 }
    }

    /// The inner reader.
    ///
    /// ```
    /// assert_eq!(utf8scan::io::Reader::new(&b"abc"[..]).get_ref().len(), 3);
    /// ```
    pub fn get_ref(&self) -> &R {
        &self.inner
    }

    /// The inner reader. What is read from it directly is not validated or counted.
    ///
    /// ```
    /// use std::io::{self, Read};
    ///
    /// let mut reader = utf8scan::io::Reader::new(io::repeat(b'a').take(10));
    /// reader.get_mut().set_limit(2);
    /// assert_eq!(io::read_to_string(reader).unwrap(), "aa");
    /// ```
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.inner
    }

    /// The inner reader. Bytes that were read from it and not passed on are lost.
    ///
    /// ```
    /// assert_eq!(utf8scan::io::Reader::new(&b"abc"[..]).into_inner(), b"abc");
    /// ```
    pub fn into_inner(self) -> R {
        self.inner
    }

    /// Takes up to `room` of the spare's unread bytes.
    pub(super) fn take_spare(&mut self, room: usize) -> &[u8] {
        let start = self.unread.start;
        self.unread.start += self.unread.len().min(room);
        &self.spare[start..self.unread.start]
    }

    /// Validates `fresh`, which was read in behind the held bytes, and is empty at the end.
    ///
    /// Returns how many bytes to pass on, the held ones included, or `None` to read again.
    #[inline]
    pub(super) fn admit(&mut self, fresh: &[u8]) -> io::Result<Option<usize>> {
        if fresh.is_empty() {
            // A stream can go on after an end, as a growing file does, so the count is kept.
            if self.validator.is_holding() {
                self.validator.finish()?;
            }
            return Ok(Some(0));
        }
        let before = self.validator.valid_len();
        let status = self.validator.push(fresh);
        match (self.validator.valid_len() - before) as usize {
            0 => Ok(status.map(|()| None)?),
            len => Ok(Some(len)),
        }
    }
}

impl<R: Read> Reader<R> {
    /// Reads whole characters into `buf`, which has room for one.
    fn read_whole(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        self.validator.status()?;
        loop {
            let held = self.validator.held();
            let (front, rest) = buf.split_at_mut(held.len());
            // These are three bytes at most, for which `copy_from_slice` would make a call.
            front.iter_mut().zip(&*held).for_each(|(slot, byte)| *slot = *byte);
            let len = self.inner.read(rest)?;
            if let Some(len) = self.admit(&rest[..len])? {
                return Ok(len);
            }
        }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && !buf.is_empty() {
            if buf.len() >= CHAR_LEN {
                return self.read_whole(buf);
            }
            let mut spare = [0; CHAR_LEN];
            self.unread = 0..self.read_whole(&mut spare)?;
            self.spare = spare;
        }
        self.take_spare(buf.len()).read(buf)
    }

    /// As the provided method, which would validate it all again at std's speed.
    fn read_to_string(&mut self, text: &mut String) -> io::Result<usize> {
        let mut bytes = if text.is_empty() { mem::take(text).into_bytes() } else { Vec::new() };
        let outcome = self.read_to_end(&mut bytes);
        // This fails only if an earlier read, into a tiny buffer, took the start of a character.
        let more = string::from_utf8(bytes)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.utf8_error()))?;
        if text.is_empty() {
            *text = more;
        } else {
            text.push_str(&more);
        }
        outcome
    }
}
