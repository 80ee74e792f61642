//! What a caller can ask for.

use utf8scan_detect::{Encoding, Fallback, Label};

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
