//! The labels that can stand beside UTF-8 in one text.

use std::str::FromStr;

use super::Label;
use crate::Encoding;

/// A legacy encoding whose lines can stand among lines of UTF-8. It parses as a [`Label`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fallback(Label);

impl Fallback {
    /// There is none for UTF-8, or for an encoding that does not keep ASCII as it is.
    pub fn new(label: Label) -> Option<Self> {
        let encoding = label.encoding();
        (encoding.is_ascii_compatible() && encoding != Encoding::UTF_8).then_some(Self(label))
    }

    /// What it is called.
    pub fn label(self) -> Label {
        self.0
    }
}

impl FromStr for Fallback {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let label = name.parse()?;
        let need = "a fallback must be a legacy encoding that keeps ASCII as it is";
        Self::new(label).ok_or_else(|| format!("{need}, and {label} is not").into())
    }
}
