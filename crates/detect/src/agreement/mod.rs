//! Whether every line of a text agrees with the encoding that it is about to be read in.
//!
//! Detection names one encoding from a sample. Files get joined and appended to, so before a text
//! is rewritten, each of its blocks is searched for lines that read clearly better another way.

mod accident;
mod contest;
mod place;
mod starts;
mod suspects;
mod utf8;
mod western;
mod wide;

use std::sync::OnceLock;

use crate::Encoding;
use crate::lines::{Contender, is_gap};
use contest::Contest;
pub use place::Disagreement;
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
    own: Contender,
    rivals: Vec<Contender>,
    surprises: OnceLock<Surprises>,
}

impl Agreement {
    /// Sets `encoding` against UTF-8 and those in `among`, or all the usual ones if there are none.
    pub fn new(encoding: Encoding, among: &[Encoding]) -> Self {
        let mut rivals = Contender::all(among);
        rivals.retain(|rival| rival.encoding != encoding);
        Self { own: Contender::of(encoding), rivals, surprises: OnceLock::new() }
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
                return wide::narrow_line(&self.own, &Contender::all(&[]), block);
            }
            Encoding::UTF_8 => return wide::wide_line(block),
            other if !other.is_ascii_compatible() => return None,
            _ => {}
        }
        if let Some(wide) = wide::wide_line(block).or_else(|| wide::shifted_line(block)) {
            return Some(wide);
        }
        let contest = Contest { own: &self.own, rivals: &self.rivals, block, offset, is_last };
        self.clear_line(&contest).or_else(|| match self.encoding().is_single_byte() {
            true => western::stand_in(&self.own, &self.rivals, block),
            false => western::line_among_ideographs(&self.own, block),
        })
    }

    /// The first line from which the model clearly prefers a rival.
    fn clear_line(&self, contest: &Contest<'_>) -> Option<Disagreement> {
        let Contest { block, offset, is_last, .. } = *contest;
        let up_to = |end| contest.first_disagreement(std::slice::from_ref(&(0..end)));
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
        let found = contest.first_disagreement(&parts)?;
        // An earlier line may have gone unsuspected.
        up_to(found.line.end).or(Some(found))
    }
}
