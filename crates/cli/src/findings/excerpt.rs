//! The text around a finding, with the bad bytes marked and in hex.

use unicode_width::UnicodeWidthStr;
use utf8scan_engine::check::{CONTEXT, Finding};
use utf8scan_scalar::is_continuation;

use super::put::Put;
use crate::{escape, report::push};

/// How many bytes on either side are shown in hex.
const HEX_CONTEXT: usize = 8;

pub fn push_lines(out: &mut Vec<u8>, finding: &Finding, bad: anstyle::Style) {
    let (left, right, excerpt) = (left_text(finding), right_text(finding), &finding.excerpt);
    let marked = escape::text(excerpt.bytes());
    let (indent, marks) = (" ".repeat(left.width()), "^".repeat(marked.width().max(1)));
    push(out, format_args!("    {left}{bad}{marked}{bad:#}{right}\n"));
    push(out, format_args!("    {indent}{bad}{marks}{bad:#}\n    "));
    let before = excerpt.before().rchunks(HEX_CONTEXT).next().unwrap_or_default();
    let after = excerpt.after().chunks(HEX_CONTEXT).next().unwrap_or_default();
    let gap = |bytes: &[u8]| if bytes.is_empty() { "" } else { " " };
    out.hex(before).text(gap(before)).text(&format!("{bad}[")).hex(excerpt.bytes());
    out.text(&format!("]{bad:#}")).text(gap(after)).hex(after).text("\n");
}

/// Where the line is longer than the excerpt, a character that the cut broke is left out.
fn left_text(finding: &Finding) -> String {
    let before = finding.excerpt.before();
    if finding.column - 1 <= before.len() as u64 {
        return escape::text(before);
    }
    let broken = before.iter().take(3).take_while(|&&byte| is_continuation(byte)).count();
    format!("…{}", escape::text(&before[broken..]))
}

fn right_text(finding: &Finding) -> String {
    match finding.excerpt.after() {
        [text @ .., b'\r', b'\n'] | [text @ .., b'\n'] => escape::text(text),
        text if text.len() < CONTEXT => escape::text(text),
        text => {
            let last = text.iter().rev().take(4).position(|&byte| !is_continuation(byte));
            format!("{}…", escape::text(&text[..text.len() - 1 - last.unwrap_or(0)]))
        }
    }
}
