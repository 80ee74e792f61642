//! The text around a finding, with the bad bytes marked and in hex.

use unicode_width::UnicodeWidthStr;
use utf8scan_engine::check::{CONTEXT, Finding};
use utf8scan_scalar::is_continuation;

use super::palette::Palette;
use crate::escape::{self, hex};
use crate::report::push;

/// How many bytes on either side are shown in hex.
const HEX_CONTEXT: usize = 8;

pub fn push_lines(out: &mut Vec<u8>, finding: &Finding, Palette { bad, .. }: &Palette) {
    let (left, right) = (left_text(finding), right_text(finding));
    let marked = escape::text(finding.excerpt.bytes()).to_string();
    let (indent, marks) = (" ".repeat(left.width()), "^".repeat(marked.width().max(1)));
    push(out, format_args!("    {left}{bad}{marked}{bad:#}{right}\n"));
    push(out, format_args!("    {indent}{bad}{marks}{bad:#}\n    "));

    let (before, after) = (finding.excerpt.before(), finding.excerpt.after());
    for byte in &before[before.len().saturating_sub(HEX_CONTEXT)..] {
        push(out, format_args!("{byte:02X} "));
    }
    push(out, format_args!("{bad}[{}]{bad:#}", hex(finding.excerpt.bytes())));
    for byte in after.iter().take(HEX_CONTEXT) {
        push(out, format_args!(" {byte:02X}"));
    }
    out.push(b'\n');
}

/// Where the line is longer than the excerpt, a character that the cut broke is left out.
fn left_text(finding: &Finding) -> String {
    let before = finding.excerpt.before();
    if finding.column - 1 <= before.len() as u64 {
        return escape::text(before).to_string();
    }
    let broken = before.iter().take(3).take_while(|&&byte| is_continuation(byte)).count();
    format!("…{}", escape::text(&before[broken..]))
}

fn right_text(finding: &Finding) -> String {
    match finding.excerpt.after() {
        [text @ .., b'\r', b'\n'] | [text @ .., b'\n'] => escape::text(text).to_string(),
        text if text.len() < CONTEXT => escape::text(text).to_string(),
        text => {
            let last = text.iter().rev().take(4).position(|&byte| !is_continuation(byte));
            format!("{}…", escape::text(&text[..text.len() - 1 - last.unwrap_or(0)]))
        }
    }
}
