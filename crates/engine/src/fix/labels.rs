//! Makes the labels of a text say UTF-8.

use utf8scan_detect::{
    Declaration, Encoding, HEAD_LEN, TAIL_LEN, closing_declarations, declarations,
};

use super::blocks::Block;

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
