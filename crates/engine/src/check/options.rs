//! What to check for.

use super::{profile::Profile, records::Records};
use crate::{Backend, Name};

/// The options of a check. By default it reports the first ill-formed sequence of each text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Check {
    /// Which findings to report.
    pub wanted: Wanted,
    /// What the destination accepts.
    pub profile: Profile,
    /// Report every byte order mark, wherever it stands.
    pub forbid_bom: bool,
    /// How texts are cut into records, if not [by their names](Records::of).
    pub records: Option<Records>,
    /// Keep the text around each finding in its excerpt.
    pub context: bool,
    /// The kernel, if not the best that the CPU has.
    pub backend: Option<Backend>,
    /// Read a stream to its end after the last wanted finding, so that its size is a file's.
    pub read_to_end: bool,
}

impl Check {
    /// The same, with the records settled for the text called `name`.
    pub(crate) fn of(self, name: &Name) -> Self {
        Self { records: self.records.or_else(|| Some(Records::of(name))), ..self }
    }

    pub(crate) fn records(&self) -> Records {
        self.records.unwrap_or_default()
    }
}

/// Which findings of a text to report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    /// None, only whether it has any.
    Verdict,
    /// The first.
    #[default]
    First,
    /// The first of each record, with a guess at the encoding of that record alone.
    EachRecord,
    /// Every one.
    All,
}
