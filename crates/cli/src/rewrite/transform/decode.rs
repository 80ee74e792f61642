//! Decodes a whole input, on all cores.
//!
//! Most encodings have places where a character is sure to start. A worker decodes its chunk from
//! the first such place to the last, and one decoder takes the ends that are left, in order.

use std::io::Write;
use std::ops::{ControlFlow, Range};

use memchr::memchr_iter;
use utf8scan::parallel::Chunk;
use utf8scan_detect::{Decoder, Encoding, whole_characters};

use super::Stop;
use crate::rewrite::Content;

/// Bytes that have no meaning in the encoding.
#[derive(Debug, PartialEq, Eq)]
pub struct Undecodable {
    /// Where they are in the input.
    pub bytes: Range<u64>,
    /// Their line, from 1.
    pub line: u64,
}

/// Writes `content`, but for its first `skip` bytes, as UTF-8. What comes before bytes that cannot
/// be decoded is written too.
pub fn decode(
    content: &mut Content,
    skip: usize,
    encoding: Encoding,
    output: &mut dyn Write,
) -> Result<Result<(), Undecodable>, Stop> {
    let mut ends = Decoder::new(encoding);
    let mut line = 1;
    let mut emit = |decoded: Decoded| {
        if let Err(error) = output.write_all(&decoded.text) {
            return ControlFlow::Break(Err(Stop::Write(error)));
        }
        line += decoded.line_ends;
        match decoded.undecodable {
            Some(bytes) => ControlFlow::Break(Ok(Err(Undecodable { bytes, line }))),
            None => ControlFlow::Continue(()),
        }
    };
    let flow = content.in_chunks(
        |chunk| Part::of(chunk, skip, encoding),
        |Part { before, middle, after, is_last }| {
            emit(Decoded::new(&mut ends, &before.bytes, before.offset, false))?;
            emit(middle)?;
            emit(Decoded::new(&mut ends, &after.bytes, after.offset, is_last))
        },
    );
    flow.map_err(Stop::Read)?.break_value().unwrap_or(Ok(Ok(())))
}

/// A chunk with its middle decoded.
struct Part {
    before: End,
    middle: Decoded,
    after: End,
    is_last: bool,
}

/// Bytes that may hold part of a character of the neighbouring chunk.
struct End {
    offset: u64,
    bytes: Vec<u8>,
}

impl Part {
    fn of(chunk: Chunk<'_>, skip: usize, encoding: Encoding) -> Self {
        let skipped = (skip as u64).saturating_sub(chunk.offset).min(chunk.bytes.len() as u64);
        let (offset, bytes) = (chunk.offset + skipped, &chunk.bytes[skipped as usize..]);
        // UTF-16 pairs its bytes from the start of the text, which a UTF-8 BOM makes odd.
        let in_text = offset.saturating_sub(skip as u64);
        let Range { start, end } = whole_characters(encoding, in_text, bytes);
        Self {
            before: End { offset, bytes: bytes[..start].to_vec() },
            middle: Decoded::new(
                &mut Decoder::new(encoding),
                &bytes[start..end],
                offset + start as u64,
                true,
            ),
            after: End { offset: offset + end as u64, bytes: bytes[end..].to_vec() },
            is_last: chunk.is_last,
        }
    }
}

struct Decoded {
    text: Vec<u8>,
    line_ends: u64,
    /// The bytes at which `text` stops short.
    undecodable: Option<Range<u64>>,
}

impl Decoded {
    fn new(decoder: &mut Decoder, bytes: &[u8], offset: u64, is_last: bool) -> Self {
        let mut text = Vec::new();
        decoder.seek(offset);
        let undecodable = decoder.decode(bytes, is_last, &mut text).err().map(|error| error.bytes);
        Self { line_ends: memchr_iter(b'\n', &text).count() as u64, text, undecodable }
    }
}
