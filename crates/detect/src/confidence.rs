//! Turns the costs of readings into answers, each with the probability that it is the true text.

use crate::interpretation::Interpretation;
use crate::lines::spelling_lead;
use crate::misfit::Misfit;
use crate::model::BIT;
use crate::ranking::rare_horizon;
use crate::sample::{NO_ACCIDENT, Sample};
use crate::{Encoding, baseline, relatives};

/// The confidence from which an answer is not ambiguous.
pub(crate) const CLEAR: f64 = 0.97;
/// That from which it is sure, as it must be to rewrite a file on a guess.
pub(crate) const SURE: f64 = 0.9995;
/// Rivals with less than this cannot keep an answer from being sure.
const NEGLIGIBLE: f64 = (1.0 - SURE) / 8.0;
/// The model takes characters as more independent than they are, so its odds are softened: a
/// reading must cost this much more to be half as likely.
const HALVING: f64 = 1.6 * BIT as f64;
/// What it costs a reading in a single-byte encoding to have a misfit.
const MISFIT: i32 = 10 * BIT;
/// The encoding is unknown if all the readings together are less likely than this.
const UNKNOWN: f64 = 0.1;

/// The readings that give one text, under the likeliest one's name.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub(crate) reading: Interpretation,
    pub(crate) confidence: f64,
}

/// What, apart from the readings, bears on how likely they are.
pub(crate) struct Circumstances<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) declared: Option<Encoding>,
    pub(crate) has_wide_bom: bool,
    pub(crate) is_valid_utf8: bool,
    /// Whether the caller has named the encodings that the input can be in.
    pub(crate) is_narrowed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Ranking {
    /// Best first. There are none if the encoding is unknown.
    pub(crate) answers: Vec<Answer>,
    /// What is wrong with the best reading.
    pub(crate) misfit: Option<Misfit>,
    /// The probability that the input is text, and not UTF-8.
    pub(crate) other_text: f64,
}

impl Ranking {
    /// Lets the spelling of the whole `text` rule out rivals that the sample left a chance. Italian
    /// `è` and Czech `č` are one byte, and only the words around it tell.
    pub(crate) fn confirm_by_spelling(&mut self, text: &[u8]) {
        let Some((best, rivals)) = self.answers.split_first_mut() else { return };
        let (own, confidence) = (best.reading.encoding, best.confidence);
        let has_chance = |it: &&mut Answer| it.confidence > NEGLIGIBLE && !it.reading.is_damaged;
        for rival in rivals.iter_mut().filter(has_chance) {
            let Some(lead) = spelling_lead(own, rival.reading.encoding, text) else { continue };
            let left = rival.confidence.min(confidence * (f64::from(-lead) / HALVING).exp2());
            best.confidence += rival.confidence - left;
            rival.confidence = left;
        }
        rivals.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    }
}

impl Circumstances<'_> {
    /// `readings` come best first.
    pub(crate) fn weigh(&self, readings: &[Interpretation]) -> Ranking {
        let Some(first) = readings.first() else { return Ranking::default() };
        // Beyond this nothing else counts, and it keeps the odds finite.
        let odds = |cost: i32| (f64::from(first.cost - cost) / HALVING).min(500.0).exp2();
        let mut answers = self.group(readings, odds);
        let mut misfit = self.demote_misfits(&mut answers, odds(first.cost + MISFIT));
        let best = &answers[0];

        let encoding = best.reading.encoding;
        let is_guess = encoding != Encoding::UTF_8 && !self.has_wide_bom;
        // However rare the characters are, other bytes do not keep to a multi-byte encoding for long.
        let is_borne_out = is_guess
            && encoding.is_ascii_compatible()
            && !encoding.is_single_byte()
            && !self.is_valid_utf8
            && misfit.is_none()
            && self.sample.high_bytes() >= NO_ACCIDENT;
        let is_doubted = is_guess && (best.reading.is_damaged || !is_borne_out);
        let noise = if is_doubted { odds(baseline::noise_cost(self.sample)) } else { 0.0 };
        let may_be_unlisted = is_guess && !self.is_narrowed && !is_borne_out;
        let unlisted =
            if may_be_unlisted { odds(baseline::unlisted_cost(self.sample)) } else { 0.0 };
        let mut unlisted = if misfit.is_some() { unlisted.max(best.confidence) } else { unlisted };
        if may_be_unlisted
            && encoding.is_single_byte()
            && let Some((name, cost)) =
                relatives::best(self.sample, &best.reading, first.cost + rare_horizon(self.sample))
        {
            unlisted += odds(cost);
            if best.confidence < CLEAR * (best.confidence + odds(cost)) {
                misfit = misfit.or(Some(Misfit::relative(name)));
            }
        }

        let read: f64 = answers.iter().map(|answer| answer.confidence).sum();
        let total = read + noise + unlisted;
        if read < UNKNOWN * total {
            // Well-formed UTF-8 yields only to good text.
            if self.is_valid_utf8 && !self.is_narrowed {
                return self.weigh(&[Interpretation::certain(Encoding::UTF_8)]);
            }
            return Ranking::default();
        }
        let others = answers.iter().filter(|answer| answer.reading.encoding != Encoding::UTF_8);
        // An encoding that is not considered is not UTF-8 either, so it only makes the name less sure.
        let other_text = others.map(|answer| answer.confidence).sum::<f64>() / (read + noise);
        answers.iter_mut().for_each(|answer| answer.confidence /= total);
        Ranking { answers, misfit, other_text }
    }

    /// Groups `readings` by their text, and adds up the `odds` of each group.
    fn group(&self, readings: &[Interpretation], odds: impl Fn(i32) -> f64) -> Vec<Answer> {
        let mut answers: Vec<Answer> = Vec::with_capacity(readings.len());
        for &reading in readings {
            let is_alike = |Answer { reading: other, .. }: &&mut Answer| {
                other.text == reading.text && other.is_damaged == reading.is_damaged
            };
            let Some(answer) = answers.iter_mut().find(is_alike) else {
                answers.push(Answer { reading, confidence: odds(reading.cost) });
                continue;
            };
            answer.confidence += odds(reading.cost);
            // The model has no say in what to call a text that the commonest encoding gives too.
            if reading.encoding == Encoding::WINDOWS_1252
                && ![self.declared, Some(Encoding::UTF_8)].contains(&Some(answer.reading.encoding))
            {
                answer.reading.encoding = reading.encoding;
            }
        }
        answers
    }

    /// Sorts `answers`, checking each that comes first and lowering its odds by `factor` if it has a
    /// misfit. Returns that of the one that stays first.
    fn demote_misfits(&self, answers: &mut [Answer], factor: f64) -> Option<Misfit> {
        let mut demoted: Vec<(Encoding, Misfit)> = Vec::new();
        loop {
            answers.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
            let encoding = answers[0].reading.encoding;
            if let Some(place) = demoted.iter().position(|&(other, _)| other == encoding) {
                return Some(demoted.swap_remove(place).1);
            }
            if self.is_narrowed || encoding == Encoding::UTF_8 || !encoding.is_ascii_compatible() {
                return None;
            }
            let misfit = Misfit::find(encoding, &self.sample.bytes)?;
            // A multi-byte reading has paid for its rare characters already.
            if !encoding.is_single_byte() {
                return Some(misfit);
            }
            answers[0].confidence *= factor;
            demoted.push((encoding, misfit));
        }
    }
}
