//! Decides whether a repair may replace a file, which takes evidence that it is damaged UTF-8.

use std::io;

use utf8scan_detect::{Detection, Encoding, ascii_utf16};

use super::Repair;
use crate::rewrite::Content;
use crate::rewrite::survey::{Count, Survey};
use crate::rewrite::transform::{Mended, decode, mend};
use crate::rewrite::{Stop, guess};

/// So many lost bytes may be text, whatever detection makes of them.
const MANY: u64 = 16;
/// So many well-formed characters are no accident, if they also outnumber the errors two to one.
const TELLING_CHARACTERS: usize = 8;
/// The confidence from which a text is taken to be in the fallback encoding.
const FALLBACK_FITS: f64 = 0.8;
/// So few bytes say nothing against the fallback, however odd they look in it.
const TYPOS: usize = 2;
/// The confidences from which a stray sequence among ASCII is taken for text: if it reads as a
/// letter of a single-byte encoding, and otherwise.
const IS_LETTER: f64 = 0.5;
const IS_TEXT: f64 = 0.9;

impl Repair {
    /// Whether `content` has anything to repair. Refuses text that may not be UTF-8 to begin with.
    pub(super) fn should_replace(&self, content: &mut Content) -> Result<bool, Stop> {
        let trial = mend(content.reread().map_err(Stop::Read)?, &self.mending, &mut io::sink())?;
        let head = content.head();
        if trial.total() > trial.cesu8 {
            self.require_damage(content, trial)?;
        } else if let Some(other) = ascii_utf16(head, head.len() as u64) {
            return Err(foreign(other));
        }
        if trial.replaced + trial.fallback >= MANY {
            refuse_foreign_lines(content)?;
        }
        Ok(trial.total() > 0)
    }

    fn require_damage(&self, content: &mut Content, trial: Mended) -> Result<(), Stop> {
        let survey = Survey::of(content)?;
        let has_utf8 = survey.found_utf8();
        let detection = match has_utf8 {
            true if survey.well_formed >= survey.ill_formed => return Ok(()),
            // The lesser part is UTF-8, and must not vouch for the rest.
            true => guess::detect_bad_lines(content)?,
            false => guess::detect(content, &[])?,
        };
        if let Some(fallback) = self.fallback
            && guess::chance(&detection, fallback) >= FALLBACK_FITS
        {
            let is_wholly_legacy = !has_utf8 && detection.encoding().is_some();
            return if is_wholly_legacy {
                refuse_misreading(content, &detection, fallback)
            } else {
                Ok(())
            };
        }
        match detection.other_encoding().or(detection.damaged()) {
            None | Some(Encoding::UTF_8) => {}
            other if other == self.fallback => return Err(too_close(&detection)),
            Some(other) => return Err(foreign(other)),
        }
        let count = count(content)?;
        if trial.replaced >= MANY && count.errors > count.characters {
            refuse_sound_multi_byte(content)?;
        }
        match has_utf8 || self.shows_damage(&detection, &count) {
            true => Ok(()),
            false => Err(too_close(&detection)),
        }
    }

    /// For a text that is not clearly in another encoding, but has no long stretch of UTF-8 either.
    fn shows_damage(&self, detection: &Detection, count: &Count) -> bool {
        let is_mostly_sound = count.characters >= TELLING_CHARACTERS.max(2 * count.errors);
        let is_stray = count.characters == 0
            && self.fallback.is_none()
            && count.only_error.as_ref().is_some_and(|stray| !is_text(stray, detection));
        let is_best_reading = detection.damaged() == Some(Encoding::UTF_8);
        // Among UTF-8, legacy letters are what a fallback is for.
        let saves_letters = self.fallback.is_some() && count.characters > 0;
        let keeps_text =
            count.well_formed_len > 1 && (saves_letters || !detection.may_have_legacy_letters());
        is_mostly_sound || keeps_text && (is_best_reading || is_stray)
    }
}

fn is_text(stray: &[u8], detection: &Detection) -> bool {
    let characters = detection.encoding().and_then(Encoding::single_byte_characters);
    let is_letter = characters.is_some_and(|all| all[usize::from(stray[0])].is_alphabetic());
    // Which encoding it is text in does not matter.
    let in_any: f64 = detection.candidates().map(|reading| reading.confidence()).sum();
    in_any >= if is_letter { IS_LETTER } else { IS_TEXT }
}

fn foreign(encoding: Encoding) -> Stop {
    Stop::Refused(format!(
        "this looks like {encoding}, not damaged UTF-8, and a repair would erase its text; \
         use `utf8scan convert`"
    ))
}

fn too_close(detection: &Detection) -> Stop {
    let reason = "too little text to tell damaged UTF-8 from another encoding; \
                  use `utf8scan convert --from`, or repair a copy with -o";
    Stop::Refused(guess::with_readings(reason, detection))
}

/// Refuses a text that seems to be wholly in `fallback`, if a repair would not give that text.
fn refuse_misreading(
    content: &mut Content,
    detection: &Detection,
    fallback: Encoding,
) -> Result<(), Stop> {
    let count = count(content)?;
    let doubt = match detection.misfit() {
        Some(misfit) if count.errors > TYPOS => format!("as {fallback}, {misfit}"),
        // As "Ó…" does in Windows-1252.
        _ if count.characters > 0 => {
            format!("this looks like {fallback}, but parts pass for UTF-8")
        }
        _ => return Ok(()),
    };
    Err(Stop::Refused(format!(
        "{doubt}, so a repair may garble it; use `utf8scan convert --from`, or repair a copy with -o"
    )))
}

fn count(content: &mut Content) -> Result<Count, Stop> {
    Count::of(content.reread().map_err(Stop::Read)?)
}

/// Refuses UTF-8 that is mixed with whole lines of a multi-byte encoding, which no fallback saves.
fn refuse_foreign_lines(content: &mut Content) -> Result<(), Stop> {
    let lines = guess::detect_bad_lines(content)?;
    match lines.encoding().filter(|other| lines.is_sure() && !other.is_single_byte()) {
        None => Ok(()),
        Some(other) => Err(Stop::Refused(format!(
            "its bad lines are {other} text, which a repair would erase; \
             `utf8scan split` them off, and convert them"
        ))),
    }
}

/// Refuses `content` if a multi-byte encoding decodes all of it. That is no accident, even if the
/// text is of rare characters that detection does not take for language.
fn refuse_sound_multi_byte(content: &mut Content) -> Result<(), Stop> {
    for encoding in [Encoding::GBK, Encoding::BIG5, Encoding::SHIFT_JIS, Encoding::EUC_JP] {
        if decode(content, 0, encoding, &mut io::sink())?.is_ok() {
            return Err(foreign(encoding));
        }
    }
    Ok(())
}
