//! The answer: ranked candidates, their confidences, and the bars that callers act on.

use std::fmt;

use crate::confidence::{Answer, CLEAR, Circumstances, Ranking, SURE};
use crate::interpretation::Interpretation;
use crate::model::BIT;
use crate::preview::preview;
use crate::sample::Sample;
use crate::{Declaration, Encoding, Misfit, baseline, damage, declarations_in};

/// A shorter text is rewritten on a guess only if it costs far less than random letters: by a fixed
/// lead, and by more for each byte beyond ASCII. Real text gains about 3 bits a byte.
const SHORT_LEN: usize = 512;
const SHORT_LEAD: i32 = 22 * BIT;
const SHORT_LEAD_PER_BYTE: i32 = 3 * BIT / 2;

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

/// What an input's encoding is, and how sure that is.
#[derive(Clone)]
pub struct Detection {
    verdict: Ranking,
    facts: Facts,
}

impl Detection {
    /// `readings` come best first.
    pub(crate) fn new(mut facts: Facts, readings: &[Interpretation]) -> Self {
        let circumstances = Circumstances {
            sample: &facts.sample,
            declared: facts.declared.as_ref().and_then(Declaration::encoding),
            has_wide_bom: facts.bom.is_some_and(|bom| bom != Encoding::UTF_8),
            is_valid_utf8: facts.is_valid_utf8,
            is_narrowed: facts.is_narrowed,
        };
        let mut verdict = circumstances.weigh(readings);
        // A short text has too few words, and a declaration is better evidence.
        if facts.head.len() >= SHORT_LEN
            && facts.declared.is_none()
            && verdict.misfit.is_none()
            && verdict.answers.first().is_some_and(|it| it.confidence < SURE)
        {
            verdict.confirm_by_spelling(&facts.head);
        }
        let best = verdict.answers.first().map(|best| best.reading.encoding);
        if let Some(wide) = best.filter(|best| !best.is_ascii_compatible()) {
            facts.declared = declarations_in(wide, &facts.head)
                .into_iter()
                .find(|found| !found.label().is_empty());
        }
        Self { verdict, facts }
    }

    /// The best answer, which can decode the whole input.
    ///
    /// There is none if it is [unknown](Self::is_unknown), or if the input is
    /// [`damaged`](Self::damaged).
    pub fn encoding(&self) -> Option<Encoding> {
        self.best().map(|best| best.reading.encoding)
    }

    /// Whether no reading is good text: the input is in an encoding that is not considered, or is
    /// no text at all. There are then no candidates.
    ///
    /// ```
    /// // "Hello, this is a record" in EBCDIC.
    /// let ebcdic = b"\xC8\x85\x93\x93\x96k@\xA3\x88\x89\xA2@\x89\xA2@\x81@\x99\x85\x83\x96\x99\x84";
    /// assert!(utf8scan_detect::detect(ebcdic).is_unknown());
    /// ```
    pub fn is_unknown(&self) -> bool {
        self.verdict.answers.is_empty()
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
            encoding.is_ascii_compatible().then(|| encoding.decode_lossy(&self.facts.sample.bytes))
        };
        let wanted = text(encoding);
        let is_alike = |other| other == encoding || wanted.is_some() && text(other) == wanted;
        let alike = self.candidates().filter(|candidate| is_alike(candidate.encoding()));
        alike.map(|candidate| candidate.confidence()).sum()
    }

    /// What is wrong with the text that the answer gives, if it looks like that of an encoding
    /// that is not considered. The answer is then [ambiguous](Self::is_ambiguous). With
    /// [`detect_among`](crate::detect_among) there is no such thing.
    ///
    /// ```
    /// // No one language has both є and ы.
    /// let text = "Ваш заказ отправлен со склада, и завтра вы получите его в Києве.";
    /// let detection = utf8scan_detect::detect(&encoding_rs::WINDOWS_1251.encode(text).0);
    /// assert!(detection.misfit().is_some() && detection.is_ambiguous());
    /// ```
    pub fn misfit(&self) -> Option<Misfit> {
        self.best().and(self.verdict.misfit.clone())
    }

    /// Whether the answer is good enough to replace a file by its conversion, unseen.
    ///
    /// It must be [sure](Self::is_sure), and a few words are seldom enough. It is never safe to overrule well-formed UTF-8 or its byte
    /// order mark, or to guess at a text that has NULs in it.
    pub fn is_safe_to_rewrite(&self) -> bool {
        let Facts { bom, is_valid_utf8, head, .. } = &self.facts;
        self.encoding().is_some_and(|encoding| match encoding {
            Encoding::UTF_8 => !self.is_ambiguous(),
            // No text in UTF-8 has that many NULs, so it does not matter if it is well-formed.
            _ if encoding.is_utf32() => self.is_sure(),
            _ if *is_valid_utf8 || *bom == Some(Encoding::UTF_8) => false,
            _ if encoding.is_ascii_compatible() => {
                self.is_sure() && !head.contains(&0) && !self.is_too_little()
            }
            // The strings in a program read as UTF-16 with NULs between.
            _ if bom.is_none() && head.as_chunks().0.contains(&[0, 0]) => false,
            _ => self.is_sure(),
        })
    }

    /// The encodings that can decode the whole input and have a chance of being right, best first.
    ///
    /// Encodings that give the same text are one candidate, named after the likeliest.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        let has_chance = |Answer { reading, confidence }: &&Answer| {
            !reading.is_damaged && (*confidence > 1.0 - SURE || reading.encoding == Encoding::UTF_8)
        };
        let sound = self.verdict.answers.iter().filter(has_chance);
        sound.map(|answer| Candidate { answer, facts: &self.facts })
    }

    /// The first label by which the text names its encoding. It was weighed, and may have been overruled.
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
        let best = self.verdict.answers.first()?.reading;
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
        let mut encodings = self.verdict.answers.iter().map(|answer| answer.reading.encoding);
        encodings.find(|&encoding| self.verdict.other_text >= CLEAR && encoding != Encoding::UTF_8)
    }

    /// Whether the answer is a mere guess at a short text that reads none too well. Some encoding
    /// always makes passable words of a few bytes.
    fn is_too_little(&self) -> bool {
        let Facts { declared, is_narrowed, head, sample, .. } = &self.facts;
        let is_declared = declared.as_ref().and_then(Declaration::encoding) == self.encoding();
        let lead = |best: &Answer| baseline::unlisted_cost(sample) - best.reading.cost;
        let needed = SHORT_LEAD + SHORT_LEAD_PER_BYTE * sample.high_bytes() as i32;
        let is_weak = sample.is_a_few_letters() || self.best().map(lead) < Some(needed);
        head.len() < SHORT_LEN && !is_narrowed && !is_declared && is_weak
    }

    fn best(&self) -> Option<&Answer> {
        self.verdict.answers.first().filter(|best| !best.reading.is_damaged)
    }
}

/// That of an empty input.
impl Default for Detection {
    fn default() -> Self {
        crate::detect(&[])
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
