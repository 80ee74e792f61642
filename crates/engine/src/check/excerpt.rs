//! The bytes around a finding.

use std::fmt;

/// How many bytes on either side of a finding go into its excerpt.
pub const CONTEXT: usize = 40;
/// The longest finding is a double-encoded character.
const MAX_LEN: usize = 12;

/// The bytes of a finding, with up to [`CONTEXT`] of its line on either side.
#[derive(Clone)]
pub struct Excerpt {
    bytes: [u8; CONTEXT + MAX_LEN + CONTEXT],
    start: u8,
    end: u8,
    len: u8,
}

impl Excerpt {
    /// For the `len` bytes at `start` in `text`, which begins no earlier than their line.
    #[inline]
    pub(crate) fn new(text: &[u8], start: usize, len: usize) -> Self {
        let end = start + len;
        let after = &text[end..text.len().min(end + CONTEXT)];
        let total = end + memchr::memchr(b'\n', after).map_or(after.len(), |at| at + 1);
        // There may be millions, and a copy of a fixed length is the quickest.
        let bytes = text
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|at| text.get(at).copied().unwrap_or_default()));
        Self { bytes, start: start as u8, end: end as u8, len: total as u8 }
    }

    /// The bytes before the finding.
    #[inline]
    pub fn before(&self) -> &[u8] {
        &self.bytes[..self.start.into()]
    }

    /// The finding's own bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.start.into()..self.end.into()]
    }

    /// The bytes after the finding, with the LF if that is among them.
    #[inline]
    pub fn after(&self) -> &[u8] {
        &self.bytes[self.end.into()..self.len.into()]
    }

    /// The finding's own bytes and those after it.
    #[inline]
    pub fn onward(&self) -> &[u8] {
        &self.bytes[self.start.into()..self.len.into()]
    }

    fn parts(&self) -> [&[u8]; 3] {
        [self.before(), self.bytes(), self.after()]
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, bytes, after] = self.parts().map(<[u8]>::escape_ascii);
        write!(f, "\"{before}[{bytes}]{after}\"")
    }
}
