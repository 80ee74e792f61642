//! What comes of a fix.

use std::io;

use super::refusal::Refusal;
use crate::{Failure, Label};

/// What became of a text, which may have needed [no change](Fixed::is_change). One that is
/// refused is judged as not valid.
pub type Outcome = Result<Fixed, Refusal>;

/// What a fix did to one text.
#[derive(Clone, Debug, Default)]
pub struct Fixed {
    /// How many bytes it read, after decompression.
    pub size: u64,
    /// The encoding that the text was converted from.
    pub from: Option<Label>,
    /// The first label in the text that now says UTF-8, as it was.
    pub relabelled: Option<String>,
    /// How many bytes were read as CESU-8.
    pub cesu8: u64,
    /// How many bytes beyond ASCII were read in the fallback encoding.
    pub fallback: u64,
    /// How many bytes were lost to U+FFFD.
    pub replaced: u64,
    /// How many byte order marks of UTF-8 were removed.
    pub boms: u64,
    /// Why a copy may not be the true text. In place, this would have been a refusal.
    pub warning: Option<Refusal>,
}

impl Fixed {
    /// Whether the output differs from the input.
    pub fn is_change(&self) -> bool {
        self.from.is_some()
            || self.relabelled.is_some()
            || self.cesu8 + self.fallback + self.replaced + self.boms > 0
    }

    /// Takes in what was done to a `later` block.
    pub(super) fn add(&mut self, later: Self) {
        self.cesu8 += later.cesu8;
        self.fallback += later.fallback;
        self.replaced += later.replaced;
        self.relabelled = self.relabelled.take().or(later.relabelled);
        self.warning = self.warning.take().or(later.warning);
    }
}

/// Why a text was not fixed.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum Error {
    /// It could not be read or written, or is no text.
    Failed(#[from] Failure),
    /// Going on might lose or garble text.
    Refused(#[from] Refusal),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
    }
}
