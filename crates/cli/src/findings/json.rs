//! A finding as JSON. Most of it is numbers and words of ours, so it is written directly, which is
//! several times as fast as serialising it.

use utf8scan_engine::Name;
use utf8scan_engine::check::{Finding, Kind};

use super::{cause::push_cause, text::push_kind};
use crate::escape::push_hex;
use crate::report::json::{self, JsonName};
use crate::report::push_number;

pub fn push_prefix(out: &mut Vec<u8>, name: &Name) {
    #[derive(serde::Serialize)]
    #[serde(tag = "type", rename = "finding")]
    struct Start<'a> {
        #[serde(flatten)]
        name: JsonName<'a>,
    }
    json::push(out, &Start { name: JsonName(name) });
    // The object goes on.
    out.pop();
}

#[inline]
pub fn push_rest(out: &mut Vec<u8>, finding: &Finding) {
    push_number(out, r#","offset":"#, finding.offset);
    push_number(out, r#","length":"#, finding.excerpt.bytes().len() as u64);
    push_number(out, r#","line":"#, finding.line);
    push_number(out, r#","column":"#, finding.column);
    if let Some(record) = finding.record {
        push_number(out, r#","record":"#, record);
    }
    push_word(out, r#","kind":""#, finding.kind.name());
    out.extend_from_slice(br#","bytes":""#);
    push_hex(out, finding.excerpt.bytes());
    out.push(b'"');
    if let Some(profile) = finding.kind.profile() {
        push_word(out, r#","profile":""#, profile);
    }
    if let Kind::Binary(_) | Kind::DoubleEncoded(..) = finding.kind {
        let mut words = Vec::new();
        push_kind(&mut words, finding);
        out.extend_from_slice(br#","cause":"#);
        json::push(out, &String::from_utf8_lossy(&words));
    }
    if let Some(cause) = finding.cause {
        out.extend_from_slice(br#","cause":""#);
        push_cause(out, cause, r#"\""#);
        out.push(b'"');
    }
    if let Some(guess) = finding.guess {
        push_word(out, r#","encoding":""#, guess.encoding.name());
    }
    out.extend_from_slice(b"}\n");
}

#[inline]
fn push_word(out: &mut Vec<u8>, label: &str, word: &str) {
    out.extend_from_slice(label.as_bytes());
    out.extend_from_slice(word.as_bytes());
    out.push(b'"');
}
