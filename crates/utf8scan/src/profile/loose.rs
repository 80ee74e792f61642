//! The forms that older systems wrote.

use utf8scan_scalar::Grammar;

use super::finding::Finding;
use crate::utf8_chunks;

/// A grammar that takes more than UTF-8.
///
/// ```
/// use utf8scan::{Profile, profile::Loose};
///
/// assert!(Profile::from(Loose::Structural).check(b"\xC0\x80").is_ok());
/// assert!(Profile::from(Loose::Rfc2279).check(b"\xF8\x88\x80\x80\x80").is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loose {
    /// `structural`: leads of one to four bytes, each with the right number of continuation bytes.
    /// Overlong forms, surrogates and values past U+10FFFF pass.
    Structural,
    /// `rfc2279`: the UTF-8 of 1998, with 31-bit values in up to six bytes. Surrogates pass, and
    /// overlong forms, which that RFC already calls invalid, do not.
    Rfc2279,
}

impl Loose {
    pub(crate) fn grammar(self) -> Grammar {
        match self {
            Self::Structural => Grammar::Structural,
            Self::Rfc2279 => Grammar::Rfc2279,
        }
    }

    /// Only what the kernels reject needs a second look.
    #[inline]
    pub(super) fn check(self, bytes: &[u8]) -> Result<(), Finding> {
        let mut chunks = utf8_chunks(bytes);
        while chunks.take_valid().1.is_some() {
            let at = bytes.len() - chunks.rest().len();
            let len = self.grammar().char_len(chunks.rest());
            chunks.take_bytes(len.map_err(|error| Finding::ill_formed(bytes, error.after(at)))?);
        }
        Ok(())
    }
}
