//! What a codec reports, and how it writes.

use std::ops::Range;

use wide::u8x16;

/// Room for the text of `len` bytes. One byte gives at most three, and the rest is for what a codec
/// held back or writes past the end.
pub(super) fn room_for(len: usize) -> usize {
    3 * len + 32
}

/// How far a codec got. Without an error, what it did not read is the start of a character.
pub(super) struct Decoded {
    pub(super) read: usize,
    pub(super) written: usize,
    pub(super) error: Option<Malformed>,
}

impl Decoded {
    pub(super) fn clean(read: usize, written: usize) -> Self {
        Self { read, written, error: None }
    }

    /// A step that ends with the undecodable `bytes`.
    pub(super) fn failing(bytes: Range<usize>, written: usize) -> Self {
        Self { read: bytes.end, written, error: Some(Malformed { len: bytes.len(), read_past: 0 }) }
    }
}

/// An undecodable sequence, measured back from where the codec stopped.
pub(super) struct Malformed {
    pub(super) len: usize,
    pub(super) read_past: usize,
}

impl Malformed {
    pub(super) fn before(&self, stop: u64) -> Range<u64> {
        let end = stop.saturating_sub(self.read_past as u64);
        end.saturating_sub(self.len as u64)..end
    }
}

/// Up to three bytes of UTF-8 and then their number, which are written without a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packed(pub(super) u32);

impl Packed {
    /// No text.
    pub(super) const NONE: Self = Self(0);

    pub(super) fn new(utf8: &[u8]) -> Option<Self> {
        let mut bytes = [0, 0, 0, utf8.len() as u8];
        bytes[..3].get_mut(..utf8.len())?.copy_from_slice(utf8);
        Some(Self(u32::from_le_bytes(bytes)))
    }

    /// Writes four bytes at `at`, and returns where the character ends.
    #[inline]
    pub(super) fn write(self, text: &mut [u8], at: usize) -> usize {
        text[at..at + 4].copy_from_slice(&self.0.to_le_bytes());
        at + (self.0 >> 24) as usize
    }
}

/// Copies the ASCII that `bytes` start with, but for what lies in their last 15, and returns its
/// length. It may write 16 bytes more.
#[inline]
pub(super) fn copy_ascii(bytes: &[u8], text: &mut [u8]) -> usize {
    let mut len = 0;
    for block in bytes.as_chunks::<16>().0 {
        text[len..len + 16].copy_from_slice(block);
        let high_bits = u8x16::from(*block).to_bitmask();
        if high_bits != 0 {
            return len + high_bits.trailing_zeros() as usize;
        }
        len += 16;
    }
    len
}
