//! Reads bytes in one encoding, and costs the text that results.

use encoding_rs::{Decoder, DecoderResult};

use crate::Encoding;
use crate::model::{BIT, EAST_ASIAN, LANGUAGES, Scorer, ascii_cost};
use crate::priors::Hypothesis;
use crate::sample::mix;

/// A reading that costs this much more than the best has no chance, and is dropped.
pub(crate) const HOPELESS: i32 = 22 * BIT;
/// A limit that no reading reaches.
pub(crate) const NO_LIMIT: i32 = 1 << 28;
/// What it costs an encoding other than UTF-8 to have ill-formed bytes at all.
const DAMAGE: i32 = 10 * BIT;
/// What each ill-formed sequence or stray control adds there.
const FLAW: i32 = 12 * BIT;
/// The cost of a byte from its character's third time in a row: a ruled line can be of any length.
pub(crate) const RULING: i32 = BIT;

/// One explanation of the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interpretation {
    pub(crate) encoding: Encoding,
    pub(crate) cost: i32,
    /// Whether some bytes are ill-formed in this encoding.
    pub(crate) is_damaged: bool,
    /// A hash of the decoded text. Encodings that agree on it are one answer.
    pub(crate) text: u64,
}

impl Interpretation {
    /// A reading that needs no scoring.
    pub(crate) fn certain(encoding: Encoding) -> Self {
        Self { encoding, cost: 0, is_damaged: false, text: 0 }
    }

    /// Costs `bytes` as UTF-8, unless that passes `limit`. Each ill-formed sequence is read in
    /// `fallback`, or else as U+FFFD.
    pub(crate) fn of_utf8(
        hypothesis: &Hypothesis,
        bytes: &[u8],
        fallback: Option<&[char; 256]>,
        limit: i32,
    ) -> Option<Self> {
        let mut tally: Tally = Tally::new(hypothesis, limit);
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().try_for_each(|character| tally.push(character))?;
            for &byte in chunk.invalid().iter().take(if fallback.is_some() { 3 } else { 1 }) {
                tally.is_damaged = true;
                let character = fallback.map(|characters| characters[usize::from(byte)]);
                tally.push(character.unwrap_or(char::REPLACEMENT_CHARACTER))?;
            }
        }
        Some(tally.finish())
    }

    /// The same for bytes in an encoding other than UTF-8. If they are not `is_complete`, their
    /// last character may be cut.
    pub(crate) fn of_bytes(
        hypothesis: &Hypothesis,
        bytes: &[u8],
        is_complete: bool,
        limit: i32,
    ) -> Option<Self> {
        let encoding = hypothesis.encoding;
        if let Some(characters) = encoding.single_byte_characters() {
            return Self::of_code_page(hypothesis, characters, bytes, limit);
        }
        if encoding.is_utf16() {
            return Tally::<LANGUAGES>::new(hypothesis, limit).read_utf16(bytes, is_complete);
        }
        if let Some(whatwg) = encoding.whatwg().filter(|_| encoding.is_ascii_compatible()) {
            let decoder = whatwg.new_decoder_without_bom_handling();
            return Tally::<EAST_ASIAN>::new(hypothesis, limit).read_multi_byte(
                decoder,
                bytes,
                is_complete,
            );
        }
        let mut tally: Tally = Tally::new(hypothesis, limit);
        let text = encoding.decode_lossy(bytes);
        let uncut = text.strip_suffix(char::REPLACEMENT_CHARACTER).filter(|_| !is_complete);
        uncut
            .unwrap_or(&text)
            .chars()
            .try_for_each(|character| tally.push_decoded(character, 0))?;
        Some(tally.finish())
    }

    /// The same for bytes that each stand for one of `characters`.
    pub(crate) fn of_code_page(
        hypothesis: &Hypothesis,
        characters: &[char; 256],
        bytes: &[u8],
        limit: i32,
    ) -> Option<Self> {
        let mut tally: Tally = Tally::new(hypothesis, limit);
        tally.keep_pace(bytes);
        for &byte in bytes {
            tally.push_decoded(characters[usize::from(byte)], 1)?;
        }
        Some(tally.finish())
    }

    /// Takes in whether the part of the input that was not scored is well-formed.
    pub(crate) fn damage_unless(&mut self, is_sound: bool) {
        if !is_sound && !self.is_damaged {
            self.is_damaged = true;
            self.cost += DAMAGE + FLAW;
        }
    }
}

/// Has no branches, so that a loop over it is vectorised.
pub(crate) fn is_ascii_text(&byte: &u8) -> bool {
    matches!(byte, b' '..=b'~') | matches!(byte, b'\t' | b'\n') | (byte == b'\r') | (byte == 0x1B)
}

/// The cost of a reading in progress.
struct Tally<const N: usize = LANGUAGES> {
    encoding: Encoding,
    scorer: Scorer<N>,
    /// What the scorer does not count: the prior, flaws and ruled lines.
    extra: i32,
    limit: i32,
    /// What each byte adds to the limit.
    pace: i32,
    is_damaged: bool,
    text: u64,
    /// The last two characters.
    recent: [char; 2],
}

impl<const N: usize> Tally<N> {
    #[inline(always)]
    fn new(hypothesis: &Hypothesis, limit: i32) -> Self {
        let Hypothesis { encoding, prior, languages, any_sign } = *hypothesis;
        let scorer = Scorer::new(languages, any_sign);
        Self {
            encoding,
            scorer,
            extra: prior,
            limit,
            pace: 0,
            is_damaged: false,
            text: 0,
            recent: ['\0'; 2],
        }
    }

    /// Most readings are given up early, so little is decoded at a time, and on the stack.
    #[inline(always)]
    fn read_multi_byte(
        mut self,
        mut decoder: Decoder,
        mut bytes: &[u8],
        is_complete: bool,
    ) -> Option<Interpretation> {
        self.keep_pace(bytes);
        let mut units = [0; 12];
        loop {
            let (result, read, len) =
                decoder.decode_to_utf16_without_replacement(bytes, &mut units, is_complete);
            for character in char::decode_utf16(units[..len].iter().copied()).flatten() {
                self.push_decoded(character, if character.is_ascii() { 1 } else { 2 })?;
            }
            match result {
                DecoderResult::InputEmpty => return Some(self.finish()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(len, _) => {
                    self.push_decoded(char::REPLACEMENT_CHARACTER, len.into())?
                }
            }
            bytes = &bytes[read..];
        }
    }

    #[inline(always)]
    fn read_utf16(mut self, bytes: &[u8], is_complete: bool) -> Option<Interpretation> {
        self.keep_pace(bytes);
        let (units, odd) = bytes.as_chunks();
        let is_big = self.encoding == Encoding::UTF_16BE;
        let unit = |&unit| if is_big { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
        let mut characters = char::decode_utf16(units.iter().map(unit)).peekable();
        while let Some(character) = characters.next() {
            if character.is_ok() || is_complete || characters.peek().is_some() {
                self.push_decoded(character.unwrap_or(char::REPLACEMENT_CHARACTER), 2)?;
            }
        }
        if is_complete && !odd.is_empty() {
            self.push_decoded(char::REPLACEMENT_CHARACTER, 1)?;
        }
        Some(self.finish())
    }

    /// Holds back a part of the limit, which is given out as `bytes` are read. Wrong readings are
    /// then given up early, and no right one has an end that costs so much less than the best's.
    #[inline(always)]
    fn keep_pace(&mut self, bytes: &[u8]) {
        if (HOPELESS..NO_LIMIT / 2).contains(&self.limit) && !bytes.is_empty() {
            self.pace = (self.limit - HOPELESS) * 2 / (3 * bytes.len() as i32);
            self.limit -= self.pace * bytes.len() as i32;
        }
    }

    /// Adds a character that took `len` bytes.
    #[inline(always)]
    fn push_decoded(&mut self, character: char, len: i32) -> Option<()> {
        self.limit += self.pace * len;
        // Bad bytes must not come cheaper in fours.
        let flaw = || if self.encoding.is_utf32() { 4 * FLAW } else { FLAW };
        if character == char::REPLACEMENT_CHARACTER {
            self.extra += flaw() + if self.is_damaged { 0 } else { DAMAGE };
            self.is_damaged = true;
        } else if character.is_ascii() && !is_ascii_text(&(character as u8)) {
            self.extra += flaw();
        }
        self.push(character)
    }

    /// Adds a character, and gives up if the cost is past the limit.
    #[inline(always)]
    fn push(&mut self, character: char) -> Option<()> {
        self.text = mix(self.text, character.into());
        let is_ruling = self.recent == [character; 2] && !character.is_ascii();
        self.recent = [self.recent[1], character];
        if is_ruling {
            self.extra += ruling_cost(self.encoding, character);
            return Some(());
        }
        let Some(cost) = self.scorer.push(character) else { return Some(()) };
        (cost + self.extra <= self.limit).then_some(())
    }

    #[inline(always)]
    fn finish(self) -> Interpretation {
        let Self { encoding, scorer, extra, is_damaged, text, .. } = self;
        Interpretation { encoding, cost: scorer.finish() + extra, is_damaged, text }
    }
}

/// A line of single bytes, ASCII's too, must not come cheaper if it is misread in pairs.
#[cold]
fn ruling_cost(encoding: Encoding, character: char) -> i32 {
    if encoding.is_utf16() || encoding.is_utf32() {
        let ascii = u32::from(character).to_le_bytes().into_iter().filter(is_ascii_text);
        ascii.map(ascii_cost).sum::<i32>().max(9 * RULING)
    } else if encoding.is_single_byte() || encoding == Encoding::UTF_8 {
        RULING
    } else {
        2 * RULING
    }
}
