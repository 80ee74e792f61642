//! Whether every line of a text agrees with the encoding that it is about to be read in.
//!
//! Detection names one encoding from a sample. Files get joined and appended to, so before a text
//! is rewritten, each of its blocks is searched for lines that read clearly better another way.

mod line;
mod reader;
mod runs;
mod suspects;
mod utf8;
mod western;
mod wide;

use std::ops::Range;
use std::sync::OnceLock;

use crate::Encoding;
use reader::Reader;
use runs::Judge;
use suspects::Surprises;
pub use utf8::ill_formed_lines;

/// The first block of a text gets this much [effort](suspects::effort) from the model, and later ones
/// ever less, down to `LEAST_BUDGET`. A table picks the lines on which to spend it.
const FIRST_BUDGET: u64 = 12 << 10;
const LEAST_BUDGET: u64 = 192;
/// So many bytes at either end of a text are judged in any case, since that is where it gets joined.
const ENDS: usize = 2 << 10;

/// Holds the blocks of a text against one encoding. Blocks may come in any order, on any thread.
///
/// ```
/// use utf8scan_detect::{Agreement, Encoding};
///
/// let text = b"\xC7\xE0\xEA\xE0\xE7 \xEE\xEF\xEB\xE0\xF7\xE5\xED\nGr\xFC\xDFe aus M\xFCnchen\n";
/// let found = Agreement::new(Encoding::WINDOWS_1251, &[]).check(text, 0).unwrap();
/// assert_eq!((found.line.start, found.better), (14, Encoding::WINDOWS_1252));
/// ```
pub struct Agreement {
    own: Reader,
    rivals: Vec<Reader>,
    surprises: OnceLock<Surprises>,
}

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

impl Agreement {
    /// Sets `encoding` against UTF-8 and those in `among`, or all the usual ones if there are none.
    pub fn new(encoding: Encoding, among: &[Encoding]) -> Self {
        let mut rivals = Reader::all(among);
        rivals.retain(|rival| rival.encoding != encoding);
        Self { own: Reader::of(encoding), rivals, surprises: OnceLock::new() }
    }

    /// The encoding that lines must agree with.
    pub fn encoding(&self) -> Encoding {
        self.own.encoding
    }

    /// The first line of `block` that does not agree. The block starts with a whole character, at
    /// `offset` in the text: the further on, the more it takes to rule out chance.
    pub fn check(&self, block: &[u8], offset: u64) -> Option<Disagreement> {
        // The first block may be all there is.
        self.check_block(block, offset, offset == 0)
    }

    /// The same for the block that ends the text. Lines that were appended there need less evidence.
    pub fn check_last(&self, block: &[u8], offset: u64) -> Option<Disagreement> {
        self.check_block(block, offset, true)
    }

    fn check_block(&self, block: &[u8], offset: u64, is_last: bool) -> Option<Disagreement> {
        match self.encoding() {
            utf16 if utf16.is_utf16() => {
                return wide::narrow_line(&self.own, &Reader::all(&[]), block);
            }
            Encoding::UTF_8 => return wide::wide_line(block),
            other if !other.is_ascii_compatible() => return None,
            _ => {}
        }
        if let Some(wide) = wide::wide_line(block).or_else(|| wide::shifted_line(block)) {
            return Some(wide);
        }
        let judge = Judge { own: &self.own, rivals: &self.rivals, block, offset, is_last };
        self.clear_line(&judge).or_else(|| match self.encoding().is_single_byte() {
            true => western::stand_in(&self.own, &self.rivals, block),
            false => western::line_among_ideographs(&self.own, block),
        })
    }

    /// The first line from which the model clearly prefers a rival.
    fn clear_line(&self, judge: &Judge<'_>) -> Option<Disagreement> {
        let Judge { block, offset, is_last, .. } = *judge;
        let up_to = |end| judge.first_disagreement(std::slice::from_ref(&(0..end)));
        if offset == 0 && suspects::effort(block) as u64 <= FIRST_BUDGET {
            return up_to(block.len());
        }
        let budget = LEAST_BUDGET + FIRST_BUDGET * FIRST_BUDGET / (FIRST_BUDGET + offset / 32);
        let surprises = self.surprises.get_or_init(Surprises::new);
        let mut parts = surprises.suspects(&self.own, &self.rivals, block, budget as usize);
        // The table knows no language from another, so each block has its last lines judged too.
        let tail = block.len().saturating_sub(if is_last { ENDS } else { ENDS / 16 });
        let gap = |from: usize| Some(from + block.get(from..)?.iter().position(is_gap)? + 1);
        parts.extend(if tail == 0 { Some(0) } else { gap(tail) }.map(|start| start..block.len()));
        parts.extend(gap(ENDS).filter(|_| offset == 0).map(|end| 0..end));
        parts.sort_unstable_by_key(|part| part.start);
        parts.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        let found = judge.first_disagreement(&parts)?;
        // An earlier line may have gone unsuspected.
        up_to(found.line.end).or(Some(found))
    }
}

/// Whether no encoding that keeps ASCII has `byte` inside a character.
fn is_gap(byte: &u8) -> bool {
    *byte < b'0'
}

/// The line of `block` that `at` is in, as far as it lies within `reach` of it and can be cut
/// between characters of any encoding that keeps ASCII.
fn line_around(block: &[u8], at: usize, reach: usize) -> Range<usize> {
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
