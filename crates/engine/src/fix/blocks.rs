//! Cuts an input into blocks of whole lines, and works on them on all cores.

use std::io::{self, BufRead, ErrorKind};
use std::mem;
use std::ops::ControlFlow;

use memchr::{memchr_iter, memrchr};
use utf8scan::parallel::ordered;
use utf8scan_archive::Input;
use utf8scan_detect::{Decoder, Disagreement, Encoding, TAIL_LEN, whole_characters};
use utf8scan_scalar::is_continuation;

use super::outcome::Error;
use super::refusal::{Cause, Place, Refusal};

/// The most that a block holds before the last. Except in a stream, it holds at least half of this
/// and the last at least [`TAIL_LEN`], so that the labels at either end are in one piece.
const BLOCK_LEN: usize = 192 << 10;

/// Part of a text. A character never straddles two, except in ISO-2022-JP.
pub(super) struct Block {
    pub(super) bytes: Vec<u8>,
    pub(super) offset: u64,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

impl Block {
    /// Where `at` is, with lines counted from the start of the block.
    pub(super) fn place(&self, at: usize, encoding: Encoding) -> Place {
        let line = 1 + count_lines(encoding.decode_lossy(&self.bytes[..at]).as_bytes());
        Place { line, offset: self.offset + at as u64 }
    }

    /// The refusal for a line of it that does not agree with `assumed`.
    pub(super) fn disagreement(&self, found: &Disagreement, assumed: Encoding) -> Refusal {
        let line = &self.bytes[found.line.clone()];
        Refusal::new(Cause::Disagrees(found.better, assumed))
            .at(self.place(found.line.start, assumed))
            .with_reading(assumed, line)
            .with_reading(found.better, line)
    }
}

/// What a block has become.
#[derive(Default)]
pub(super) struct Piece {
    /// None if it stays as it is.
    pub(super) text: Option<Vec<u8>>,
    /// How many bytes went each way, as in [`Fixed`](super::Fixed).
    pub(super) cesu8: u64,
    pub(super) fallback: u64,
    pub(super) replaced: u64,
    /// The first thing in the block that speaks against the plan.
    pub(super) objection: Option<Refusal>,
}

pub(super) fn count_lines(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

/// Calls `work` on any thread for each block after the first `skip` bytes, which are in `encoding`,
/// and `merge` on this one, in order. The lines of a stream go on as soon as they come.
pub(super) fn for_each_block<T: Send>(
    input: &mut Input<'_>,
    skip: usize,
    encoding: Encoding,
    work: impl Fn(&Block) -> T + Sync,
    mut merge: impl FnMut(&Block, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let is_stream = matches!(input, Input::Stream(_));
    let mut reader = input.reader();
    reader.read_exact(&mut [0; 4][..skip]).map_err(Error::Read)?;
    let mut blocks = Blocks { reader, encoding, is_stream, rest: Vec::new(), offset: skip as u64 };
    let first = Block { is_first: true, ..blocks.next(Vec::new()).map_err(Error::Read)? };
    if first.is_last {
        return merge(&first, work(&first)).map(drop);
    }
    let ahead = if is_stream { 1 } else { 2 * rayon::current_num_threads() };
    ordered::scope(
        |(): &mut (), block: Block| (work(&block), block),
        |queue| {
            queue.push(first);
            let (mut spare, mut has_more) = (Vec::new(), true);
            loop {
                while has_more && queue.len() < ahead {
                    let block = blocks.next(mem::take(&mut spare)).map_err(Error::Read)?;
                    has_more = !block.is_last;
                    queue.push(block);
                }
                let Some((result, block)) = queue.pop() else { return Ok(()) };
                if merge(&block, result)?.is_break() {
                    return Ok(());
                }
                spare = block.bytes;
            }
        },
    )
}

struct Blocks<'a> {
    reader: Box<dyn BufRead + 'a>,
    encoding: Encoding,
    is_stream: bool,
    /// What was read past the last cut, from `offset` on.
    rest: Vec<u8>,
    offset: u64,
}

impl Blocks<'_> {
    fn next(&mut self, mut spare: Vec<u8>) -> io::Result<Block> {
        let cut = loop {
            let filled = self.rest.len();
            if filled == BLOCK_LEN + TAIL_LEN {
                break Some(cut(&self.rest[..BLOCK_LEN], self.encoding));
            }
            let piece = match self.reader.fill_buf() {
                Ok([]) => break None,
                Ok(piece) => &piece[..piece.len().min(BLOCK_LEN + TAIL_LEN - filled)],
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            self.rest.extend_from_slice(piece);
            self.reader.consume(self.rest.len() - filled);
            if let Some(end) =
                self.is_stream.then(|| memrchr(b'\n', &self.rest[filled..])).flatten()
            {
                break Some(filled + end + 1);
            }
        };
        let len = cut.unwrap_or(self.rest.len());
        spare.clear();
        spare.extend_from_slice(&self.rest[len..]);
        let mut bytes = mem::replace(&mut self.rest, spare);
        bytes.truncate(len);
        self.offset += len as u64;
        let offset = self.offset - len as u64;
        Ok(Block { bytes, offset, is_first: false, is_last: cut.is_none() })
    }
}

/// The best place to cut in the second half of `bytes`, which are in `encoding` or in UTF-8.
fn cut(bytes: &[u8], encoding: Encoding) -> usize {
    let half = bytes.len() / 2;
    if encoding.is_ascii_compatible() {
        // No encoding has a byte below the digits within a character.
        let gap = || bytes[half..].iter().rposition(|&byte| byte < b'0');
        if let Some(end) = memrchr(b'\n', &bytes[half..]).or_else(gap) {
            return half + end + 1;
        }
        // The two halves of a CESU-8 pair stay together.
        let starts = |&at: &usize| {
            !is_continuation(bytes[at]) && !matches!(bytes[at..], [0xED] | [0xED, 0xB0..=0xBF, ..])
        };
        let end = (bytes.len() - 8..bytes.len()).rfind(starts).unwrap_or(bytes.len());
        let is_multi_byte = !encoding.is_single_byte() && encoding != Encoding::UTF_8;
        if !is_multi_byte || utf8scan::is_valid(&bytes[..end]) {
            return end;
        }
    } else if let end @ 1.. = whole_characters(encoding, 0, &bytes[half..]).end {
        return half + end;
    }
    // Only decoding from the start shows whether the last character is whole.
    let mut last = 0..0;
    Decoder::new(encoding).decode_lossy(bytes, true, &mut Vec::new(), |error| last = error.bytes);
    if last.end == bytes.len() as u64 { half.max(last.start as usize) } else { bytes.len() }
}
