//! Legacy lines that are well-formed UTF-8 by accident, in a text that has both.
//!
//! Such a line is read as legacy only if it touches legacy lines and clearly reads better. Any other
//! suspect stays as it is and raises a doubt, since either choice could garble it.

use std::ops::Range;

use encoding_rs::Encoding as Whatwg;
use memchr::{memchr2, memmem};

use super::{Agreement, Disagreement};
use crate::Decoder;
use crate::lines::whole_line;
use crate::model::BIT;

/// The most bytes beyond ASCII that are well-formed by accident.
const FEW: usize = 16;
/// How much better the legacy reading must be. One real word in 50,000 gets there.
const CLEARLY: i32 = 10 * BIT;

impl Agreement {
    /// The first well-formed line of `block` that may be legacy like its `legacy_parts`.
    pub fn doubtful_line(
        &self,
        block: &[u8],
        legacy_parts: &[Range<usize>],
    ) -> Option<Disagreement> {
        let starts = [0].into_iter().chain(legacy_parts.iter().map(|part| part.end));
        let ends = legacy_parts.iter().map(|part| part.start);
        let (mut seen, mut at) = (vec![false; 1 << 16], 0);
        for (start, end) in starts.zip(ends.chain(legacy_parts.last().map(|_| block.len()))) {
            at = at.max(start);
            while let Some(rest) = block.get(at..end)
                && let first = at + Whatwg::ascii_valid_up_to(rest)
                && first < end
            {
                let (line, is_first) = (whole_line(block, first), at == start);
                at = line.end;
                let Ok(text) = utf8scan::from_utf8(&block[line.clone()]) else { continue };
                // Only a line of new characters is worth the model's time.
                let slots =
                    || text.chars().filter(|c| !c.is_ascii()).map(|c| usize::from(c as u16));
                let is_new = slots().all(|slot| !seen[slot]);
                slots().for_each(|slot| seen[slot] = true);
                let others =
                    [start..line.start, at..end].map(|it| block.get(it).unwrap_or_default());
                let is_beside = is_first && start > 0 || end < block.len() && others[1].is_ascii();
                if is_new
                    && (self.is_accident(text.as_bytes())
                        || is_beside && self.is_close(text, others))
                {
                    return Some(Disagreement { line, better: self.encoding(), is_clear: false });
                }
            }
        }
        None
    }

    /// Whether a well-formed `line` is clearly so by accident.
    pub(super) fn is_accident(&self, line: &[u8]) -> bool {
        self.lead_if_short(line).is_some_and(|lead| lead < -CLEARLY)
    }

    /// Whether `line` reads about as well either way, and the `others` lack its characters.
    fn is_close(&self, line: &str, others: [&[u8]; 2]) -> bool {
        let most = match memchr2(0xC2, 0xC3, line.as_bytes()) {
            // The model underrates the characters of Latin-1.
            Some(_) => -CLEARLY / 2,
            None if self.encoding().is_single_byte() => 4 * BIT,
            None => 2 * BIT,
        };
        let is_in = |text: &[u8], character: char| {
            !is_few(text) && memmem::find(text, character.to_string().as_bytes()).is_some()
        };
        self.lead_if_short(line.as_bytes()).is_some_and(|lead| lead < most)
            && !line.chars().any(|c| !c.is_ascii() && others.iter().any(|text| is_in(text, c)))
    }

    /// How much better `line` reads as UTF-8, if it is short enough for an accident and decodes.
    fn lead_if_short(&self, line: &[u8]) -> Option<i32> {
        (is_few(line) && Decoder::new(self.encoding()).accepts(line, true))
            .then(|| self.utf8_lead(line, 0..line.len()))
    }
}

fn is_few(bytes: &[u8]) -> bool {
    let high = &bytes[Whatwg::ascii_valid_up_to(bytes)..];
    high.iter().filter(|byte| !byte.is_ascii()).nth(FEW).is_none()
}
