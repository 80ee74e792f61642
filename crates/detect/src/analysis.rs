//! Takes an input from its head to an answer: first sampling it, then checking the rest.

use std::borrow::Cow;

use utf8scan::Validator;

use crate::detection::Facts;
use crate::interpretation::Interpretation;
use crate::mixed::Utf8Search;
use crate::priors::{self, Hypothesis};
use crate::ranking::Clues;
use crate::remainder::{NewBytes, Verifier};
use crate::sample::Sample;
use crate::{Declaration, Detection, Encoding, damage, declarations};

/// What the caller knows of the input when it stops.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Whole,
    Cut,
    ValidUtf8,
}

/// The state of detection from the end of the head on.
pub(crate) struct Analysis {
    bom: Option<Encoding>,
    bom_len: usize,
    declared: Option<Declaration>,
    hypotheses: Cow<'static, [Hypothesis]>,
    is_narrowed: bool,
    /// `None` after an error.
    utf8: Option<Validator>,
    sample: Sample,
    /// `None` until the sample has been scored.
    settled: Option<Settled>,
}

/// The readings that have a chance, and the checks that the rest of the input must pass for them.
struct Settled {
    readings: Vec<Interpretation>,
    verifiers: Vec<Verifier>,
    new_bytes: Option<NewBytes>,
    utf8_search: Option<Utf8Search>,
}

impl Analysis {
    pub(crate) fn new(head: &[u8], among: &[Encoding]) -> Self {
        let (bom, bom_len) = Encoding::for_bom(head).unzip();
        let declared = declarations(head).find(|found| !found.label().is_empty());
        let mut analysis = Self {
            bom,
            bom_len: bom_len.unwrap_or(0),
            hypotheses: priors::hypotheses(
                among,
                declared.as_ref().and_then(Declaration::encoding),
            ),
            declared,
            is_narrowed: !among.is_empty(),
            utf8: Some(Validator::new()),
            sample: Sample::default(),
            settled: None,
        };
        let text = &head[analysis.bom_len..];
        match bom.filter(|&bom| bom != Encoding::UTF_8) {
            Some(bom) => {
                analysis.utf8 = None;
                analysis.settle(text, vec![Interpretation::certain(bom)], &[]);
            }
            None => {
                analysis.validate(text);
                analysis.sample(text, text);
            }
        }
        analysis
    }

    pub(crate) fn push(&mut self, head: &[u8], mut bytes: &[u8]) {
        if let Some(settled) = &mut self.settled {
            settled.push(bytes);
            self.validate(bytes);
        } else {
            // No character is open where the sample skips ASCII, so the validator can skip it too.
            bytes = self.sample.skip_ascii(bytes);
            self.validate(bytes);
            self.sample(&head[self.bom_len..], bytes);
        }
    }

    /// Whether nothing but the UTF-8 validator looks at further input.
    pub(crate) fn only_validates(&self) -> bool {
        (self.settled.as_ref())
            .is_some_and(|settled| settled.verifiers.is_empty() && settled.new_bytes.is_none())
    }

    /// Whether a reading is being verified whose state depends on every ASCII byte.
    pub(crate) fn needs_ascii(&self) -> bool {
        let mut verifiers = self.settled.iter().flat_map(|settled| &settled.verifiers);
        verifiers.any(|verifier| verifier.encoding == Encoding::ISO_2022_JP)
    }

    fn validate(&mut self, bytes: &[u8]) {
        self.utf8.take_if(|validator| validator.push(bytes).is_err());
    }

    fn evidence<'a>(&'a self, text: &'a [u8], is_complete: bool) -> Clues<'a> {
        Clues {
            head: text,
            has_utf8_bom: self.bom == Some(Encoding::UTF_8),
            sample: &self.sample,
            is_complete,
        }
    }

    /// Samples `bytes`, and settles if that fills the sample.
    fn sample(&mut self, text: &[u8], mut bytes: &[u8]) {
        loop {
            bytes = self.sample.fill(bytes);
            if !self.sample.is_full() {
                return;
            }
            let evidence = self.evidence(text, false);
            let readings = evidence.readings(&self.hypotheses);
            if evidence.is_decided_by(&readings) || !self.sample.grow() {
                return self.settle(text, readings, bytes);
            }
        }
    }

    /// UTF-16 and UTF-32 may never fill the sample, and must be verified from their start, so they
    /// are decided on the head.
    pub(crate) fn decide_on_wide(&mut self, head: &[u8]) {
        if self.settled.is_some() {
            return;
        }
        let text = &head[self.bom_len..];
        let mut readings = self.evidence(text, false).readings(&self.hypotheses);
        if readings.first().is_some_and(|best| !best.encoding.is_ascii_compatible()) {
            readings.retain(|reading| !reading.encoding.is_ascii_compatible());
            self.settle(text, readings, &[]);
        } else {
            self.hypotheses.to_mut().retain(|hypothesis| hypothesis.encoding.is_ascii_compatible());
        }
    }

    /// Starts the checks that `readings` need, and brings them up to date.
    fn settle(&mut self, text: &[u8], mut readings: Vec<Interpretation>, unsampled: &[u8]) {
        // With this much behind it, only an error can unseat UTF-8, and that makes it damaged.
        if readings.first().is_some_and(|best| best.encoding == Encoding::UTF_8) {
            readings.retain(|reading| reading.encoding == Encoding::UTF_8);
        }
        let (mut verifiers, mut new_bytes) = (Vec::new(), None);
        for &Interpretation { encoding, .. } in
            readings.iter().filter(|reading| !reading.is_damaged)
        {
            if encoding.is_single_byte() {
                new_bytes.get_or_insert_with(|| NewBytes::after(&self.sample.bytes));
            } else if encoding != Encoding::UTF_8 {
                let mut verifier = Verifier::new(encoding);
                // The sample stands for the input so far, except in UTF-16 and ISO-2022-JP, which are
                // settled within the head.
                let so_far = || &text[..text.len() - unsampled.len()];
                verifier.push(if encoding.is_ascii_compatible() {
                    &self.sample.bytes
                } else {
                    so_far()
                });
                verifiers.push(verifier);
            }
        }
        let utf8_search = self.utf8_search(&readings);
        self.settled
            .insert(Settled { readings, verifiers, new_bytes, utf8_search })
            .push(unsampled);
    }

    /// A search for UTF-8, if the best of `readings` is one that would garble it.
    fn utf8_search(&self, readings: &[Interpretation]) -> Option<Utf8Search> {
        let best = readings.first()?.encoding;
        let is_legacy = best != Encoding::UTF_8 && best.is_ascii_compatible();
        is_legacy.then(|| Utf8Search::new(best, &self.sample.bytes))
    }

    pub(crate) fn conclude(mut self, head: Vec<u8>, ending: Ending) -> Detection {
        let text = &head[self.bom_len..];
        let is_valid_utf8 = match ending {
            Ending::Whole => self.utf8.take().is_some_and(|mut utf8| utf8.finish().is_ok()),
            Ending::Cut => self.utf8.is_some(),
            Ending::ValidUtf8 => true,
        };
        let is_complete = ending != Ending::Cut;
        self.sample.omit_context();
        let mut readings = match self.settled.take() {
            _ if is_valid_utf8 && self.bom.is_some() => {
                vec![Interpretation::certain(Encoding::UTF_8)]
            }
            Some(settled) => self.final_readings(text, settled, is_complete),
            None => self.short_readings(text, is_valid_utf8, is_complete),
        };

        self.rank(&mut readings, is_valid_utf8);
        if self.bom.is_none() && !self.is_narrowed && self.evidence(text, true).has_other_escapes()
        {
            readings.clear();
        }

        let facts = Facts {
            bom: self.bom,
            declared: self.declared,
            is_valid_utf8,
            is_narrowed: self.is_narrowed,
            head,
            sample: self.sample,
        };
        Detection::new(facts, &readings)
    }

    /// Brings in the verdict on UTF-8, and puts the readings in their final order and names.
    fn rank(&self, readings: &mut Vec<Interpretation>, is_valid_utf8: bool) {
        for reading in readings.iter_mut() {
            match reading.encoding {
                Encoding::UTF_8 => reading.damage_unless(is_valid_utf8),
                // WHATWG decodes both alike, but other programs' GBK has no four-byte characters.
                Encoding::GBK
                    if !self.is_narrowed && has_four_byte_character(&self.sample.bytes) =>
                {
                    reading.encoding = Encoding::GB18030;
                }
                _ => {}
            }
        }
        if !priors::has_utf8(&self.hypotheses) && self.bom.is_none() {
            readings.retain(|reading| reading.encoding != Encoding::UTF_8 || reading.is_damaged);
        } else if is_valid_utf8 {
            readings.retain(|reading| !reading.is_damaged);
            if readings.is_empty() {
                readings.push(Interpretation::certain(Encoding::UTF_8));
            }
        }
        readings.sort_by_key(|reading| reading.cost);
    }

    /// The readings of an input that ended before it filled the sample.
    fn short_readings(
        &self,
        text: &[u8],
        is_valid_utf8: bool,
        is_complete: bool,
    ) -> Vec<Interpretation> {
        let mut readings = self.evidence(text, is_complete).readings(&self.hypotheses);
        for reading in readings.iter_mut().filter(|r| !r.encoding.is_ascii_compatible()) {
            let mut verifier = Verifier::new(reading.encoding);
            verifier.push(text);
            reading.damage_unless(verifier.finish(is_complete));
        }
        if !is_valid_utf8 && damage::has_utf8_pair(&self.sample.bytes) {
            let utf8_search = self.utf8_search(&readings);
            damage_if_mixed(&mut readings, utf8_search);
        }
        readings
    }

    /// The readings of a longer input, after the checks on the rest of it.
    fn final_readings(
        &mut self,
        text: &[u8],
        settled: Settled,
        is_complete: bool,
    ) -> Vec<Interpretation> {
        let Settled { mut readings, verifiers, new_bytes, utf8_search } = settled;
        for verifier in verifiers {
            let reading = readings.iter_mut().find(|reading| reading.encoding == verifier.encoding);
            let is_sound = verifier.finish(is_complete);
            reading.into_iter().for_each(|reading| reading.damage_unless(is_sound));
        }
        if let Some(new_bytes) = new_bytes.filter(|new_bytes| !new_bytes.excerpts.is_empty()) {
            // The excerpts can cut longer characters, so they judge only single-byte encodings.
            if readings.first().is_some_and(|best| best.encoding.is_single_byte()) {
                self.sample.bytes.extend(new_bytes.excerpts);
                self.hypotheses.to_mut().retain(|hypothesis| hypothesis.encoding.is_single_byte());
                readings = self.evidence(text, true).readings(&self.hypotheses);
            } else {
                readings.retain(|reading| !reading.encoding.is_single_byte());
            }
        }
        damage_if_mixed(&mut readings, utf8_search);
        readings
    }
}

impl Settled {
    fn push(&mut self, bytes: &[u8]) {
        self.verifiers.iter_mut().for_each(|verifier| verifier.push(bytes));
        self.new_bytes.iter_mut().for_each(|new_bytes| new_bytes.push(bytes));
        self.utf8_search.iter_mut().for_each(|search| search.push(bytes));
    }
}

/// No one encoding decodes a legacy text in which the `search` has found words of UTF-8.
fn damage_if_mixed(readings: &mut [Interpretation], search: Option<Utf8Search>) {
    if search.is_some_and(Utf8Search::finish) {
        readings.iter_mut().for_each(|reading| reading.is_damaged = true);
    }
}

/// Whether GBK has a lead byte with a digit after it.
fn has_four_byte_character(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0x81..=0xFE, b'0'..=b'9', ..] => return true,
            [0x81..=0xFE, _, rest @ ..] | [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}
