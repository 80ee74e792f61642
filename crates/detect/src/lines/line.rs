//! What one line costs in each encoding and language.

use std::collections::HashSet;
use std::mem::replace;
use std::ops::Range;

use encoding_rs::Encoding as Whatwg;

use super::contender::Contender;
use crate::model::{BIT, Languages, Speller, ascii_word};

/// What it costs a text to go on in another language, on top of that language's prior.
pub(crate) const OTHER_LANGUAGE: i32 = 8 * BIT;
/// A rival that falls this far behind within a line is not read to its end.
pub(crate) const HOPELESS: i32 = 16 * BIT;
/// A longer line is judged in parts.
const PART_LEN: usize = 160;

/// Whether no encoding that keeps ASCII has `byte` inside a character.
pub(crate) fn is_gap(byte: &u8) -> bool {
    *byte < b'0'
}

/// The line of `block` that `at` is in, with the LF or CR that ends it.
pub(crate) fn whole_line(block: &[u8], at: usize) -> Range<usize> {
    let start = memchr::memrchr2(b'\n', b'\r', &block[..at]).map_or(0, |end| end + 1);
    start..memchr::memchr2(b'\n', b'\r', &block[at..]).map_or(block.len(), |end| at + end + 1)
}

/// A line as read in the text's own encoding, for rivals to be held against.
#[derive(Default)]
pub(crate) struct Line {
    /// The words that are not ASCII, each between its neighbouring bytes.
    excerpt: Vec<u8>,
    /// How many those are, and how many of them came earlier too.
    pub(crate) words: i32,
    pub(crate) repeated: i32,
    /// What the other words cost, in any encoding.
    pub(crate) plain: Languages,
    /// The ASCII that the first word starts with, which is read once for all and left out.
    start: Speller,
    /// The cost of `excerpt` up to each byte, and of the line in each language beyond the last.
    pace: Vec<i32>,
    costs: Languages,
}

impl Line {
    /// The next line from `from` on that is not all ASCII, or a part of it.
    pub(crate) fn find(block: &[u8], from: usize) -> Option<Range<usize>> {
        let first = from + Whatwg::ascii_valid_up_to(&block[from..]);
        block.get(first)?;
        let near = from.max(first.saturating_sub(PART_LEN));
        let start = memchr::memrchr(b'\n', &block[near..first]).map_or(near, |at| near + at + 1);
        let is_end =
            |&at: &usize| block[at] == b'\n' || is_gap(&block[at]) && at >= first + PART_LEN;
        Some(start..(first..block.len()).find(is_end).map_or(block.len(), |end| end + 1))
    }

    /// Becomes the line `bytes`, adds its words to those `seen`, and returns its costs.
    pub(crate) fn read<'a>(
        &mut self,
        bytes: &'a [u8],
        own: &Contender,
        seen: &mut HashSet<&'a [u8]>,
    ) -> Languages {
        (self.plain, self.words, self.repeated) = Default::default();
        self.excerpt.clear();
        let mut gap = None;
        for piece in bytes.split_inclusive(is_gap) {
            let (word, end) = match piece {
                [word @ .., end] if is_gap(end) => (word, *end),
                word => (word, b'\n'),
            };
            if word.is_ascii() {
                let words = word.split(|byte| !byte.is_ascii_alphabetic());
                let costs = words.filter(|word| word.len() > 1).map(ascii_word);
                self.plain = costs.fold(self.plain, |sum, costs| sum.plus(&costs));
                gap = Some(end);
            } else {
                self.words += 1;
                // A line that is one word has only just been added.
                self.repeated += i32::from(!seen.insert(word) && word.len() < bytes.len());
                let gap = gap.take().filter(|gap| self.excerpt.last() != Some(gap));
                self.excerpt.extend(gap.iter().chain(word).chain([&end]));
            }
        }
        self.start = Speller::default();
        for byte in self.excerpt.drain(..Whatwg::ascii_valid_up_to(&self.excerpt)) {
            self.start.push(byte.into());
        }
        let mut speller = self.start.with_ornament(own.any_sign);
        let mut is_damaged = false;
        self.pace.clear();
        own.all_characters(&self.excerpt, |character, end| {
            // One undecodable byte is damage, which decoding reports, and no sign of a rival.
            let is_spared =
                character == char::REPLACEMENT_CHARACTER && !replace(&mut is_damaged, true);
            self.pace.resize(end, speller.push(if is_spared { ' ' } else { character }));
            true
        });
        self.costs = speller.costs(self.pace[self.pace.len() - 1]).plus(&self.plain);
        self.costs
    }

    /// What it costs in `rival`, if that has a chance, and whether it reads as in `own`.
    pub(crate) fn read_as(&self, rival: &Contender, own: &Contender) -> Option<(Languages, bool)> {
        if let Some((ours, theirs)) = own.table.zip(rival.table)
            && self.excerpt.iter().all(|&byte| ours[usize::from(byte)] == theirs[usize::from(byte)])
        {
            return Some((self.costs, true));
        }
        let mut speller = self.start.with_ornament(rival.any_sign);
        let has_chance = rival.all_characters(&self.excerpt, |character, end| {
            character != char::REPLACEMENT_CHARACTER
                && speller.push(character) <= self.pace[end.min(self.pace.len()) - 1] + HOPELESS
        });
        has_chance.then(|| {
            let decoded = |contender: &Contender| contender.encoding.decode_lossy(&self.excerpt);
            let is_same = own.table.is_none() && decoded(own) == decoded(rival);
            (speller.costs(self.pace[self.pace.len() - 1]).plus(&self.plain), is_same)
        })
    }
}
