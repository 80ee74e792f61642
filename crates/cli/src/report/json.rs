//! JSON that is also safe to print on a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::ser::Formatter;
use utf8scan_engine::{Name, Summary, check::Counts, fix::split::Sorted};

use crate::escape;

/// Appends `value` as JSON, on one line.
pub fn push(out: &mut Vec<u8>, value: &impl Serialize) {
    let mut serializer = serde_json::Serializer::with_formatter(out, Printable);
    value.serialize(&mut serializer).expect("records are plain data, and a Vec takes every write");
}

/// The `path` and `members` fields of a record.
pub struct JsonName<'a>(pub &'a Name);

impl Serialize for JsonName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let string = |bytes| escape::ill_formed(bytes).to_string();
        let members: Vec<_> = self.0.members().iter().map(|member| string(member)).collect();
        let mut fields = serializer.serialize_map(Some(2))?;
        fields.serialize_entry("path", &string(self.0.path_bytes()))?;
        fields.serialize_entry("members", &members)?;
        fields.end()
    }
}

/// The record of something that was not read, or not to its end.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Unread<'a> {
    Failure {
        #[serde(flatten)]
        name: JsonName<'a>,
        message: &'a str,
    },
    Skipped {
        #[serde(flatten)]
        name: JsonName<'a>,
        reason: &'a str,
    },
}

/// The last record of a run.
#[derive(Serialize)]
#[serde(tag = "type", rename = "summary")]
pub struct SummaryRecord {
    files: u64,
    invalid: u64,
    skipped: u64,
    failed: u64,
    bytes: u64,
    #[serde(flatten)]
    sorted: Option<SortedFields>,
    #[serde(flatten)]
    counts: Option<CountFields>,
}

#[derive(Serialize)]
struct SortedFields {
    good: u64,
    bad: u64,
}

#[derive(Serialize)]
struct CountFields {
    kinds: BTreeMap<&'static str, u64>,
    encodings: BTreeMap<&'static str, u64>,
}

impl SummaryRecord {
    pub fn new(&Summary { files, invalid, skipped, failed, bytes, .. }: &Summary) -> Self {
        Self { files, invalid, skipped, failed, bytes, sorted: None, counts: None }
    }

    pub fn with_counts(self, counts: &Counts) -> Self {
        let [kinds, encodings] =
            [&counts.kinds, &counts.encodings].map(|counts| counts.iter().copied().collect());
        Self { counts: Some(CountFields { kinds, encodings }), ..self }
    }

    pub fn with_sorted(self, sorted: Option<Sorted>) -> Self {
        Self { sorted: sorted.map(|Sorted { good, bad, .. }| SortedFields { good, bad }), ..self }
    }
}

/// JSON asks only for the C0 controls to be escaped; this escapes all that a terminal acts on.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| escape::is_unprintable(c)) {
            // None of them is beyond U+FFFF, where JSON needs a pair of escapes.
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}
