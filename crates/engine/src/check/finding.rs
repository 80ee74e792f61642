//! Something that is wrong with a text, and where.

use std::ops::Range;

use smallvec::SmallVec;
use utf8scan_detect::{Guess, LikelyCause};

use super::Kind;

/// How many bytes on either side of a finding are its context.
pub const CONTEXT: usize = 40;

/// Something that is wrong with a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub kind: Kind,
    /// Where it starts, in decompressed bytes from 0.
    pub offset: u64,
    /// Its line, from 1. Lines end at LF.
    pub line: u64,
    /// Its place in that line, in bytes from 1.
    pub column: u64,
    /// The number of its record, from 1 with the header, where records are CSV.
    pub record: Option<u64>,
    /// The offset at which its record starts.
    pub record_start: u64,
    /// Its bytes, and those around it.
    pub excerpt: Excerpt,
    /// How it likely came about, where the bytes show that.
    pub cause: Option<LikelyCause>,
    /// What the text is instead of UTF-8. Only the first finding of a text or record says, and not
    /// beside a better cause.
    pub guess: Option<Guess>,
}

/// The bytes of a finding and the next one or, [on request](super::Check::context), up to
/// [`CONTEXT`] of its line on either side.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// There may be millions of findings, and without context none needs the heap.
    text: SmallVec<[u8; 16]>,
    start: u8,
    end: u8,
}

impl Excerpt {
    /// Of the first `len` bytes of `text`, in which the finding has `range`.
    #[inline(always)]
    pub(super) fn new(text: &[u8], len: usize, range: Range<usize>) -> Self {
        // A copy of a fixed length is the quickest.
        let inline = text.first_chunk().filter(|it| len <= it.len());
        let text =
            inline.map_or_else(|| text[..len].into(), |&it| SmallVec::from_buf_and_len(it, len));
        Self { text, start: range.start as u8, end: range.end as u8 }
    }

    /// The bytes before the finding.
    pub fn before(&self) -> &[u8] {
        &self.text[..self.start.into()]
    }

    /// The finding's own bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.text[self.start.into()..self.end.into()]
    }

    /// The bytes after the finding, with the LF if that is among them.
    #[inline]
    pub fn after(&self) -> &[u8] {
        &self.text[self.end.into()..]
    }
}
