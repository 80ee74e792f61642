//! A few decoded words, for a person to tell readings apart by.

use crate::{Encoding, HEAD_LEN};

const MAX_CHARACTERS: usize = 40;
/// Bytes that are decoded for a preview.
const WINDOW: usize = 512;
/// A preview starts at most this many bytes before the first that is not ASCII.
const LEAD_IN: usize = 16;

/// The first fields that are not ASCII, without the markup around them; or else the first line.
pub(crate) fn preview(encoding: Encoding, head: &[u8], sample: &[u8]) -> String {
    let bytes = match head.iter().position(|byte| !byte.is_ascii()) {
        _ if !encoding.is_ascii_compatible() => head,
        // The head may end inside its first character that is not ASCII.
        Some(first) if first + 4 <= HEAD_LEN => &head[first.saturating_sub(LEAD_IN)..],
        _ if sample.is_empty() => head,
        _ => sample,
    };
    let text = encoding.decode_lossy(&bytes[..bytes.len().min(WINDOW)]);
    // A candidate decodes the whole input, so an ill-formed end is where the bytes were cut.
    let is_whole = bytes.len() <= WINDOW && head.len() < HEAD_LEN;
    let text = if is_whole { &text } else { text.trim_end_matches(char::REPLACEMENT_CHARACTER) };
    let fields =
        text.split(['\n', '\r', '\t', '"', '<', '>', ',']).filter(|field| !field.is_ascii());
    let mut words: Vec<_> = fields.map(str::trim_ascii).collect();
    if words.is_empty() {
        words.extend(text.trim_ascii().lines().next());
    }
    words.join(" ").chars().take(MAX_CHARACTERS).collect()
}
