//! A finding as JSON. Past the name it holds only numbers and words of ours, so it is written
//! directly, which is several times as fast as serialising it.

use super::push_number;
use crate::{
    check::finding::{Finding, Kind},
    escape::push_hex,
    input::Name,
    report::json::{self, JsonName},
};

pub fn push_prefix(out: &mut Vec<u8>, name: Name<'_>) {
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
pub fn push_rest(out: &mut Vec<u8>, finding: &Finding<'_>) {
    push_number(out, r#","offset":"#, finding.offset);
    push_number(out, r#","length":"#, finding.len as u64);
    push_number(out, r#","line":"#, finding.line);
    push_number(out, r#","column":"#, finding.column);
    push_word(out, r#","kind":""#, finding.kind.name());
    out.extend_from_slice(br#","bytes":""#);
    push_hex(out, finding.bytes());
    out.push(b'"');
    if let Kind::Profile(_, rule) = finding.kind {
        push_word(out, r#","profile":""#, rule.name());
    }
    let encoding = match finding.kind {
        Kind::Wide(encoding) => Some(encoding),
        _ => finding.new_guess().map(|guess| guess.encoding),
    };
    if let Some(encoding) = encoding {
        push_word(out, r#","encoding":""#, encoding.name());
    }
    out.extend_from_slice(b"}\n");
}

#[inline]
fn push_word(out: &mut Vec<u8>, label: &str, word: &str) {
    out.extend_from_slice(label.as_bytes());
    out.extend_from_slice(word.as_bytes());
    out.push(b'"');
}
