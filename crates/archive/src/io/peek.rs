//! Looking ahead in a stream.

use std::io::{self, BufRead, Read};

use super::read_buffered;
use crate::{Error, ErrorKind};

/// A stream that can show its next bytes in one piece, and that stays failed once it has failed,
/// so that no reader above it can swallow the error.
pub(crate) struct Peek<'a> {
    inner: &'a mut dyn BufRead,
    /// Bytes taken from `inner` to join them up. Those before `start` have been consumed.
    held: Vec<u8>,
    start: usize,
    position: u64,
    failure: Option<Error>,
}

impl<'a> Peek<'a> {
    pub(crate) fn new(inner: &'a mut dyn BufRead) -> Self {
        Self::starting_at(0, inner)
    }

    /// For an `inner` that is `position` bytes into its stream.
    pub(crate) fn starting_at(position: u64, inner: &'a mut dyn BufRead) -> Self {
        Self { inner, held: Vec::new(), start: 0, position, failure: None }
    }

    /// How many bytes of the stream have been consumed.
    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// The failure to read, if that is what made the stream seem to end early. Otherwise `error`.
    pub(crate) fn cause_of(&self, error: Error) -> Error {
        match (error.kind(), &self.failure) {
            (ErrorKind::EndsEarly, Some(failure)) => failure.clone(),
            _ => error,
        }
    }

    /// Consumes the next `N` bytes.
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], ErrorKind> {
        let bytes = *self.peek(N).first_chunk().ok_or(ErrorKind::EndsEarly)?;
        self.consume(N);
        Ok(bytes)
    }

    /// The next `len` bytes, or all that come before the end or an error. The error is kept for
    /// the read that reaches it.
    pub(crate) fn peek(&mut self, len: usize) -> &[u8] {
        while self.held.len() - self.start < len && self.failure.is_none() {
            let held = self.held.len() - self.start;
            match self.inner.fill_buf() {
                Ok([]) => break,
                Ok(bytes) if held == 0 && bytes.len() >= len => break,
                Ok(bytes) => {
                    let taken = bytes.len().min(len - held);
                    self.held.drain(..std::mem::take(&mut self.start));
                    self.held.extend_from_slice(&bytes[..taken]);
                    self.inner.consume(taken);
                }
                Err(error) => self.failure = Some(error.into()),
            }
        }
        let bytes = self.fill_buf().unwrap_or_default();
        &bytes[..len.min(bytes.len())]
    }
}

impl BufRead for Peek<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start < self.held.len() {
            return Ok(&self.held[self.start..]);
        }
        if let Some(error) = &self.failure {
            return Err(error.clone().into());
        }
        self.inner.fill_buf().map_err(|error| self.failure.insert(error.into()).clone().into())
    }

    fn consume(&mut self, len: usize) {
        self.position += len as u64;
        if self.start < self.held.len() {
            self.start += len;
        } else {
            self.inner.consume(len);
        }
    }
}

impl Read for Peek<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
