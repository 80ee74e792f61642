//! A finding as JSON. Most of it is numbers and words of ours, which need no escapes.

use utf8scan_engine::check::{Finding, Kind};

use super::put::Put;
use super::text::{push_cause, reason};
use crate::report::json::push_value;

/// Appends its record, which has this `start`.
#[inline]
pub fn push_fields(out: &mut Vec<u8>, start: &[u8], finding: &Finding) {
    out.extend_from_slice(start);
    let (offset, bytes) = (finding.offset, finding.excerpt.bytes());
    out.text(r#","offset":"#).number(offset).text(r#","length":"#).number(bytes.len() as u64);
    out.text(r#","line":"#).number(finding.line).text(r#","column":"#).number(finding.column);
    if let Some(record) = finding.record {
        out.text(r#","record":"#).number(record);
    }
    out.text(r#","kind":""#).text(finding.kind.name()).text(r#"","bytes":""#).hex(bytes).text("\"");
    if let Some(profile) = finding.kind.profile() {
        out.text(r#","profile":""#).text(profile).text("\"");
    }
    if let Kind::Binary(_) | Kind::DoubleEncoded(..) = finding.kind {
        push_value(out.text(r#","cause":"#), &reason(finding));
    }
    if let Some(cause) = finding.cause {
        push_cause(out.text(r#","cause":""#), cause, r#"\""#).text("\"");
    }
    if let Some(guess) = finding.guess {
        out.text(r#","encoding":""#).text(guess.encoding.name()).text("\"");
    }
    out.text("}\n");
}
