//! Decides in which encoding to read an input, or why not to.

use std::io::{self, Read};

use utf8scan_detect::{ASCII_UTF16_WINDOW, Detection, Encoding};

use super::{Convert, decode};
use crate::rewrite::Content;
use crate::rewrite::survey::{Count, Survey};
use crate::rewrite::{Mode, Stop, guess};

/// With less confidence than this, a file that is left as UTF-8 is named all the same.
const BEYOND_DOUBT: f64 = 0.999;
/// A file found in a folder is converted from the named encoding unless that has less than this.
const FAIR_CHANCE: f64 = 0.01;

impl Convert {
    /// The encoding in which to read `content`.
    pub(super) fn choose(
        &self,
        content: &mut Content,
        bom: Option<(Encoding, usize)>,
        mode: Mode,
    ) -> Result<Encoding, Stop> {
        if let Some((marked, _)) = bom.filter(|&(marked, _)| marked != Encoding::UTF_8) {
            return self.believe_bom(marked);
        }
        if self.from.is_some_and(Encoding::is_utf16) {
            refuse_utf32(&content.head()[bom.map_or(0, |(_, len)| len)..])?;
        }
        let survey = Survey::of(content)?;
        let start = survey.telling_start.unwrap_or(u64::MAX);
        let detection = self.detect(content, start)?;
        if detection.is_valid_utf8() {
            return self.choose_for_well_formed(&detection, mode);
        }
        if self.from == Some(Encoding::UTF_8)
            || survey.found_utf8()
            || self.is_damaged_utf8(content, start, &detection)?
        {
            return Err(Stop::Refused(
                "this is UTF-8 with other bytes among it; use `utf8scan repair`".into(),
            ));
        }
        match self.from {
            Some(from) if mode == Mode::ReplaceFound => {
                refuse_stranger(content, start, from).map(|()| from)
            }
            Some(from) => Ok(from),
            None => choose_by_guess(content, &detection, mode),
        }
    }

    /// Reads past the first `start` bytes only if decoding would not show what is wrong there.
    fn detect(&self, content: &mut Content, start: u64) -> Result<Detection, Stop> {
        let mut among: Vec<_> = self.from.into_iter().chain(self.among.iter().copied()).collect();
        if !among.is_empty() {
            // Without it, a second run could convert the result of the first.
            among.push(Encoding::UTF_8);
        }
        let early = guess::detect_start(content, start, &among)?;
        // Single-byte encodings decode almost anything, and may differ in one late letter.
        let is_settled =
            !early.encoding().is_some_and(Encoding::is_single_byte) && early.is_safe_to_rewrite();
        if is_settled || self.from.is_some() || start == u64::MAX {
            return Ok(early);
        }
        guess::detect(content, &among)
    }

    /// Whether the first `len` bytes hold UTF-8 that converting would spoil. Damaged UTF-8 can win
    /// just because nothing else fits, in a narrow field or on rare words, so it needs more proof.
    fn is_damaged_utf8(
        &self,
        content: &mut Content,
        len: u64,
        detection: &Detection,
    ) -> Result<bool, Stop> {
        let says_so = |detection: &Detection| detection.damaged() == Some(Encoding::UTF_8);
        if !says_so(detection) || !says_so(&guess::detect_start(content, len, &[])?) {
            return Ok(false);
        }
        let count = Count::of(content.reread().map_err(Stop::Read)?.take(len))?;
        // Multi-byte text is full of sequences that are well-formed by accident.
        let is_single_byte = self.from.is_some_and(Encoding::is_single_byte);
        Ok(count.characters > 0 && (is_single_byte || count.characters >= count.errors))
    }

    fn believe_bom(&self, marked: Encoding) -> Result<Encoding, Stop> {
        match self.from {
            // The label `utf-16` leaves the byte order to the BOM.
            Some(from) if marked.is_utf16() && !from.is_utf16() => Err(Stop::Refused(format!(
                "its BOM says {marked}, not {from}; convert it without --from"
            ))),
            _ => Ok(marked),
        }
    }

    fn choose_for_well_formed(&self, detection: &Detection, mode: Mode) -> Result<Encoding, Stop> {
        match detection.encoding().filter(|_| !detection.is_ambiguous()) {
            Some(Encoding::UTF_8)
                if mode != Mode::Copy && detection.confidence() < BEYOND_DOUBT =>
            {
                Err(Stop::Doubtful(guess::with_readings(
                    "left as UTF-8, its likeliest reading",
                    detection,
                )))
            }
            Some(Encoding::UTF_8) => Ok(Encoding::UTF_8),
            Some(other) if self.from.is_some() || mode == Mode::Copy => Ok(other),
            Some(other) => Err(refusal(
                &format!(
                    "a guess never replaces well-formed UTF-8; confirm it with --from {other}"
                ),
                detection,
            )),
            None => Err(refusal("well-formed UTF-8, but too close to call", detection)),
        }
    }
}

/// UTF-32 decodes as UTF-16 too, into text so full of NULs that a second run would convert it again.
fn refuse_utf32(head: &[u8]) -> Result<(), Stop> {
    let units = head[..head.len().min(ASCII_UTF16_WINDOW)].as_chunks::<2>().0;
    let nuls = units.iter().filter(|unit| **unit == [0; 2]).count();
    if 3 * nuls > units.len() {
        let reason = "as UTF-16, over a third of it is NUL; UTF-32 cannot be converted";
        return Err(Stop::Refused(reason.into()));
    }
    Ok(())
}

fn choose_by_guess(
    content: &mut Content,
    detection: &Detection,
    mode: Mode,
) -> Result<Encoding, Stop> {
    let Some(best) = detection.encoding() else {
        // Decoding says where the damage is.
        if let Some(damaged) = detection.damaged().filter(|&e| e != Encoding::UTF_8) {
            decode(content, damaged, &mut io::sink())?;
        }
        let reason = "no encoding fits well; choose with --from, or use `utf8scan repair`";
        return Err(refusal(reason, detection));
    };
    let reason = if let Some(misfit) = detection.misfit() {
        format!(
            "this may be an encoding that is not detected: as {best}, {misfit}; \
             confirm with --from, or use iconv"
        )
    } else if detection.is_ambiguous() {
        "too close to call; choose with --from".into()
    } else if mode == Mode::Copy || detection.is_safe_to_rewrite() {
        return Ok(best);
    } else {
        "not sure enough to replace it; confirm with --from".into()
    };
    Err(refusal(&reason, detection))
}

/// A folder said to be in one encoding may hold a file that plainly is in another.
fn refuse_stranger(content: &mut Content, start: u64, from: Encoding) -> Result<(), Stop> {
    let detection = guess::detect_start(content, start, &[])?;
    if detection.is_sure() && guess::chance(&detection, from) < FAIR_CHANCE {
        let reason =
            format!("this does not look like {from}; if it is, name it on the command line");
        return Err(refusal(&reason, &detection));
    }
    Ok(())
}

fn refusal(reason: &str, detection: &Detection) -> Stop {
    Stop::Refused(guess::with_readings(reason, detection))
}
