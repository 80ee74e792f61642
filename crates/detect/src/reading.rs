//! Reads bytes in one encoding, and costs the text that results.

use encoding_rs::CoderResult;

use crate::Encoding;
use crate::field::{Entrant, Family};
use crate::model::{BIT, Scorer, ascii_cost};
use crate::sample::mix;

/// A reading that costs this much more than the best has no chance, and is dropped.
pub(crate) const HOPELESS: i32 = 22 * BIT;
/// The cost to beat before there is any reading.
pub(crate) const NO_RIVAL: i32 = 1 << 28;
/// What it costs an encoding other than UTF-8 to have ill-formed bytes at all.
const DAMAGE: i32 = 10 * BIT;
/// What each ill-formed sequence or stray control adds there.
const FLAW: i32 = 12 * BIT;
/// The cost of a character from its third time in a row: a ruled line can be of any length.
pub(crate) const RULING: i32 = BIT;
/// The least that it costs in UTF-16.
const UTF16_RULING: i32 = 9 * BIT;
/// A sample from this length on can start much worse than it goes on, and gets more room.
const LONG: usize = 48;
/// How far a reading may be behind its rival's pace, priors included.
const BAD_START: i32 = 24 * BIT;

/// One explanation of the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) encoding: Encoding,
    pub(crate) cost: i32,
    /// Whether some bytes are ill-formed in this encoding.
    pub(crate) is_damaged: bool,
    /// A hash of the decoded text. Encodings that agree on it are one answer.
    pub(crate) text: u64,
}

impl Reading {
    /// A reading that needs no scoring.
    pub(crate) fn certain(encoding: Encoding) -> Self {
        Self { encoding, cost: 0, is_damaged: false, text: 0 }
    }

    /// Costs `bytes` as UTF-8, unless it falls far behind the cost `rival`. Each ill-formed
    /// sequence is read in `fallback`, or else as U+FFFD.
    pub(crate) fn of_utf8(
        entrant: &Entrant,
        bytes: &[u8],
        fallback: Option<&[char; 256]>,
        rival: i32,
    ) -> Option<Self> {
        let (mut tally, mut read) = (Tally::new(entrant, rival, bytes.len()), 0);
        for chunk in utf8scan::utf8_chunks(bytes) {
            for character in chunk.valid().chars() {
                read += character.len_utf8();
                tally.push(character, read)?;
            }
            read += chunk.invalid().len();
            for &byte in chunk.invalid().iter().take(if fallback.is_some() { 3 } else { 1 }) {
                tally.is_damaged = true;
                let character = fallback.map(|characters| characters[usize::from(byte)]);
                tally.push(character.unwrap_or(char::REPLACEMENT_CHARACTER), read)?;
            }
        }
        Some(tally.finish(entrant.encoding))
    }

    /// The same for bytes in an encoding other than UTF-8. If they are not `is_complete`, their
    /// last character may be cut. It may be `grace` further behind on the way.
    pub(crate) fn of_bytes(
        entrant: &Entrant,
        bytes: &[u8],
        is_complete: bool,
        rival: i32,
        grace: i32,
    ) -> Option<Self> {
        let mut tally = Tally::new(entrant, rival, bytes.len());
        tally.allowance += grace;
        if let Some(characters) = entrant.encoding.single_byte_characters() {
            for (&byte, read) in bytes.iter().zip(1..) {
                let character = characters[usize::from(byte)];
                tally.note_errors(character == char::REPLACEMENT_CHARACTER);
                tally.push_decoded(character, read)?;
            }
            return Some(tally.finish(entrant.encoding));
        }
        let mut decoder = entrant.encoding.whatwg()?.new_decoder_without_bom_handling();
        let (mut units, mut done) = ([0; 16], 0);
        loop {
            // Most readings are given up within their first few characters.
            let room = if done == 0 { 6 } else { units.len() };
            let (result, read, written, has_errors) =
                decoder.decode_to_utf16(&bytes[done..], &mut units[..room], is_complete);
            tally.note_errors(has_errors);
            let characters = char::decode_utf16(units[..written].iter().copied()).flatten();
            for (character, count) in characters.zip(1..) {
                // The decoder does not say where a character ends, and few take over two bytes.
                tally.push_decoded(character, done + read.min(2 * count))?;
            }
            done += read;
            if result == CoderResult::InputEmpty {
                return Some(tally.finish(entrant.encoding));
            }
        }
    }

    /// Takes in whether the part of the input that was not scored is well-formed.
    pub(crate) fn damage_unless(&mut self, is_sound: bool) {
        if !is_sound && !self.is_damaged {
            self.is_damaged = true;
            self.cost += DAMAGE + FLAW;
        }
    }
}

/// A control character that text does not normally hold.
fn is_stray_control(character: char) -> bool {
    character.is_ascii() && !is_ascii_text(&(character as u8))
}

/// Has no branches, so that a loop over it is vectorised.
pub(crate) fn is_ascii_text(&byte: &u8) -> bool {
    matches!(byte, b' '..=b'~') | matches!(byte, b'\t' | b'\n') | (byte == b'\r') | (byte == 0x1B)
}

/// The cost of a reading in progress.
struct Tally {
    scorer: Scorer,
    /// What the scorer does not count: the prior, flaws and ruled lines.
    extra: i32,
    rival: i32,
    /// What each byte may cost, going by the rival's mean, and what may be spent before the first.
    pace: usize,
    allowance: i32,
    is_damaged: bool,
    text: u64,
    is_utf16: bool,
    family: Family,
    /// The last two characters.
    recent: [char; 2],
}

impl Tally {
    #[inline(always)]
    fn new(entrant: &Entrant, rival: i32, len: usize) -> Self {
        let pace = (rival.max(0) as usize).div_ceil(len.max(1));
        let (allowance, pace) =
            if len < LONG { (BAD_START, pace) } else { (BAD_START + rival / 16, pace + pace / 3) };
        let is_utf16 = entrant.encoding.is_utf16();
        let scorer = Scorer::new(entrant.languages, entrant.family.ornament());
        Self {
            scorer,
            extra: entrant.prior,
            rival,
            pace,
            allowance,
            is_damaged: false,
            text: 0,
            is_utf16,
            family: entrant.family,
            recent: ['\0'; 2],
        }
    }

    #[inline(always)]
    fn note_errors(&mut self, has_errors: bool) {
        if has_errors && !self.is_damaged {
            self.is_damaged = true;
            self.extra += DAMAGE;
        }
    }

    #[inline(always)]
    fn push_decoded(&mut self, character: char, read: usize) -> Option<()> {
        if character == char::REPLACEMENT_CHARACTER || is_stray_control(character) {
            self.extra += FLAW;
        }
        self.push(character, read)
    }

    /// Adds the character that ends after `read` bytes, and gives up if the reading is far behind
    /// where the rival would be by now.
    #[inline(always)]
    fn push(&mut self, character: char, read: usize) -> Option<()> {
        self.text = mix(self.text, character.into());
        let is_ruling = self.recent == [character; 2] && !character.is_ascii();
        self.recent = [self.recent[1], character];
        if is_ruling {
            // In UTF-16 it may be a line of ASCII misread, so it must cost no less than that would.
            let bytes = (character as u16).to_le_bytes().into_iter().filter(is_ascii_text);
            self.extra += if self.is_utf16 {
                bytes.map(ascii_cost).sum::<i32>().max(UTF16_RULING)
            } else if self.family == Family::EastAsian {
                // It may be a line of single bytes misread, which must not come cheaper in pairs.
                2 * RULING
            } else {
                RULING
            };
            return Some(());
        }
        let Some(cost) = self.scorer.push(character) else { return Some(()) };
        let paced = (self.pace * read).min(NO_RIVAL as usize) as i32 + self.allowance;
        (cost + self.extra <= paced.min(self.rival + HOPELESS)).then_some(())
    }

    #[inline(always)]
    fn finish(self, encoding: Encoding) -> Reading {
        let Self { scorer, extra, is_damaged, text, .. } = self;
        Reading { encoding, cost: scorer.finish() + extra, is_damaged, text }
    }
}
