//! Reads lines in every encoding, and adds up by how much each rival leads.
//!
//! A rival's lead starts at nothing and never falls below it, so it measures the best run of lines
//! that ends here (Page's cumulative sum). Three lines can show what no one of them does. But a word
//! that the model dislikes is no worse for being repeated, so each pair of bytes gains only once.

use std::ops::Range;

use encoding_rs::Encoding as Whatwg;

use super::Disagreement;
use super::reader::{Reader, Score};
use crate::model::BIT;

/// The lead that is clear at the start of a text, on top of half the rival's prior.
const CLEAR: i32 = 7 * BIT;
/// What that grows by each time the text doubles, since a longer one has more odd lines.
const PER_DOUBLING: i32 = 3 * BIT;
/// The lead that is clear in a text of any length.
const CERTAIN: i32 = 28 * BIT;
/// The length up to which it does not grow.
const SHORT: u64 = 4 << 10;
/// The most that a rival gains on lines that it reads just the same. They only suggest a language.
const SAME_TEXT: i32 = 8 * BIT;
/// A rival that falls this far behind within a line is not read to its end.
const HOPELESS: i32 = 24 * BIT;
/// A longer line is judged in parts.
const PART_LEN: usize = 160;

/// A rival's current run of lines.
struct Run {
    score: Score,
    lead: i32,
    /// The first line of the run that it reads differently, and better.
    first: Option<Range<usize>>,
}

/// The lead that rules out chance in a text of `len` bytes.
pub(super) fn clear_lead(len: u64) -> i32 {
    (CLEAR + PER_DOUBLING * (len / SHORT + 1).ilog2() as i32).min(CERTAIN)
}

/// The pairs of bytes that have been judged.
pub(super) struct Seen([u64; 1 << 10]);

impl Seen {
    pub(super) fn new() -> Self {
        Self([0; 1 << 10])
    }

    /// Adds the pairs of `excerpt` that are not ASCII. Returns how many are new, and how many in all.
    fn add(&mut self, excerpt: &[u8]) -> (i32, i32) {
        let class =
            |byte: u8| if byte.is_ascii() && !byte.is_ascii_alphabetic() { 0 } else { byte };
        let (mut new, mut all) = (0, 0);
        for pair in excerpt.windows(2).filter(|pair| !pair.is_ascii()) {
            let index = usize::from(u16::from_le_bytes([class(pair[0]), class(pair[1])]));
            new += i32::from(self.0[index / 64] >> (index % 64) & 1 == 0);
            all += 1;
            self.0[index / 64] |= 1 << (index % 64);
        }
        (new, all)
    }
}

/// Finds the first line in `part` of `block` from which a rival leads by more than `clear`.
pub(super) fn first_disagreement(
    own: &Reader,
    rivals: &[Reader],
    block: &[u8],
    part: Range<usize>,
    clear: i32,
    seen: &mut Seen,
) -> Option<Disagreement> {
    let start = |rival: &Reader| Run { score: rival.start(), lead: 0, first: None };
    let mut runs: Vec<Run> = rivals.iter().map(start).collect();
    let mut score = own.start();
    let (mut excerpt, mut ours, mut theirs, mut costs) = (vec![], vec![], vec![], vec![]);
    let mut at = part.start;
    while let Some(line) = next_excerpt(&block[..part.end], at, &mut excerpt) {
        at = line.end;
        let (new, all) = seen.add(&excerpt);
        if new == 0 && runs.iter().all(|run| run.first.is_none()) {
            continue;
        }
        own.decode(&excerpt, &mut ours);
        own.next_line(&mut score);
        let before = score.total();
        costs.clear();
        costs.extend(ours.iter().map(|&character| {
            score.push(character);
            score.total() - before
        }));
        for (rival, run) in rivals.iter().zip(&mut runs) {
            rival.decode(&excerpt, &mut theirs);
            rival.next_line(&mut run.score);
            match gain(&mut run.score, &theirs, &costs) {
                Some(gain) if theirs == ours => {
                    run.lead = (run.lead + gain).min(run.lead.max(SAME_TEXT));
                }
                Some(gain) => {
                    let gain =
                        gain.min((i64::from(gain.max(0)) * i64::from(new) / i64::from(all)) as i32);
                    run.lead += gain;
                    run.first = run.first.take().or((gain > 0).then(|| line.clone()));
                }
                None => run.lead = 0,
            }
            if run.lead <= 0 {
                *run = start(rival);
            }
        }
        let claims = rivals.iter().zip(&runs).filter_map(|(rival, run)| {
            Some((run.lead - rival.prior / 2, run.first.clone()?, rival.encoding))
        });
        let best = claims.rev().max_by_key(|(lead, ..)| *lead);
        if let Some((_, line, better)) = best.filter(|(lead, ..)| *lead > clear) {
            return Some(Disagreement { line, better, is_clear: true });
        }
    }
    None
}

/// How much less `text` costs than the same bytes did in the encoding that has the running `costs`.
fn gain(score: &mut Score, text: &[char], costs: &[i32]) -> Option<i32> {
    let before = score.total();
    let step = ((costs.len() as u64) << 16) / text.len() as u64;
    let all = costs[costs.len() - 1];
    // Encodings of different widths keep pace only roughly.
    let slack = if costs.len() == text.len() { HOPELESS } else { HOPELESS + all / 4 };
    for (count, &character) in (1..).zip(text) {
        score.push(character);
        let pace = costs[(((count * step) >> 16) as usize).min(costs.len() - 1)];
        if character == char::REPLACEMENT_CHARACTER || score.total() - before > pace + slack {
            return None;
        }
    }
    Some(all - (score.total() - before))
}

/// Finds the next line from `from` on that is not all ASCII. `excerpt` becomes what encodings can
/// differ on: its other bytes, with one of ASCII before them and three after.
fn next_excerpt(block: &[u8], from: usize, excerpt: &mut Vec<u8>) -> Option<Range<usize>> {
    let first = from + Whatwg::ascii_valid_up_to(&block[from..]);
    block.get(first)?;
    let near = from.max(first.saturating_sub(PART_LEN));
    let start = memchr::memrchr(b'\n', &block[near..first]).map_or(near, |at| near + at + 1);
    excerpt.clear();
    let (mut end, mut ascii) = (first.saturating_sub(1).max(start), 0);
    while let Some(&byte) = block.get(end) {
        end += 1;
        ascii = if byte.is_ascii() { ascii + 1 } else { 0 };
        if ascii <= 3 || block.get(end).is_some_and(|next| !next.is_ascii()) {
            excerpt.push(byte);
        }
        // No encoding has a byte this low inside a character.
        if byte == b'\n' || byte < b'0' && end > first + PART_LEN {
            break;
        }
    }
    if excerpt.last() != Some(&b'\n') {
        excerpt.push(b'\n');
    }
    Some(start..end)
}
