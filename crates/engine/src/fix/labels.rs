//! Makes the labels of a text say UTF-8.

use memchr::memmem;
use utf8scan_detect::{
    Declaration, Encoding, HEAD_LEN, TAIL_LEN, closing_declarations, declarations,
};

use super::blocks::Block;
use super::refusal::{Reason, Refusal};

/// Corrects the labels in `text`, which `block` has become, and returns the first as it was.
pub(super) fn relabel(block: &Block<'_>, text: &mut Vec<u8>) -> Option<String> {
    let (mut opening, mut closing) = (None, None);
    if block.is_first {
        let found = declarations(&text[..text.len().min(HEAD_LEN)]).collect();
        opening = replace(text, 0, found);
    }
    if block.is_last {
        let start = text.len().saturating_sub(TAIL_LEN);
        let found = closing_declarations(&text[start..]).collect();
        closing = replace(text, start, found);
    }
    opening.or(closing)
}

fn replace(text: &mut Vec<u8>, start: usize, mut found: Vec<Declaration>) -> Option<String> {
    found.retain(|found| found.encoding() != Some(Encoding::UTF_8) && found.governs_file());
    for stale in found.iter().rev() {
        let label = stale.range();
        text.splice(start + label.start..start + label.end, stale.utf8_label().bytes());
    }
    found.first().map(|stale| stale.label().to_owned())
}

/// Refuses a label that is left in `text` after [`relabel`]. Only SQL can have one at any depth.
pub(super) fn late_label(block: &Block<'_>, text: &[u8]) -> Option<Refusal> {
    let starts = memmem::find_iter(text, "SET client_encoding");
    starts.filter(|&at| matches!(text[..at], [] | [.., b'\n'])).find_map(|at| {
        let line = text[at..].split(|&byte| byte == b'\n').next()?;
        let stale = declarations(line).find(|found| found.encoding() != Some(Encoding::UTF_8))?;
        Some(Refusal::new(Reason::LateLabel(stale)).at(block.line_of(text, at)))
    })
}

/// Refuses a sign in `text` that a program may have read otherwise under the `declared` label.
pub(super) fn disputed_sign(
    block: &Block<'_>,
    text: &[u8],
    declared: &Declaration,
) -> Option<Refusal> {
    let find = |sign: char| Some((memmem::find(text, sign.to_string().as_bytes())?, sign));
    let (at, sign) = declared.disputed_signs().chars().filter_map(find).min()?;
    Some(Refusal::new(Reason::DisputedSign(sign, declared.clone())).at(block.line_of(text, at)))
}
