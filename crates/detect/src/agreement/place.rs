//! Where in a block a line is.

use std::ops::Range;

use crate::Encoding;
use crate::lines::is_gap;

/// A line that reads better in another encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// Where it is in its block. Of a long line, this is a part.
    pub line: Range<usize>,
    /// The encoding in which it, and the lines after it, read best.
    pub better: Encoding,
    /// If not, it has too little beyond ASCII to tell, and only looks like a line in `better`.
    pub is_clear: bool,
}

/// The line of `block` that `at` is in, as far as it lies within `reach` of it and can be cut
/// between characters of any encoding that keeps ASCII.
pub(super) fn line_around(block: &[u8], at: usize, reach: usize) -> Range<usize> {
    let (from, to) = (at.saturating_sub(reach), block.len().min(at + reach));
    let start = match memchr::memrchr(b'\n', &block[from..at]) {
        None if from == 0 => 0,
        end => end.or_else(|| block[from..at].iter().position(is_gap)).map_or(at, |i| from + i + 1),
    };
    let end = match memchr::memchr(b'\n', &block[at..to]) {
        None if to == block.len() => to,
        end => end.or_else(|| block[at..to].iter().rposition(is_gap)).map_or(to, |i| at + i + 1),
    };
    start..end
}
