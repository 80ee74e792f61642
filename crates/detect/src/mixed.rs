//! Searches a stream in a legacy encoding for words of UTF-8, which converting it would garble.

use crate::Encoding;
use crate::agreement::Agreement;

/// The input is searched in blocks of at most this length, cut where its content alone decides.
const BLOCK_LEN: usize = 16 << 10;

pub(crate) struct Utf8Search {
    legacy: Agreement,
    /// Input that does not fill a block yet.
    pending: Vec<u8>,
    has_found: bool,
}

impl Utf8Search {
    /// Starts on `sample`, which stands for the input so far.
    pub(crate) fn new(legacy: Encoding, sample: &[u8]) -> Self {
        Self {
            legacy: Agreement::new(legacy, &[legacy]),
            pending: sample.to_vec(),
            has_found: false,
        }
    }

    pub(crate) fn push(&mut self, mut bytes: &[u8]) {
        while !self.has_found && !bytes.is_empty() {
            let (start, rest) = bytes.split_at(bytes.len().min(BLOCK_LEN - self.pending.len()));
            self.pending.extend_from_slice(start);
            bytes = rest;
            if self.pending.len() == BLOCK_LEN {
                // No encoding has a byte below the digits within a character.
                let gap = memchr::memrchr(b'\n', &self.pending)
                    .or_else(|| self.pending.iter().rposition(|&byte| byte < b'0'));
                let len = gap.map_or(BLOCK_LEN, |gap| gap + 1);
                self.has_found = self.legacy.find_utf8(&self.pending[..len]).is_some();
                self.pending.drain(..len);
            }
        }
    }

    /// Ends the input, and says whether it has UTF-8 in it.
    pub(crate) fn finish(self) -> bool {
        self.has_found || self.legacy.find_utf8(&self.pending).is_some()
    }
}
