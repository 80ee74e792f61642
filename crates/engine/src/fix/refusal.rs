//! Why a text is left as it is, as data.

use std::fmt;
use std::ops::{Deref, DerefMut};

use utf8scan_detect::{Declaration, Detection, Encoding, Label, Misfit};

use super::options::Fix;

/// A fix that was not made, because it might lose or garble text. It holds its [`Grounds`].
#[derive(Clone, Debug)]
pub struct Refusal(Box<Grounds>);

/// What a [`Refusal`] has to say.
#[derive(Clone, Debug)]
pub struct Grounds {
    /// What stands in the way.
    pub reason: Reason,
    /// Where, unless it is the text as a whole.
    pub place: Option<Place>,
    /// The readings that are in question.
    pub readings: Vec<Reading>,
    /// What to do instead, if anything is known to lose nothing.
    pub remedy: Option<Remedy>,
}

/// What stands in the way of a fix.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// No encoding gives good text.
    Unknown,
    /// Several encodings do, about equally.
    Ambiguous,
    /// The best reading has this flaw, as text in an encoding that is not considered would.
    Misfit(Encoding, Misfit),
    /// This guess would do for a copy, but not to replace a file.
    Unsure(Encoding),
    /// The text is well-formed UTF-8, but likelier in this encoding.
    WellFormed(Encoding),
    /// The text is in the first encoding, and would be read in the second.
    OtherEncoding(Encoding, Encoding),
    /// A line reads clearly better in the first encoding than in the second.
    Disagrees(Encoding, Encoding),
    /// A line looks like the first encoding, but has too little beyond ASCII to rule out the second.
    Doubtful(Encoding, Encoding),
    /// The text is UTF-8, with other bytes among it.
    DamagedUtf8,
    /// These bytes mean nothing in this encoding, and would be lost.
    Undecodable(Vec<u8>, Label),
    /// The text reads as this encoding, though it declares another.
    Mislabelled(Encoding, Declaration),
    /// A program that obeys the label may read another character than this one.
    DisputedSign(char, Declaration),
    /// This label lies too far into the text to be rewritten.
    LateLabel(Declaration),
    /// Parts of such a text have encodings of their own, so no one label can make it true.
    Parts(Declaration),
    /// The text has control bytes, as binary data does.
    ControlBytes,
}

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: u64,
    /// In bytes, from 0.
    pub offset: u64,
}

/// What some of a text says in one encoding.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The encoding.
    pub encoding: Encoding,
    /// The probability that it is right, if the text was judged as a whole.
    pub confidence: Option<f64>,
    /// A few words. They can hold control characters, so escape them for a terminal.
    pub text: String,
}

/// Another fix, which loses nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The fix.
    pub fix: Fix,
    /// Whether it may replace the file unseen. If not, make a copy and look at it.
    pub is_sure: bool,
}

impl Refusal {
    pub(super) fn new(reason: Reason) -> Self {
        Self(Box::new(Grounds { reason, place: None, readings: Vec::new(), remedy: None }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.place = Some(place);
        self
    }

    /// Accounts for the `lines` before the block that it is about.
    pub(super) fn below(mut self, lines: u64) -> Self {
        self.place.iter_mut().for_each(|place| place.line += lines);
        self
    }

    pub(super) fn with_candidates(mut self, detection: &Detection) -> Self {
        self.readings.extend(detection.candidates().take(4).map(|candidate| Reading {
            encoding: candidate.encoding(),
            confidence: Some(candidate.confidence()),
            text: candidate.preview().trim_end().into(),
        }));
        self
    }

    /// Adds a `line` as `encoding` reads it, from shortly before it stops being ASCII.
    pub(super) fn with_reading(mut self, encoding: Encoding, line: &[u8]) -> Self {
        let text = encoding.decode_lossy(line);
        let start = text.find(|c: char| !c.is_ascii()).unwrap_or(0).saturating_sub(24);
        let text = text[start..].trim().chars().take(60).collect();
        self.readings.push(Reading { encoding, confidence: None, text });
        self
    }
}

impl Deref for Refusal {
    type Target = Grounds;

    fn deref(&self) -> &Grounds {
        &self.0
    }
}

impl DerefMut for Refusal {
    fn deref_mut(&mut self) -> &mut Grounds {
        &mut self.0
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, offset }) = self.place {
            write!(f, "line {line}, byte {offset}: ")?;
        }
        self.reason.fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl Reason {
    /// A name for programs, such as `other-encoding`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Ambiguous => "ambiguous",
            Self::Misfit(..) => "misfit",
            Self::Unsure(_) => "unsure",
            Self::WellFormed(_) => "well-formed",
            Self::OtherEncoding(..) => "other-encoding",
            Self::Disagrees(..) => "disagrees",
            Self::Doubtful(..) => "doubtful",
            Self::DamagedUtf8 => "damaged-utf-8",
            Self::Undecodable(..) => "undecodable",
            Self::Mislabelled(..) => "mislabelled",
            Self::DisputedSign(..) => "disputed-sign",
            Self::LateLabel(_) => "late-label",
            Self::Parts(_) => "parts",
            Self::ControlBytes => "control-bytes",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("unknown encoding: no reading is good text"),
            Self::Ambiguous => f.write_str("too close to call"),
            Self::Misfit(best, misfit) => {
                write!(f, "this may be an encoding that is not detected: as {best}, {misfit}")
            }
            Self::Unsure(best) => write!(f, "likely {best}, but not sure enough to replace it"),
            Self::WellFormed(best) => write!(f, "well-formed UTF-8, but likelier {best}"),
            Self::OtherEncoding(found, assumed) => {
                write!(f, "this looks like {found}, not {assumed}")
            }
            Self::Disagrees(better, assumed) => {
                write!(f, "this line reads better as {better} than as {assumed}")
            }
            Self::Doubtful(other, assumed) => write!(f, "this line may be {other}, not {assumed}"),
            Self::DamagedUtf8 => f.write_str("this is UTF-8 with other bytes among it"),
            Self::Undecodable(bytes, label) => {
                bytes.iter().try_for_each(|byte| write!(f, "{byte:02X} "))?;
                write!(f, "cannot be decoded as {label}")
            }
            Self::Mislabelled(found, declared) => {
                let (form, label) = (declared.form(), declared.label());
                write!(f, "this reads as {found}, but its {form} declares {label}")
            }
            Self::DisputedSign(sign, declared) => {
                let (form, label) = (declared.form(), declared.label());
                write!(f, "its {form} declares {label}, whose tables differ on {sign}")
            }
            Self::LateLabel(declared) => {
                let (form, label) = (declared.form(), declared.label());
                write!(f, "this {form} would still declare {label}")
            }
            Self::Parts(declared) => {
                let (form, label) = (declared.form(), declared.label());
                write!(f, "a {form} has parts with encodings of their own, and declares {label}")
            }
            Self::ControlBytes => f.write_str("its control bytes suggest binary data"),
        }
    }
}
