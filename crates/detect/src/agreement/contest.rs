//! Reads lines in every encoding, and adds up by how much each rival leads.
//!
//! A rival's lead starts at nothing and never falls below it, so it measures the best streak of lines
//! that ends here (Page's cumulative sum). Three lines can show what no one of them does. Each
//! reading pays to change its language, so the ASCII words of those lines count too.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memchr;

use super::place::Disagreement;
use crate::lines::{Contender, Line, OTHER_LANGUAGE};
use crate::model::{BIT, Languages, is_same_letter};

/// The prior of a language that the text's own encoding is not for, and what each line of it adds.
const FOREIGN: i32 = 10 * BIT;
const FOREIGN_LINE: i32 = 2 * BIT;

/// The lead that chance gives a streak that ends with the text, one that starts with it, and any other.
/// Joining two files makes the first two, and a text has only one of each.
const CLOSING: i32 = 5 * BIT;
const OPENING: i32 = 8 * BIT;
const INNER: i32 = 15 * BIT;
/// What the last grows by each time the text doubles from `SHORT` bytes, and how far.
const PER_DOUBLING: i32 = 5 * BIT;
const SHORT: u64 = 4 << 10;
const CERTAIN: i32 = 44 * BIT;
/// What chance adds for an East Asian rival, in which most pairs of bytes are some word.
const MULTI_BYTE: i32 = 6 * BIT;
/// What it counts for a streak that the rest of a long text has none of the characters in dispute.
const UNSUPPORTED: i32 = 7 * BIT;

/// One block, and where it is in its text.
pub(super) struct Contest<'a> {
    pub(super) own: &'a Contender,
    pub(super) rivals: &'a [Contender],
    pub(super) block: &'a [u8],
    pub(super) offset: u64,
    pub(super) is_last: bool,
}

/// A rival's current streak of lines.
#[derive(Clone)]
struct Streak {
    /// What each language has cost beyond the best.
    languages: Languages,
    lead: i32,
    is_opening: bool,
    /// The first line of the streak that it reads differently.
    first: Option<Range<usize>>,
}

impl Contest<'_> {
    /// Finds the first line in `parts` from which a rival leads by more than chance would give it.
    pub(super) fn first_disagreement(&self, parts: &[Range<usize>]) -> Option<Disagreement> {
        let Self { own, rivals, block, .. } = *self;
        let priors = own.languages.at_most(FOREIGN);
        let foreign = own.languages.impossible().at_most(FOREIGN_LINE);
        let (mut languages, mut seen, mut line) = (priors, HashSet::new(), Line::default());
        for part in parts {
            let mut streaks: Vec<Option<Streak>> = vec![None; rivals.len()];
            let (mut at, mut is_opening) = (part.start, self.offset == 0 && part.start == 0);
            while let Some(range) = Line::find(&block[..part.end], at) {
                at = range.end;
                let is_closing = self.is_last && block[at..].is_ascii();
                let is_open = streaks.iter().flatten().any(|streak| streak.first.is_some());
                if !seen.insert(&block[range.clone()]) && !is_open && !is_closing {
                    continue;
                }
                let before = languages;
                let start = before.or(&priors.shifted(OTHER_LANGUAGE)).plus(&foreign);
                languages = start.plus(&line.read(&block[range.clone()], own, &mut seen));
                let (cost, plain_cost) =
                    (languages.rebase(), start.or(own.languages).plus(&line.plain).least());
                for (rival, slot) in rivals.iter().zip(&mut streaks) {
                    let old = slot.take();
                    let Some((costs, is_same)) = line.read_as(rival, own) else { continue };
                    // A streak may start in any of the rival's languages, or go on in the text's.
                    let fresh = rival.languages.or(&before.plus(&rival.languages.impossible()));
                    let mut streak = old.unwrap_or(Streak {
                        languages: fresh,
                        lead: 0,
                        is_opening,
                        first: None,
                    });
                    let start =
                        streak.languages.or(&fresh.shifted(streak.lead.min(OTHER_LANGUAGE)));
                    streak.languages = start.plus(&costs);
                    let gain = cost - streak.languages.rebase();
                    // A word that the model dislikes is no worse for being repeated. Such a line
                    // gains only by being in a language that the text's own encoding is not for.
                    let by_plain_words = (plain_cost - start.plus(&line.plain).least()).max(0);
                    streak.lead +=
                        gain - (gain - by_plain_words).max(0) * line.repeated / line.words;
                    streak.first = streak.first.or((!is_same).then(|| range.clone()));
                    *slot = Some(streak).filter(|streak| streak.lead >= 0);
                }
                is_opening = false;
                let clear = rivals.iter().zip(&streaks).filter_map(|(rival, streak)| {
                    let (streak, first) = streak.as_ref().zip(streak.as_ref()?.first.clone())?;
                    let is_clear = self.is_clear(rival, streak, first.start..at, is_closing);
                    is_clear.then_some((rival.prior - streak.lead, first, rival.encoding))
                });
                if let Some((_, line, better)) = clear.min_by_key(|(cost, ..)| *cost) {
                    return Some(Disagreement { line, better, is_clear: true });
                }
            }
        }
        None
    }

    /// Whether a `streak` that differs in these `lines` leads by more than chance.
    fn is_clear(
        &self,
        rival: &Contender,
        streak: &Streak,
        lines: Range<usize>,
        is_closing: bool,
    ) -> bool {
        let len = self.block.len() as u64;
        let doublings = ((self.offset + len) / SHORT + 1).ilog2() as i32;
        let chance = match streak.is_opening {
            _ if is_closing => CLOSING,
            true => OPENING,
            false => CERTAIN.min(INNER + PER_DOUBLING * doublings),
        };
        let is_east_asian = rival.table.is_none() && rival.encoding != crate::Encoding::UTF_8;
        let lack = chance + rival.prior / 4 + i32::from(is_east_asian) * MULTI_BYTE - streak.lead;
        let Some(ours) = self.own.table.filter(|_| lack >= 0) else { return lack < 0 };

        let readings =
            |byte: u8| [ours, rival.table.unwrap_or(&['\0'; 256])].map(|t| t[usize::from(byte)]);
        let is_disputed = |&byte: &u8| !byte.is_ascii() && readings(byte)[0] != readings(byte)[1];
        let disputed = || self.block[lines.clone()].iter().copied().filter(is_disputed);
        let rest = [&self.block[..lines.start], &self.block[lines.end..]];
        let is_close = (lack as u64) < UNSUPPORTED as u64 * len / (len + SHORT / 4);
        // No lead can come of two spellings of one letter. They matter if other lines chose one.
        (is_close || chance < INNER && disputed().map(readings).all(is_same_letter))
            && disputed().all(|byte| rest.iter().all(|rest| memchr(byte, rest).is_none()))
            && (is_close || rest.iter().any(|rest| rest.iter().any(is_disputed)))
    }
}
