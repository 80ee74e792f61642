//! Checks on the input that follows the sample, for the few readings that still have a chance.

use crate::window::{WINDOW, Window};
use crate::{Decoder, Encoding};

/// Checks that an input is well-formed in an encoding other than UTF-8.
pub(crate) struct Verifier {
    pub(crate) encoding: Encoding,
    decoder: Decoder,
    is_sound: bool,
}

impl Verifier {
    pub(crate) fn new(encoding: Encoding) -> Self {
        Self { encoding, decoder: Decoder::new(encoding), is_sound: true }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.is_sound = self.is_sound && self.decoder.accepts(bytes, false);
    }

    /// Whether all of the input was well-formed. Only a complete one must end with a whole character.
    pub(crate) fn finish(mut self, is_complete: bool) -> bool {
        self.is_sound && self.decoder.accepts(&[], is_complete)
    }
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
        // Latin text has few bytes to look up. Either way, no branch depends on one of them.
        let is_known = |block: &&[u8; WINDOW]| {
            let (mut places, mut has_new) = (Window::new(*block).high(), false);
            for _ in 0..6 {
                has_new |= is_new(&block[places.trailing_zeros() as usize % WINDOW]);
                places &= places.wrapping_sub(1);
            }
            !has_new && (places == 0 || !block.iter().fold(false, |any, byte| any | is_new(byte)))
        };
        let skipped = WINDOW * bytes.as_chunks().0.iter().take_while(is_known).count();
        bytes[skipped..].iter().position(is_new).map_or(bytes.len(), |at| skipped + at)
    }
}
