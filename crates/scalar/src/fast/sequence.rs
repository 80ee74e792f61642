//! The few bytes of one character, kept in a word.

use core::{fmt, ops::Deref};

/// A copy of the few bytes of one character, or of one error.
///
/// ```
/// use utf8scan_scalar::Sequence;
/// assert_eq!(*Sequence::new(b"a\xE6\xB0 and so on", 1, 2), [0xE6, 0xB0]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Sequence {
    /// The bytes, zeros, and last their count. It moves as one word: a copy of varying length
    /// would be a call, and a load of two stores has to wait for both.
    word: [u8; 8],
}

impl Sequence {
    const CAPACITY: usize = 7;

    /// Up to `len` of `bytes` from `at` on, and at most seven. Panics if `at` is past the end.
    ///
    /// ```
    /// # use utf8scan_scalar::Sequence;
    /// assert_eq!(Sequence::new(b"more than fit", 0, 13).len(), 7);
    /// ```
    #[inline]
    pub fn new(bytes: &[u8], at: usize, len: usize) -> Self {
        Self::from_word(word_at(bytes, at), len.min(bytes[at..].len()))
    }

    #[inline]
    pub(crate) fn from_word(word: u64, len: usize) -> Self {
        let len = len.min(Self::CAPACITY);
        Self { word: (word & !(u64::MAX << (8 * len)) | (len as u64) << 56).to_le_bytes() }
    }

    /// The bytes as a little-endian number.
    #[inline]
    pub(crate) fn word(self) -> u64 {
        u64::from_le_bytes(self.word) << 8 >> 8
    }

    /// These bytes, and as many of `more` as fit.
    #[inline]
    pub(crate) fn followed_by(self, more: &[u8]) -> Self {
        Self::from_word(self.word() | word_at(more, 0) << (8 * self.len()), self.len() + more.len())
    }
}

/// Up to eight of `bytes` from `at` on, as a little-endian number. No branch depends on `at`.
#[inline]
pub(crate) fn word_at(bytes: &[u8], at: usize) -> u64 {
    let (word, start) = match bytes.len().checked_sub(8) {
        Some(last) => {
            let start = at.min(last);
            (u64::from_le_bytes(*bytes[start..].first_chunk().expect("a word")), start)
        }
        None => (bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
    };
    word.unbounded_shr(8 * (at - start) as u32)
}

impl Deref for Sequence {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.word[..usize::from(self.word[Self::CAPACITY]) % 8]
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02X?}", &**self)
    }
}
