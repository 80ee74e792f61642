//! The names that people and programs give to encodings.

mod aliases;
mod fallback;

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use aliases::fold;
pub use fallback::Fallback;

use crate::Encoding;

/// What a name for an encoding means. A few say more than which [`Encoding`] it is, or less:
/// `us-ascii` and `cp950` name a part of one, and `utf-16` leaves the byte order open.
///
/// It parses from the names that WHATWG, iconv, Python, Java, PostgreSQL and MySQL use. Letter case,
/// `-`, `_` and spaces make no difference.
///
/// ```
/// use utf8scan_detect::{Decoder, Encoding, Label};
///
/// let ascii: Label = "US_ASCII".parse().unwrap();
/// assert_eq!(ascii.encoding(), Encoding::WINDOWS_1252);
/// assert!(!Decoder::new(ascii).accepts(b"caf\xE9", true));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    encoding: Encoding,
    /// The name, if it means something other than all of `encoding`.
    variant: Option<&'static str>,
}

impl Label {
    /// ASCII, in which no byte above `7F` is a character.
    pub const ASCII: Self = Self { encoding: Encoding::WINDOWS_1252, variant: Some("us-ascii") };
    /// Big5 as Windows has it. Characters that users define, where Big5-HKSCS has others, are
    /// undecodable.
    pub const CP950: Self = Self { encoding: Encoding::BIG5, variant: Some("cp950") };
    /// UTF-16 in either byte order.
    pub const UTF_16: Self = Self { encoding: Encoding::UTF_16LE, variant: Some("utf-16") };
    /// UTF-32 in either byte order.
    pub const UTF_32: Self = Self { encoding: Encoding::UTF_32LE, variant: Some("utf-32") };

    /// What to decode with when `encoding` was detected, and not named. Detection cannot tell
    /// a user-defined character of code page 950 from one of Big5-HKSCS.
    pub fn guessed(encoding: Encoding) -> Self {
        if encoding == Encoding::BIG5 { Self::CP950 } else { encoding.into() }
    }

    /// The encoding. It is little-endian if the label [lacks a byte order](Self::lacks_byte_order).
    pub fn encoding(self) -> Encoding {
        self.encoding
    }

    /// Whether the text itself must show its byte order.
    pub fn lacks_byte_order(self) -> bool {
        self == Self::UTF_16 || self == Self::UTF_32
    }

    /// The usual name, in lower case.
    pub fn name(self) -> &'static str {
        self.variant.unwrap_or(self.encoding.name())
    }

    fn all() -> impl Iterator<Item = Self> {
        Encoding::all().map(Self::from).chain([
            Self::ASCII,
            Self::CP950,
            Self::UTF_16,
            Self::UTF_32,
        ])
    }

    /// Every name of every label, with the usual ones first.
    fn names() -> impl Iterator<Item = (&'static str, Self)> {
        let aliases = Self::all()
            .flat_map(|label| aliases::of(label.name()).map(move |alias| (alias, label)));
        Self::all().map(|label| (label.name(), label)).chain(aliases)
    }
}

impl From<Encoding> for Label {
    fn from(encoding: Encoding) -> Self {
        Self { encoding, variant: None }
    }
}

impl FromStr for Label {
    type Err = UnknownLabel;

    fn from_str(name: &str) -> Result<Self, UnknownLabel> {
        static LABELS: LazyLock<HashMap<String, Label>> =
            LazyLock::new(|| Label::names().map(|(name, label)| (fold(name), label)).collect());
        let folded = fold(name);
        let label = LABELS.get(&folded).or_else(|| {
            LABELS.get(&aliases::as_listed(&folded)?).filter(|_| !aliases::is_unsupported(&folded))
        });
        label.copied().ok_or_else(|| UnknownLabel(name.to_owned()))
    }
}

impl FromStr for Encoding {
    type Err = UnknownLabel;

    fn from_str(name: &str) -> Result<Self, UnknownLabel> {
        name.parse().map(Label::encoding)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A name that is no [`Label`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLabel(String);

impl UnknownLabel {
    /// The known name that is the fewest slips of the hand away, if any is near. There is none
    /// for the name of a real encoding that is not decoded here.
    pub fn nearest(&self) -> Option<&'static str> {
        let typed = Some(fold(&self.0)).filter(|typed| !aliases::is_unsupported(typed))?;
        let (slips, name) = Label::names()
            .map(|(name, _)| (fold(name), name))
            .filter(|(known, _)| known.len().abs_diff(typed.len()) <= MAX_SLIPS)
            .map(|(known, name)| (strsim::osa_distance(&typed, &known), name))
            .min_by_key(|&(slips, _)| slips)?;
        (slips <= MAX_SLIPS && 2 * slips < typed.len()).then_some(name)
    }
}

const MAX_SLIPS: usize = 3;

impl fmt::Display for UnknownLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if aliases::is_unsupported(&fold(&self.0)) {
            return write!(formatter, "the encoding {:?} is not supported: try iconv", self.0);
        }
        write!(formatter, "unknown encoding {:?}: ", self.0)?;
        match self.nearest() {
            Some(name) => write!(formatter, "did you mean {name}? If not, iconv may know it"),
            None => formatter.write_str("use a name such as utf-8, gbk, shift_jis or windows-1252"),
        }
    }
}

impl std::error::Error for UnknownLabel {}
