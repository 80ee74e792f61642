//! Replaces what is ill-formed.

use alloc::{borrow::Cow, string::String};
use core::hint::select_unpredictable;

use utf8scan_scalar::branchless::measure;

use crate::trusted::push_prefix;
use crate::{Utf8Chunks, from_utf8, utf8_chunks};

const REPLACEMENT: &str = "\u{FFFD}";

/// After so many errors in a row, each close to the last, the text is decoded in bulk.
const CLOSE_ERRORS: usize = 16;

/// How many bytes are decoded in bulk at a time.
const BLOCK: usize = 32;

/// A block, and the rest of a character that starts in its last byte.
type PaddedBlock = [u8; BLOCK + 3];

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
    let mut close_errors = 0;
    while let (source, Some(chunk)) = (chunks.rest(), chunks.next()) {
        push_prefix(&mut text, chunk.valid(), source);
        if !chunk.invalid().is_empty() {
            text.push_str(REPLACEMENT);
        }
        close_errors = select_unpredictable(chunk.valid().len() < 4, close_errors + 1, 0);
        if close_errors == CLOSE_ERRORS {
            chunks.take_bytes(decode_in_bulk(chunks.rest(), &mut text));
            close_errors = 0;
        }
    }
    text
}

/// Decodes blocks of `bytes` for as long as they are thick with errors, and returns how far it got.
///
/// In legacy-encoded text, what comes next is a toss-up at every byte. Branching on it costs
/// several times as much as working out both outcomes.
#[inline(never)]
fn decode_in_bulk(bytes: &[u8], text: &mut String) -> usize {
    let mut decoded = [0; 256];
    let mut at = 0;
    while let Some(block) = bytes[at..].first_chunk() {
        let (read, written) = decode_block(block, &mut decoded);
        text.push_str(from_utf8(&decoded[..written]).expect("every error was replaced"));
        at += read;
        // Most errors grow by two bytes, so this is one error in four bytes.
        if written < read + BLOCK / 2 {
            break;
        }
    }
    at
}

/// Decodes what starts in the block, and returns how many bytes it read and wrote.
#[inline]
fn decode_block(block: &PaddedBlock, decoded: &mut [u8; 256]) -> (usize, usize) {
    let replacement = u32::from_le_bytes(*b"\xEF\xBF\xBD\0");
    let (mut next, mut written) = (0, 0);
    for at in 0..BLOCK {
        let bytes: [u8; 4] = *block[at..].first_chunk().expect("the padding has room");
        let (len, is_character) = measure(bytes);
        let (word, word_len) = select_unpredictable(
            is_character,
            (u32::from_le_bytes(bytes), len),
            (replacement, REPLACEMENT.len()),
        );
        // Inside a sequence this writes past the end, where the next sequence will overwrite it.
        decoded[written % 128..][..4].copy_from_slice(&word.to_le_bytes());
        written += select_unpredictable(at == next, word_len, 0);
        next = select_unpredictable(at == next, at + len, next);
    }
    (next, written)
}
