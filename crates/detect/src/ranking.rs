//! Decides which readings of an input are worth scoring, and on which of its bytes.

use std::sync::LazyLock;

use crate::estimate::Estimator;
use crate::interpretation::{HOPELESS, Interpretation, NO_LIMIT, is_ascii_text};
use crate::model::ascii_cost;
use crate::priors::{self, Hypothesis};
use crate::sample::{FIRST_LEN, NO_ACCIDENT, Sample};
use crate::strays::is_mostly_utf8;
use crate::{Encoding, baseline, damage};

/// The sample means nothing in UTF-16, UTF-32 or ISO-2022-JP. They are judged on this much of the
/// start instead.
const WIDE_LEN: usize = 1024;
/// A sample with fewer different bytes may be a ruled line, and says little of what follows.
const VARIED: usize = 24;

static ESTIMATOR: LazyLock<Estimator<{ Encoding::COUNT.next_multiple_of(16) }>> =
    LazyLock::new(|| {
        Estimator::new(priors::USUAL.iter().filter_map(|usual| {
            Some((usual.encoding.index(), usual, usual.encoding.single_byte_characters()?))
        }))
    });

/// How far behind the best reading a rare code page is still read. A record with a few letters
/// reads passably in dozens, and those that are far behind would only take time.
pub(crate) fn rare_horizon(sample: &Sample) -> i32 {
    if sample.is_a_few_letters() { HOPELESS / 3 } else { HOPELESS }
}

/// What is known of an input.
pub(crate) struct Clues<'a> {
    /// The start, after any byte order mark.
    pub(crate) head: &'a [u8],
    pub(crate) has_utf8_bom: bool,
    pub(crate) sample: &'a Sample,
    /// Whether the input ends where the sample does. If not, its last character may be cut.
    pub(crate) is_complete: bool,
}

impl Clues<'_> {
    /// The readings that have a chance, best first.
    pub(crate) fn readings(&self, hypotheses: &[Hypothesis]) -> Vec<Interpretation> {
        if self.is_plain_ascii() {
            let encodings = hypotheses.iter().map(|hypothesis| hypothesis.encoding);
            let able = encodings.filter(|encoding| encoding.is_ascii_compatible());
            if let Some(encoding) = able.min_by_key(|&encoding| encoding != Encoding::UTF_8) {
                return vec![Interpretation::certain(encoding)];
            }
        }
        let bytes = self.whole_utf8_characters();
        let text = utf8scan::from_utf8(bytes).ok();
        let utf8 = text.zip(hypotheses.iter().find(|other| other.encoding == Encoding::UTF_8));
        if utf8.is_some() && self.sample.high_bytes() >= NO_ACCIDENT {
            return vec![Interpretation::certain(Encoding::UTF_8)];
        }

        let mut readings = Vec::with_capacity(16);
        readings.extend(utf8.and_then(|(text, hypothesis)| self.read_utf8(hypothesis, text)));
        let read_damaged = |limit| damage::read(bytes, self.head, self.has_utf8_bom, limit);
        // The likely best reading goes first, since it cuts the others short.
        let is_mostly_utf8 = text.is_none() && bytes.len() >= FIRST_LEN && is_mostly_utf8(bytes);
        readings.extend(is_mostly_utf8.then(|| read_damaged(NO_LIMIT)).flatten());
        let limit = self.read_others(hypotheses, &mut readings);
        if text.is_none() && !is_mostly_utf8 {
            readings.extend(read_damaged(limit));
        } else if text.is_some() && utf8.is_none() && !self.is_complete {
            // It may turn out to be damaged, which is an answer whatever is considered.
            readings.extend(Interpretation::of_utf8(&priors::UTF_8, bytes, None, limit));
        }
        readings.sort_by_key(|reading| reading.cost);
        let limit = readings.first().map_or(0, |best| best.cost + HOPELESS);
        readings.retain(|reading| reading.cost <= limit);
        readings
    }

    /// Whether more of a sample could hardly change the answer. Single-byte encodings that agree so
    /// far can be told apart later, by the bytes that are yet to come.
    pub(crate) fn is_decided_by(&self, readings: &[Interpretation]) -> bool {
        let [best, others @ ..] = readings else { return false };
        let mut is_used = [false; 256];
        self.sample.bytes.iter().for_each(|&byte| is_used[usize::from(byte)] = true);
        is_used.into_iter().filter(|&is_used| is_used).count() >= VARIED
            && !best.is_damaged
            && (best.encoding == Encoding::UTF_8
                || best.cost + HOPELESS < baseline::unlisted_cost(self.sample))
            && others.iter().all(|other| other.text == best.text && other.encoding.is_single_byte())
    }

    /// Whether the input switches to Korean or Chinese by the escapes of ISO 2022. It is then all
    /// ASCII, and yet in no encoding that is considered.
    pub(crate) fn has_other_escapes(&self) -> bool {
        let is_shifted = |rest: &[u8]| rest.starts_with(b"\x1B$)") && rest.contains(&0x0E);
        self.first_escape().is_some_and(|at| is_shifted(&self.head[at..]))
    }

    fn read_utf8(&self, hypothesis: &Hypothesis, text: &str) -> Option<Interpretation> {
        let words = Interpretation::of_utf8(hypothesis, text.as_bytes(), None, NO_LIMIT)?;
        if text.is_ascii() {
            return Some(words);
        }
        let mentions = hypothesis.prior + baseline::mentions_cost(text, self.head);
        Some(Interpretation { cost: words.cost.min(mentions), ..words })
    }

    /// Adds to `readings`, which may hold that in UTF-8, those in other encodings.
    /// Returns the cost from which one more has no chance.
    fn read_others(&self, hypotheses: &[Hypothesis], readings: &mut Vec<Interpretation>) -> i32 {
        let is_utf8 = readings.first().is_some_and(|utf8| !utf8.is_damaged);
        let mut limit = readings.first().map_or(NO_LIMIT, |utf8| utf8.cost + HOPELESS);
        // The best reading's estimate may be above its cost, and then so are its relatives'.
        let mut estimate_limit = limit;
        let rare_handicap = HOPELESS - rare_horizon(self.sample);
        let estimates = ESTIMATOR.estimate(&self.sample.bytes);
        let estimate =
            |other: &Hypothesis| Some(other.prior + estimates.of(other.encoding.index())?);
        let estimated = hypotheses.iter().filter_map(|other| Some((estimate(other)?, other)));
        let first = estimated.min_by_key(|&(estimate, _)| estimate).map(|(_, first)| first);
        let is_left = |other: &&Hypothesis| {
            other.encoding != Encoding::UTF_8 && first.is_none_or(|f| f.encoding != other.encoding)
        };
        let may_be_wide = self.may_be_wide();
        for hypothesis in first.into_iter().chain(hypotheses.iter().filter(is_left)) {
            let estimate = estimate(hypothesis).unwrap_or(i32::MIN);
            let handicap = if hypothesis.is_rare() { rare_handicap } else { 0 };
            let reading = match hypothesis.encoding {
                _ if estimate + handicap > estimate_limit + estimates.error => None,
                Encoding::ISO_2022_JP => self.read_iso_2022(hypothesis),
                wide if wide.is_utf16() || wide.is_utf32() => {
                    may_be_wide.then(|| self.read_wide(hypothesis, limit)).flatten()
                }
                _ => Interpretation::of_bytes(
                    hypothesis,
                    &self.sample.bytes,
                    self.is_complete,
                    limit,
                ),
            };
            // An encoding that cannot decode the bytes is no match for one that does so this strictly.
            if let Some(reading) = reading.filter(|reading| !(is_utf8 && reading.is_damaged)) {
                if reading.cost + HOPELESS < limit {
                    limit = reading.cost + HOPELESS;
                    estimate_limit = reading.cost.max(estimate) + HOPELESS;
                }
                readings.push(reading);
            }
        }
        limit
    }

    /// Reads the start in UTF-16 or UTF-32, and takes the rest to cost as much for each byte.
    fn read_wide(&self, hypothesis: &Hypothesis, limit: i32) -> Option<Interpretation> {
        let bytes = self.wide_bytes();
        if hypothesis.encoding.is_utf32() {
            hypothesis.encoding.utf32_character(*bytes.first_chunk()?)?;
        }
        let is_complete = self.is_complete && bytes.len() == self.head.len();
        let scale = self.sample.covered().max(1) as f32 / bytes.len().max(1) as f32;
        let offset = hypothesis.prior - self.sample.omitted_cost;
        let limit = ((limit - offset) as f32 / scale).min(NO_LIMIT as f32) as i32;
        let reading = Interpretation::of_bytes(
            &Hypothesis { prior: 0, ..*hypothesis },
            bytes,
            is_complete,
            limit,
        )?;
        Some(Interpretation { cost: (reading.cost as f32 * scale) as i32 + offset, ..reading })
    }

    /// Costs what the escapes change: up to the first, ISO-2022-JP is ASCII.
    fn read_iso_2022(&self, hypothesis: &Hypothesis) -> Option<Interpretation> {
        let escaped = &self.head[self.first_escape()?..];
        let mut bytes = &escaped[..escaped.len().min(WIDE_LEN)];
        if let [start @ .., 0x1B] | [start @ .., 0x1B, _] = bytes {
            bytes = start;
        }
        let reading = Interpretation::of_bytes(hypothesis, bytes, false, NO_LIMIT)?;
        let as_ascii: i32 = bytes.iter().map(|&byte| ascii_cost(byte)).sum();
        Some(Interpretation { cost: reading.cost - as_ascii, ..reading })
    }

    fn wide_bytes(&self) -> &[u8] {
        &self.head[..self.head.len().min(WIDE_LEN)]
    }

    /// In UTF-16 about half the bytes are not ASCII text, or are the "0" that kana have.
    fn may_be_wide(&self) -> bool {
        let bytes = self.wide_bytes();
        let others: u16 =
            bytes.iter().map(|byte| u16::from(!is_ascii_text(byte) | (*byte == b'0'))).sum();
        usize::from(others) >= bytes.len().saturating_sub(12) / 4
            // Small numbers are letters in UTF-16 too, but spell nothing.
            && bytes.iter().any(|&byte| byte >= b'\t')
    }

    /// Russian in UTF-16 and all of ISO-2022-JP are below 0x80 too, but have control bytes.
    fn is_plain_ascii(&self) -> bool {
        self.sample.bytes.is_empty()
            && self.wide_bytes().iter().all(is_ascii_text)
            && self.first_escape().is_none()
    }

    /// Where an input that is all ASCII first selects a multi-byte set of ISO 2022.
    fn first_escape(&self) -> Option<usize> {
        let head = if self.sample.bytes.is_empty() { self.head } else { &[] };
        memchr::memchr_iter(0x1B, head).find(|&at| head.get(at + 1) == Some(&b'$'))
    }

    /// The sample, without a UTF-8 character that was cut by the sampling.
    fn whole_utf8_characters(&self) -> &[u8] {
        let bytes = &self.sample.bytes[..];
        let tail = if self.is_complete { bytes.len() } else { bytes.len().saturating_sub(3) };
        let cut = utf8scan::errors(&bytes[tail..]).find(|error| error.error_len().is_none());
        &bytes[..cut.map_or(bytes.len(), |error| tail + error.valid_up_to())]
    }
}
