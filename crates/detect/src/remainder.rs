//! Checks on the input that follows the sample, for the few readings that still have a chance.

use std::ops::Range;

use encoding_rs::{Decoder, DecoderResult};

use crate::double_byte::DoubleByte;
use crate::{Encoding, whole_characters};

/// In less than this, too many characters are new for a [`DoubleByte`] to pay.
const WORTH_A_TABLE: u64 = 128 << 10;
/// How much is vouched for at a time. One longer character sends all of it to the decoder.
const STRETCH: usize = 8 << 10;

/// Checks that an input is well-formed in an encoding other than UTF-8.
pub(crate) struct Verifier {
    pub(crate) encoding: Encoding,
    /// UTF-32 has no decoder, and collects each code unit in `unit` instead.
    decoder: Option<Decoder>,
    unit: Vec<u8>,
    /// How many bytes have been pushed.
    len: u64,
    table: Option<DoubleByte>,
    is_sound: bool,
}

impl Verifier {
    pub(crate) fn new(encoding: Encoding) -> Self {
        let decoder = encoding.whatwg().map(|whatwg| whatwg.new_decoder_without_bom_handling());
        Self { encoding, decoder, unit: Vec::new(), len: 0, table: None, is_sound: true }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        for stretch in bytes.chunks(STRETCH) {
            self.is_sound = self.is_sound && {
                let Range { start, end } = self.vouched_part(stretch).unwrap_or_default();
                self.accepts(&stretch[..start], false) && self.accepts(&stretch[end..], false)
            };
            self.len += stretch.len() as u64;
        }
    }

    /// Whether all of the input was well-formed. Only a complete one must end with a whole character.
    pub(crate) fn finish(mut self, is_complete: bool) -> bool {
        self.is_sound && (!is_complete || self.accepts(&[], true) && self.unit.is_empty())
    }

    /// A part of the next `bytes` that the decoder need not see.
    fn vouched_part(&mut self, bytes: &[u8]) -> Option<Range<usize>> {
        let whatwg = self.encoding.whatwg()?;
        let part = || whole_characters(whatwg, self.len, bytes);
        if self.encoding.is_utf16() {
            Some(part()).filter(|part| !has_surrogate(self.encoding, &bytes[part.clone()]))
        } else if self.len >= WORTH_A_TABLE && whatwg.is_ascii_compatible() {
            let table = self.table.get_or_insert_with(|| DoubleByte::new(whatwg));
            Some(part()).filter(|part| table.vouches_for(&bytes[part.clone()]))
        } else {
            None
        }
    }

    fn accepts(&mut self, mut bytes: &[u8], is_last: bool) -> bool {
        let Some(decoder) = &mut self.decoder else { return self.accepts_utf32(bytes) };
        let mut discarded = [0; 2048];
        loop {
            match decoder.decode_to_utf16_without_replacement(bytes, &mut discarded, is_last) {
                (DecoderResult::OutputFull, read, _) => bytes = &bytes[read..],
                (result, ..) => return result == DecoderResult::InputEmpty,
            }
        }
    }

    fn accepts_utf32(&mut self, bytes: &[u8]) -> bool {
        self.unit.extend(bytes);
        let (units, cut) = self.unit.as_chunks();
        let is_sound = units.iter().all(|&unit| self.encoding.utf32_character(unit).is_some());
        self.unit.drain(..self.unit.len() - cut.len());
        is_sound
    }
}

/// Any other unit of UTF-16 is a character by itself. Without a branch, the loop is vectorised.
fn has_surrogate(utf16: Encoding, bytes: &[u8]) -> bool {
    let is_big = utf16 == Encoding::UTF_16BE;
    let read = |&unit| if is_big { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
    let units = bytes.as_chunks().0.iter().map(read);
    units.fold(false, |any, unit| any | matches!(unit, 0xD800..=0xDFFF))
}

/// Bytes of context before a new byte, and after it: enough to show a line of UTF-8 for what it is.
const BEFORE: usize = 4;
const AFTER: usize = 12;

/// Collects the first use of each byte value that the sample lacks, with its neighbours.
///
/// Single-byte encodings that agree on the sample can differ only on these, and only these can be
/// ill-formed in one.
pub(crate) struct NewBytes {
    is_new: [bool; 256],
    pub(crate) excerpts: Vec<u8>,
    /// The last bytes that are not in `excerpts`.
    recent: Vec<u8>,
    /// How many more bytes the open excerpt takes.
    owed: usize,
}

impl NewBytes {
    pub(crate) fn after(sample: &[u8]) -> Self {
        let mut is_new = std::array::from_fn(|byte| byte >= 0x80);
        sample.iter().for_each(|&byte| is_new[usize::from(byte)] = false);
        Self { is_new, excerpts: Vec::new(), recent: Vec::new(), owed: 0 }
    }

    pub(crate) fn push(&mut self, mut bytes: &[u8]) {
        loop {
            if self.owed == 0 {
                let (known, rest) = bytes.split_at(self.known_len(bytes));
                self.recent.extend(&known[known.len().saturating_sub(BEFORE)..]);
                self.recent.drain(..self.recent.len().saturating_sub(BEFORE));
                bytes = rest;
            }
            let Some((&byte, rest)) = bytes.split_first() else { return };
            if self.owed == 0 {
                self.excerpts.push(b' ');
                self.excerpts.append(&mut self.recent);
            }
            let is_new = std::mem::take(&mut self.is_new[usize::from(byte)]);
            self.owed = if is_new { AFTER } else { self.owed - 1 };
            self.excerpts.push(byte);
            bytes = rest;
        }
    }

    /// How many bytes come before the first new one.
    fn known_len(&self, bytes: &[u8]) -> usize {
        let is_new = |byte: &u8| self.is_new[usize::from(*byte)];
        // Without a branch for each byte, a block takes a fraction of the time.
        let is_known = |block: &&[u8; 64]| {
            block.is_ascii() || !block.iter().fold(false, |any, byte| any | is_new(byte))
        };
        let skipped = 64 * bytes.as_chunks().0.iter().take_while(is_known).count();
        bytes[skipped..].iter().position(is_new).map_or(bytes.len(), |at| skipped + at)
    }
}
