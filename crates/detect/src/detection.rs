//! The answer: ranked candidates, their confidences, and the bars that callers act on.

use std::fmt;

use crate::misfit::{self, Misfit};
use crate::model::BIT;
use crate::preview::{decode, preview};
use crate::reading::Reading;
use crate::sample::{NO_ACCIDENT, Sample};
use crate::{Declaration, Encoding, damage, declarations, doubt};

/// The confidence from which an answer is not ambiguous.
const CLEAR: f64 = 0.97;
/// The confidence from which it is sure, as it must be to rewrite a file on a guess.
const SURE: f64 = 0.9995;
/// The model takes characters as more independent than they are, so its odds are softened: a
/// reading must cost this much more to be half as likely.
const HALVING: f64 = 1.6 * BIT as f64;

/// What was seen of an input, apart from its readings.
#[derive(Clone)]
pub(crate) struct Facts {
    pub(crate) bom: Option<Encoding>,
    pub(crate) declared: Option<Declaration>,
    pub(crate) is_valid_utf8: bool,
    /// Whether the caller has named the encodings that it can be in.
    pub(crate) is_narrowed: bool,
    pub(crate) head: Vec<u8>,
    pub(crate) sample: Sample,
}

impl Facts {
    /// Whether decoding in `encoding` is evidence in itself. However rare the characters are, other
    /// bytes do not keep to a multi-byte encoding for long.
    fn keeps_to(&self, encoding: Encoding) -> bool {
        encoding.is_ascii_compatible()
            && !encoding.is_single_byte()
            && !self.is_valid_utf8
            && self.sample.high_bytes() >= NO_ACCIDENT
    }
}

/// The readings that give one text, under the likeliest one's name.
#[derive(Clone, Copy, Debug)]
struct Answer {
    reading: Reading,
    confidence: f64,
}

/// Groups `readings`, which come best first, by their text, and adds up the `odds` of each group.
fn answers(
    readings: &[Reading],
    declared: Option<Encoding>,
    odds: impl Fn(i32) -> f64,
) -> Vec<Answer> {
    let mut answers: Vec<Answer> = Vec::with_capacity(readings.len());
    for &reading in readings {
        let is_alike = |answer: &&mut Answer| {
            answer.reading.text == reading.text && answer.reading.is_damaged == reading.is_damaged
        };
        let Some(answer) = answers.iter_mut().find(is_alike) else {
            answers.push(Answer { reading, confidence: odds(reading.cost) });
            continue;
        };
        answer.confidence += odds(reading.cost);
        // The model has no say in what to call a text that the commonest encoding gives too.
        if reading.encoding == Encoding::WINDOWS_1252
            && ![declared, Some(Encoding::UTF_8)].contains(&Some(answer.reading.encoding))
        {
            answer.reading.encoding = reading.encoding;
        }
    }
    answers.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    answers
}

/// What an input's encoding is, and how sure that is.
#[derive(Clone)]
pub struct Detection {
    /// Best first.
    answers: Vec<Answer>,
    /// Whether it is clearly text, and clearly not UTF-8.
    is_other_text: bool,
    facts: Facts,
}

impl Detection {
    /// Turns the costs of `readings`, which come best first, into confidences.
    pub(crate) fn new(mut facts: Facts, readings: &[Reading]) -> Self {
        let Some(best) = readings.first() else {
            return Self { answers: Vec::new(), is_other_text: false, facts };
        };
        let is_guess = best.encoding != Encoding::UTF_8 && facts.bom.is_none();
        let noise_cost = doubt::noise_cost(&facts.sample);
        let least = if is_guess { best.cost.min(noise_cost) } else { best.cost };
        let odds = |cost: i32| (f64::from(least - cost) / HALVING).exp2();
        let declared = facts.declared.as_ref().and_then(Declaration::encoding);
        let mut answers = answers(readings, declared, odds);

        let noise = if is_guess { odds(noise_cost) } else { 0.0 };
        let total = noise + answers.iter().map(|answer| answer.confidence).sum::<f64>();
        let others = answers.iter().filter(|answer| answer.reading.encoding != Encoding::UTF_8);
        let is_other_text = others.map(|answer| answer.confidence).sum::<f64>() / total >= CLEAR;
        // An encoding that was not tried is not UTF-8 either, so it only makes the name less sure.
        let may_be_stranger = is_guess && !facts.is_narrowed && !facts.keeps_to(best.encoding);
        let stranger =
            if may_be_stranger { odds(doubt::stranger_cost(&facts.sample)) } else { 0.0 };
        let total = total + stranger;
        answers.iter_mut().for_each(|answer| answer.confidence /= total);

        if !best.encoding.is_ascii_compatible() {
            facts.declared = declarations(decode(best.encoding, &facts.head).as_bytes()).next();
        }
        Self { answers, is_other_text, facts }
    }

    /// The best answer, which can decode the whole input.
    ///
    /// There is none if no candidate can, or if the input is [`damaged`](Self::damaged).
    pub fn encoding(&self) -> Option<Encoding> {
        self.best().map(|best| best.reading.encoding)
    }

    /// The probability that [`encoding`](Self::encoding) decodes to the true text, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.best().map_or(0.0, |best| best.confidence)
    }

    /// Whether the answer is too close to call: its confidence is below 0.97.
    pub fn is_ambiguous(&self) -> bool {
        self.confidence() < CLEAR
    }

    /// Whether no other reading comes near the answer: its confidence is at least 0.9995.
    pub fn is_sure(&self) -> bool {
        self.confidence() >= SURE
    }

    /// The probability that `encoding` decodes to the true text, which a candidate of another name
    /// may give too.
    pub fn confidence_in(&self, encoding: Encoding) -> f64 {
        let text = |encoding: Encoding| {
            encoding.is_ascii_compatible().then(|| decode(encoding, &self.facts.sample.bytes))
        };
        let wanted = text(encoding);
        let is_alike = |other| other == encoding || wanted.is_some() && text(other) == wanted;
        let alike = self.candidates().filter(|candidate| is_alike(candidate.encoding()));
        alike.map(|candidate| candidate.confidence()).sum()
    }

    /// What is wrong with the text that the answer gives, if it looks like that of an encoding
    /// that was not considered. With [`detect_among`](crate::detect_among) there is no such thing.
    ///
    /// ```
    /// // Kazakh in KZ-1048, which has Russian's letters where Windows-1251 does.
    /// let detection = utf8scan_detect::detect(b"\xD1\xE0\x9D\xF2\xE0\xF3 \xEF\xE0\xF0\xE0\xBA\xFB");
    /// assert!(detection.misfit().is_some());
    /// ```
    pub fn misfit(&self) -> Option<Misfit> {
        Misfit::find(self.legacy_guess()?, &self.facts.sample.bytes)
    }

    /// An encoding that was not considered, and that no bytes could tell from the answer, since it
    /// only spells the same words otherwise. A declaration of the answer rules it out.
    pub fn twin(&self) -> Option<Encoding> {
        let declared = self.declared().and_then(Declaration::encoding);
        let guess = self.legacy_guess().filter(|&guess| declared != Some(guess))?;
        misfit::twin(guess, &self.facts.sample.bytes)
    }

    /// Whether the answer is good enough to replace a file by its conversion, unseen.
    ///
    /// It must be [sure](Self::is_sure), with no [misfit](Self::misfit) and no [twin](Self::twin).
    /// It is never safe to overrule well-formed UTF-8 or its byte order mark, or to guess at a text
    /// that has NULs in it.
    pub fn is_safe_to_rewrite(&self) -> bool {
        let Facts { bom, is_valid_utf8, head, .. } = &self.facts;
        self.encoding().is_some_and(|encoding| match encoding {
            Encoding::UTF_8 => !self.is_ambiguous(),
            Encoding::UTF_32LE | Encoding::UTF_32BE => false,
            _ if *is_valid_utf8 || *bom == Some(Encoding::UTF_8) => false,
            _ if encoding.is_ascii_compatible() && head.contains(&0) => false,
            // UTF-32, and the strings in a program, read as UTF-16 with NULs between.
            _ if bom.is_none() && head.as_chunks().0.contains(&[0, 0]) => false,
            _ => self.is_sure() && self.misfit().is_none() && self.twin().is_none(),
        })
    }

    /// The encodings that can decode the whole input and have a chance of being right, best first.
    ///
    /// Encodings that give the same text are one candidate, named after the likeliest.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        let sound = self.answers.iter().filter(|answer| !answer.reading.is_damaged);
        sound.map(|answer| Candidate { answer, facts: &self.facts })
    }

    /// The first XML or HTML declaration. It was weighed, and may have been overruled.
    pub fn declared(&self) -> Option<&Declaration> {
        self.facts.declared.as_ref()
    }

    /// Whether the input starts with a byte order mark.
    ///
    /// A tool can put UTF-8's mark in front of anything. If what follows is not UTF-8, the answer
    /// is about what follows.
    pub fn has_bom(&self) -> bool {
        self.facts.bom.is_some()
    }

    /// Whether the whole input is well-formed UTF-8, whatever the answer is.
    pub fn is_valid_utf8(&self) -> bool {
        self.facts.is_valid_utf8
    }

    /// The encoding that the input is mostly in, if it is best explained as that and some bytes
    /// that do not belong.
    ///
    /// ```
    /// use utf8scan_detect::{Encoding, detect};
    ///
    /// let detection = detect(b"d\xC3\xA9j\xC3\xA0 vu au caf\xE9");
    /// assert_eq!(detection.damaged(), Some(Encoding::UTF_8));
    /// assert_eq!(detection.encoding(), None);
    /// ```
    pub fn damaged(&self) -> Option<Encoding> {
        let best = self.answers.first()?.reading;
        best.is_damaged.then_some(best.encoding)
    }

    /// Whether the bytes that are not UTF-8 stand where letters would, more often than well-formed
    /// characters do. They may then be text in some code page, also one that was not considered.
    ///
    /// ```
    /// use utf8scan_detect::detect;
    ///
    /// assert!(detect(b"donn\x82es").may_have_legacy_letters());
    /// assert!(!detect(b"d\xC3\xA9j\xC3\xA0 vu\x82").may_have_legacy_letters());
    /// ```
    pub fn may_have_legacy_letters(&self) -> bool {
        damage::is_mostly_letters(&self.facts.sample.bytes)
    }

    /// The likeliest encoding, if the input is clearly text in some other than UTF-8, even
    /// damaged UTF-8. Which one it is may still be [ambiguous](Self::is_ambiguous).
    pub fn other_encoding(&self) -> Option<Encoding> {
        let mut encodings = self.answers.iter().map(|answer| answer.reading.encoding);
        (encodings.find(|&encoding| self.is_other_text && encoding != Encoding::UTF_8))
            .or(self.encoding().filter(|&encoding| self.facts.keeps_to(encoding)))
    }

    /// The answer, if it is a legacy encoding that only the model vouches for.
    fn legacy_guess(&self) -> Option<Encoding> {
        self.encoding().filter(|&encoding| {
            encoding != Encoding::UTF_8 && encoding.is_ascii_compatible() && !self.facts.is_narrowed
        })
    }

    fn best(&self) -> Option<&Answer> {
        self.answers.first().filter(|best| !best.reading.is_damaged)
    }
}

impl fmt::Debug for Detection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Detection"))
            .field("candidates", &self.candidates().collect::<Vec<_>>())
            .field("damaged", &self.damaged())
            .field("declared", &self.declared())
            .field("has_bom", &self.has_bom())
            .field("is_valid_utf8", &self.is_valid_utf8())
            .finish()
    }
}

/// One encoding that the input could be in.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    answer: &'a Answer,
    facts: &'a Facts,
}

impl Candidate<'_> {
    /// The encoding.
    pub fn encoding(&self) -> Encoding {
        self.answer.reading.encoding
    }

    /// The probability that it decodes to the true text, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.answer.confidence
    }

    /// Up to 40 characters in this encoding, from where the input stops being ASCII.
    ///
    /// It can hold control characters, so escape it for a terminal.
    pub fn preview(&self) -> String {
        let bom_len = self.facts.bom.and_then(Encoding::bom).map_or(0, <[u8]>::len);
        preview(self.encoding(), &self.facts.head[bom_len..], &self.facts.sample.bytes)
    }
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:.4} {:?}", self.encoding(), self.confidence(), self.preview())
    }
}
