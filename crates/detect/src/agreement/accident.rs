//! Legacy lines that are well-formed UTF-8 by accident, in a text that has both.
//!
//! Such a line is read as legacy if it touches legacy lines and clearly reads better, or if it is
//! suspect and the legacy lines have its words. Any other suspect stays as it is and raises a doubt,
//! since either choice could garble it.

use std::cell::LazyCell;
use std::ops::Range;

use encoding_rs::Encoding as Whatwg;
use memchr::memmem;

use super::{Agreement, Disagreement};
use crate::Decoder;
use crate::lines::whole_line;
use crate::model::BIT;

/// The most bytes beyond ASCII that are well-formed by accident.
const FEW: usize = 16;
/// How much better a reading must be to be clear. One real word in 50,000 gets there as legacy.
const CLEARLY: i32 = 10 * BIT;

impl Agreement {
    /// Adds the well-formed lines of `block` that belong to its `legacy_parts`, and returns the
    /// first that only may.
    pub fn add_accidents(
        &self,
        block: &[u8],
        legacy_parts: &mut Vec<Range<usize>>,
    ) -> Option<Disagreement> {
        let starts = [0].into_iter().chain(legacy_parts.iter().map(|part| part.end));
        let ends = legacy_parts.iter().map(|part| part.start).chain([block.len()]);
        let gaps: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).collect();
        let legacy = LazyCell::new(|| {
            let parts = Vec::from_iter(legacy_parts.iter().map(|part| &block[part.clone()]));
            self.encoding().decode_lossy(&parts.join(&b'\n'))
        });
        let real = Vec::from_iter(gaps.iter().filter(|&gap| !is_few(&block[gap.clone()])).cloned());
        let (mut seen, mut at) = (vec![false; 1 << 16], 0);
        let (mut accidents, mut doubt) = (Vec::new(), None);
        for &Range { mut start, end } in &gaps {
            at = at.max(start);
            let is_between = start > 0 && end < block.len() && is_few(&block[start..end]);
            while let Some(rest) = block.get(at..end)
                && let first = at + Whatwg::ascii_valid_up_to(rest)
                && first < end
            {
                let (line, is_first) = (whole_line(block, first), at == start && start > 0);
                at = line.end;
                let Ok(text) = utf8scan::from_utf8(&block[line.clone()]) else { continue };
                let is_last = end < block.len() && block.get(at..end).is_some_and(<[u8]>::is_ascii);
                let slots =
                    || text.chars().filter(|c| !c.is_ascii()).map(|c| usize::from(c as u16));
                // Only a line of new characters is worth the model's time.
                let is_suspect = slots().all(|slot| !seen[slot])
                    && self.lead_if_short(text.as_bytes()).is_some_and(|lead| {
                        let is_close =
                            (is_first || is_last) && lead < self.least_lead(text, is_between);
                        lead < -CLEARLY
                            || is_close && !shares_a_character(text, &line, block, &real)
                    });
                if is_suspect && self.has_words(&legacy, text) {
                    start = if is_first { at } else { start };
                    accidents.push(line);
                    continue;
                }
                slots().for_each(|slot| seen[slot] = true);
                if is_suspect {
                    doubt.get_or_insert(Disagreement {
                        line,
                        better: self.encoding(),
                        is_clear: false,
                    });
                }
            }
        }
        legacy_parts.extend(accidents);
        legacy_parts.sort_by_key(|part| part.start);
        doubt
    }

    /// Whether a well-formed `line` is clearly so by accident.
    pub(super) fn is_accident(&self, line: &[u8]) -> bool {
        self.lead_if_short(line).is_some_and(|lead| lead < -CLEARLY)
    }

    /// How much better `line` must read as UTF-8 beside legacy lines, or if it `is_between` them.
    fn least_lead(&self, line: &str, is_between: bool) -> i32 {
        let is_western = line.chars().all(|character| character <= 'ÿ')
            && line.bytes().any(|byte| byte.is_ascii_alphanumeric());
        if is_western {
            // The model underrates the characters of Latin-1.
            -CLEARLY / 2
        } else if is_between || self.spells(line.as_bytes()) {
            CLEARLY
        } else if self.encoding().is_single_byte() {
            4 * BIT
        } else {
            2 * BIT
        }
    }

    /// Whether the `legacy` text has each word beyond ASCII that `line` has in this encoding.
    fn has_words(&self, legacy: &str, line: &str) -> bool {
        let reading = self.encoding().decode_lossy(line.as_bytes());
        let words = reading.split(|it: char| it.is_ascii() && !it.is_ascii_alphanumeric());
        // Two letters of an alphabet say little, unless they are a whole word.
        let is_letter = |it: char| it.is_alphabetic() && self.encoding().is_single_byte();
        words.filter(|word| !word.is_ascii()).all(|word| {
            memmem::find_iter(legacy.as_bytes(), word).any(|at| {
                !legacy[..at].ends_with(is_letter)
                    && !legacy[at + word.len()..].starts_with(is_letter)
            })
        })
    }

    /// How much better `line` reads as UTF-8, if it is short enough for an accident and decodes.
    fn lead_if_short(&self, line: &[u8]) -> Option<i32> {
        (is_few(line) && Decoder::new(self.encoding()).accepts(line, true))
            .then(|| self.utf8_lead(line, 0..line.len()))
    }
}

/// Whether a character beyond ASCII in the `text` of a `line` is also elsewhere in these `parts`.
fn shares_a_character(
    text: &str,
    line: &Range<usize>,
    block: &[u8],
    parts: &[Range<usize>],
) -> bool {
    text.matches(|it: char| !it.is_ascii()).any(|character| {
        parts.iter().any(|part| {
            let mut places = memmem::find_iter(&block[part.clone()], character);
            places.any(|at| !line.contains(&(part.start + at)))
        })
    })
}

fn is_few(bytes: &[u8]) -> bool {
    let high = &bytes[Whatwg::ascii_valid_up_to(bytes)..];
    high.iter().filter(|byte| !byte.is_ascii()).nth(FEW).is_none()
}
