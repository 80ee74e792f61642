//! Validates what is written.

use core::ops::RangeInclusive;
use std::io::{self, Write};

use crate::stream::CHAR_LEN;
use crate::trusted::{BLOCK_LEN, valid_prefix};
use crate::{Backend, Validator};

/// The bounds of [`Writer::reach`].
const REACH: RangeInclusive<usize> = 256..=BLOCK_LEN;

/// A writer that passes valid text on to another, and fails at the first error.
///
/// The start of a character is held back until the rest is written, also by `flush`. Call
/// [`finish`](Self::finish) to learn whether the text stopped inside one.
///
/// ```
/// use std::io::Write;
///
/// let mut writer = utf8scan::io::Writer::new(Vec::new());
/// writer.write_all(b"caf\xC3")?;
/// writer.write_all(b"\xA9")?;
/// assert_eq!(writer.finish()?, "café".as_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    inner: W,
    validator: Validator,
    /// How many of the held bytes the inner writer has had, having taken only a part of a write.
    sent: usize,
    /// How far one write looks. What the inner writer leaves is validated again, so this follows
    /// how much it takes.
    reach: usize,
}

impl<W: Write> Writer<W> {
    /// Validates what is written to `inner`.
    ///
    /// ```
    /// let writer = utf8scan::io::Writer::new(std::io::stdout());
    /// ```
    pub fn new(inner: W) -> Self {
        Self { inner, validator: Validator::new(), sent: 0, reach: *REACH.end() }
    }

    /// The inner writer.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = utf8scan::io::Writer::new(Vec::new());
    /// assert!(writer.write_all(b"ok\xFF").is_err());
    /// assert_eq!(writer.get_ref(), b"ok");
    /// ```
    pub fn get_ref(&self) -> &W {
        &self.inner
    }

    /// The inner writer. What is written to it directly is not validated or counted.
    ///
    /// ```
    /// utf8scan::io::Writer::new(Vec::new()).get_mut().reserve(4096);
    /// ```
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.inner
    }

    /// The inner writer, however the text ended.
    ///
    /// ```
    /// assert!(utf8scan::io::Writer::new(Vec::new()).into_inner().is_empty());
    /// ```
    pub fn into_inner(self) -> W {
        self.inner
    }

    /// Flushes, and returns the inner writer if the text was valid to its end.
    ///
    /// ```
    /// use std::io::Write;
    ///
    /// let mut writer = utf8scan::io::Writer::new(Vec::new());
    /// assert!(writer.write_all(b"caf\xC3").is_ok());
    /// assert!(writer.finish().is_err());
    /// ```
    pub fn finish(mut self) -> io::Result<W> {
        self.inner.flush()?;
        self.validator.finish()?;
        Ok(self.inner)
    }

    /// Writes from the start of a character.
    #[inline]
    fn write_text(&mut self, buf: &[u8]) -> io::Result<usize> {
        let buf = &buf[..buf.len().min(self.reach)];
        let text = valid_prefix(Backend::best(), buf).0.as_bytes();
        if text.is_empty() {
            // An error comes first, or else no more than the start of a character.
            return self.take(buf);
        }
        let len = self.inner.write(text)?;
        self.validator.accept(&text[..len]);
        self.sent = self.validator.held().len();
        let reach = if len < text.len() { len } else { self.reach };
        self.reach = (2 * reach).clamp(*REACH.start(), *REACH.end());
        Ok(len)
    }

    /// Writes the held character, if `buf` completes it.
    fn write_held(&mut self, buf: &[u8]) -> io::Result<usize> {
        let held = self.validator.held().len();
        let buf = &buf[..buf.len().min(CHAR_LEN - held)];
        // A failed write must take nothing, so a copy of the validator looks ahead.
        let mut ahead = self.validator.clone();
        let Some(Ok(character)) = ahead.pieces(buf).next() else {
            return self.take(buf);
        };
        while self.sent <= held {
            match self.inner.write(&character.as_bytes()[self.sent..])? {
                0 => return Ok(0),
                len => self.sent += len,
            }
        }
        let len = self.take(&buf[..self.sent - held])?;
        self.sent = self.validator.held().len();
        Ok(len)
    }

    /// Hands `bytes` to the validator, which holds a cut character and reports an error.
    fn take(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.validator.push(bytes)?;
        Ok(bytes.len())
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, buf: &[u8]) -> io::Result<usize> {
        self.validator.status()?;
        if self.validator.is_holding() { self.write_held(buf) } else { self.write_text(buf) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
