//! JSON records that are also safe to print on a terminal.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use serde::Serialize;
use serde_json::{Value, json, ser::Formatter};
use utf8scan_engine::{Event, Failure, Name, Summary, archive::Limit, check::Counts};

use crate::escape;

pub type Field = (&'static str, Value);

/// Appends `value` as JSON, on one line.
pub fn push_value(out: &mut Vec<u8>, value: &impl Serialize) {
    let mut serializer = serde_json::Serializer::with_formatter(out, Printable);
    value.serialize(&mut serializer).expect("records are plain data, and a Vec takes every write");
}

/// Appends the fields that a record starts with.
pub fn push_start(out: &mut Vec<u8>, kind: &str, name: Option<&Name>) {
    out.extend_from_slice(br#"{"type":"#);
    push_value(out, &kind);
    if let Some(name) = name {
        out.extend_from_slice(br#","path":"#);
        push_value(out, &escape::ill_formed(name.path_bytes()));
        out.extend_from_slice(br#","members":"#);
        push_value(out, &Vec::from_iter(name.members().iter().map(|it| escape::ill_formed(it))));
    }
}

/// Appends a record that goes on with the `fields` of an object.
pub fn push_record(out: &mut Vec<u8>, kind: &str, name: Option<&Name>, fields: &Value) {
    push_start(out, kind, name);
    let brace = out.len();
    push_value(out, fields);
    out[brace] = b',';
    out.push(b'\n');
}

/// Appends the record of a skip or a failure.
pub fn push_unread<T>(out: &mut Vec<u8>, event: &Event<T>) {
    let (kind, fields) = match event {
        Event::Skipped(_, reason) => ("skipped", json!({"reason": reason})),
        Event::Failed(_, failure) => ("failure", json!({"message": message(failure)})),
        Event::Found(..) | Event::Judged(..) => return,
    };
    push_record(out, kind, Some(event.name()), &fields);
}

/// Appends the last record of a run, which ends with the verb's `own` fields.
pub fn push_summary(out: &mut Vec<u8>, summary: &Summary, own: impl IntoIterator<Item = Field>) {
    let Summary { files, invalid, skipped, failed, bytes, .. } = *summary;
    let mut fields = json!({
        "files": files, "invalid": invalid, "skipped": skipped, "failed": failed, "bytes": bytes,
    });
    own.into_iter().for_each(|(key, value)| fields[key] = value);
    push_record(out, "summary", None, &fields);
}

/// The fields of a summary that count its findings.
pub fn count_fields(counts: &Counts) -> [Field; 2] {
    let sorted = |counts: &[(&str, u64)]| json!(BTreeMap::from_iter(counts.iter().copied()));
    [("kinds", sorted(&counts.kinds)), ("encodings", sorted(&counts.encodings))]
}

/// What went wrong, and which flag would let it through.
pub fn message(failure: &Failure) -> String {
    let flag = match if let Failure::Archive(error) = failure { error.limit() } else { None } {
        None => return failure.to_string(),
        Some(Limit::Depth) => "--max-depth",
        Some(Limit::TarHeader) => "--max-tar-header",
        Some(Limit::Expansion) => "--max-expansion",
    };
    format!("{failure} ({flag} raises the limit)")
}

/// A probability, to the digits that mean something.
pub fn rounded(confidence: f64) -> f64 {
    (confidence * 1000.0).round() / 1000.0
}

/// JSON asks only for the C0 controls to be escaped; this escapes all that a terminal acts on.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, to: &mut W, text: &str) -> Result<()> {
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| escape::is_unprintable(c)) {
            // None of them is beyond U+FFFF, where JSON needs a pair of escapes.
            write!(to, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        to.write_all(&text.as_bytes()[written..])
    }
}
