//! What a caller can ask for.

use std::str::FromStr;

use utf8scan_detect::{Encoding, Label};

/// A change to make to texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Turns a text that is wholly in another encoding into UTF-8.
    Convert(Convert),
    /// Mends the ill-formed lines of a text that is otherwise UTF-8.
    Repair(Repair),
    /// Removes UTF-8's byte order mark, however often it is repeated.
    StripBom,
}

/// The options of a conversion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Convert {
    /// The encoding of what is not UTF-8 yet, or none to detect it.
    pub from: Option<Label>,
    /// The encodings to consider beside UTF-8, or none for all.
    pub among: Vec<Encoding>,
    /// Replace what cannot be decoded by U+FFFD, except in a file that was found in a folder.
    pub lossy: bool,
}

/// The options of a repair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Repair {
    /// The encoding in which to read ill-formed lines, but for any real UTF-8 in them.
    pub fallback: Option<Fallback>,
    /// Turn surrogate pairs and Java's `C0 80` into their characters.
    pub cesu8: bool,
    /// Replace the other ill-formed bytes by U+FFFD also in a named file itself, as in a copy.
    pub lossy: bool,
}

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

/// What becomes of the original, and so how sure a fix must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It stays.
    Copy,
    /// It is replaced, and the caller has named it.
    ReplaceNamed,
    /// It is replaced, though it was only found in a folder.
    ReplaceFound,
}
