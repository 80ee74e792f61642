//! Why a text is left as it is, as data.

use std::fmt;

use utf8scan_detect::{Declaration, Detection, Encoding, Label, Misfit};

use super::options::Fix;

/// A fix that was not made, because it might lose or garble text.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Refusal {
    /// What stands in the way.
    pub reason: Reason,
    /// Where, unless it is the text as a whole.
    pub place: Option<Place>,
    /// The readings that are in question.
    pub readings: Vec<Reading>,
    /// What to do instead, if anything is known to lose nothing.
    pub remedy: Option<Box<Remedy>>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Place { line, offset }) = self.place else { return self.reason.fmt(f) };
        write!(f, "line {line}, byte {offset}: {}", self.reason)
    }
}

/// What stands in the way of a fix.
#[derive(Clone, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the message of each says what it is")]
pub enum Reason {
    #[error("unknown encoding: no reading is good text")]
    Unknown,
    #[error("too close to call")]
    Ambiguous,
    #[error("this may be an encoding that is not detected: as {0}, {1}")]
    Misfit(Encoding, Box<Misfit>),
    #[error("likely {0}, but not sure enough to replace it")]
    Unsure(Encoding),
    #[error("well-formed UTF-8, but likelier {0}")]
    WellFormed(Encoding),
    #[error("this looks like {0}, not {1}")]
    OtherEncoding(Encoding, Encoding),
    #[error("this line reads better as {0} than as {1}")]
    Disagrees(Encoding, Encoding),
    #[error("this line may be {0}, not {1}")]
    Doubtful(Encoding, Encoding),
    #[error("this is UTF-8 with other bytes among it")]
    #[strum(serialize = "damaged-utf-8")]
    DamagedUtf8,
    #[error("{}cannot be decoded as {}", String::from_iter(.0.iter().map(|it| format!("{it:02X} "))), .1)]
    Undecodable(Box<[u8]>, Label),
    #[error("this reads as {}, but its {} declares {}", .0, .1.form(), .1.label())]
    Mislabelled(Encoding, Box<Declaration>),
    #[error("its {} declares {}, whose tables differ on {}", .1.form(), .1.label(), .0)]
    DisputedSign(char, Box<Declaration>),
    #[error("this {} would still declare {}", .0.form(), .0.label())]
    LateLabel(Box<Declaration>),
    #[error("{}", .0.obstacle().unwrap_or_default())]
    Parts(Box<Declaration>),
    #[error("its control bytes suggest binary data")]
    ControlBytes,
}

impl Reason {
    /// A name for programs, such as `other-encoding`.
    pub fn name(&self) -> &'static str {
        self.into()
    }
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
        Self { reason, place: None, readings: Vec::new(), remedy: None }
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Accounts for the `lines` before the block that it is about.
    pub(super) fn below(self, lines: u64) -> Self {
        Self { place: self.place.map(|it| Place { line: it.line + lines, ..it }), ..self }
    }

    pub(super) fn with_candidates(mut self, detection: &Detection) -> Self {
        self.readings.extend(detection.candidates().take(4).map(|candidate| Reading {
            encoding: candidate.encoding(),
            confidence: Some(candidate.confidence()),
            text: candidate.preview().trim_end().into(),
        }));
        self
    }

    /// Adds a `line` as each of `encodings` reads it, from shortly before it stops being ASCII.
    pub(super) fn with_readings(mut self, encodings: [Encoding; 2], line: &[u8]) -> Self {
        for encoding in encodings {
            let text = encoding.decode_lossy(line);
            let start = text.find(|c: char| !c.is_ascii()).unwrap_or(0).saturating_sub(24);
            let text = text[start..].trim().chars().take(60).collect();
            self.readings.push(Reading { encoding, confidence: None, text });
        }
        self
    }
}
