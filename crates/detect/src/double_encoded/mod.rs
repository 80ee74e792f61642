//! Finds UTF-8 that was read in a code page and encoded again, so that `é` became `Ã©`.
//!
//! The code pages are Windows-1252, Latin-1, Windows-1251 and Mac Roman. Sound text has the same
//! pattern by accident, as `NESTLÉ®` does, so the language model judges what the search turns up.
//!
//! ```
//! use utf8scan_detect::double_encoded::find;
//!
//! let text = "NESTLÉ® cafÃ©".as_bytes();
//! let found = find(text, 0..text.len()).unwrap();
//! assert_eq!((&text[found.span], found.original), ("Ã©".as_bytes(), 'é'));
//! ```

mod judge;
mod page;
mod search;

use std::ops::Range;

use crate::Encoding;
use page::{MAX_LEN, pages};

/// Whether a character is double-encoded depends only on so many bytes before its start, and as
/// many from there on.
pub const CONTEXT: usize = 64;

/// One character that was encoded twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DoubleEncoded {
    /// Where the characters that it has become are. The spans of a text never overlap.
    pub span: Range<usize>,
    /// The code page in which it was misread. Latin-1 is given as Windows-1252.
    pub encoding: Encoding,
    /// What it was.
    pub original: char,
}

/// The first double-encoded character of `text` that starts in `range`.
///
/// The text may be ill-formed. A piece of a longer text gives the same answers as the whole, if it
/// has [`CONTEXT`] bytes on either side of `range`.
///
/// # Panics
///
/// If `range` is not within `text`.
pub fn find(text: &[u8], range: Range<usize>) -> Option<DoubleEncoded> {
    assert!(range.end <= text.len(), "the range ends past the text");
    let mut from = range.start;
    loop {
        let start = search::next_candidate(text, from..range.end)?;
        // A search that began earlier would have passed over it.
        let is_covered = || {
            let earlier = start.saturating_sub(MAX_LEN - 1)..start;
            let mut candidates = earlier.filter(|&at| search::is_candidate(text, at));
            candidates.any(|at| judged(text, at, start).is_some())
        };
        if let Some(found) = judged(text, start, start).filter(|_| !is_covered()) {
            return Some(found);
        }
        from = start + 1;
    }
}

/// The double-encoded character that begins at `start` and takes in the byte at `covered`.
fn judged(text: &[u8], start: usize, covered: usize) -> Option<DoubleEncoded> {
    pages().iter().find_map(|page| {
        let (original, len) = page.restore(&text[start..])?;
        let found = DoubleEncoded { span: start..start + len, encoding: page.encoding, original };
        (found.span.contains(&covered) && judge::is_damage(text, &found.span, page))
            .then_some(found)
    })
}
