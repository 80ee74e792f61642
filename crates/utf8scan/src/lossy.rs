//! Replaces what is ill-formed.

use alloc::{borrow::Cow, string::String};

use crate::trusted::push_prefix;
use crate::{Utf8Chunks, utf8_chunks};

const REPLACEMENT: &str = "\u{FFFD}";

/// Decodes `bytes` with U+FFFD for each error, exactly as [`String::from_utf8_lossy`] does.
///
/// Valid input is borrowed.
///
/// ```
/// assert_eq!(utf8scan::from_utf8_lossy(b"caf\xE9"), "caf\u{FFFD}");
/// ```
#[inline]
pub fn from_utf8_lossy(bytes: &[u8]) -> Cow<'_, str> {
    let mut chunks = utf8_chunks(bytes);
    match chunks.take_valid() {
        (text, None) => Cow::Borrowed(text),
        (text, Some(_)) => Cow::Owned(replace_errors(text, chunks)),
    }
}

/// `start`, and then the rest of `chunks` with its errors replaced.
fn replace_errors(start: &str, mut chunks: Utf8Chunks<'_>) -> String {
    // Growing would copy it all again, so there is room for an error in every 64 bytes.
    let rest = chunks.rest().len();
    let mut text = String::with_capacity(start.len() + rest + rest / 32 + 64);
    text.push_str(start);
    while let (source, Some(chunk)) = (chunks.rest(), chunks.next()) {
        push_prefix(&mut text, chunk.valid(), source);
        if !chunk.invalid().is_empty() {
            text.push_str(REPLACEMENT);
        }
    }
    text
}
