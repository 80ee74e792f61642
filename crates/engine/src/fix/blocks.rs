//! Cuts an input into blocks of whole lines, and works on them on all cores.

use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;

use memchr::{memchr_iter, memrchr};
use utf8scan::parallel::ordered;
use utf8scan_archive::Input;
use utf8scan_detect::{Decoder, Disagreement, Encoding, TAIL_LEN, whole_characters};
use utf8scan_scalar::is_continuation;

use super::outcome::Error;
use super::refusal::{Place, Reason, Refusal};

/// The most that a block holds before the last. Except in a stream, it holds at least half of this
/// and the last at least [`TAIL_LEN`], so that the labels at either end are in one piece.
const BLOCK_LEN: usize = 192 << 10;
const ROOM: usize = BLOCK_LEN + TAIL_LEN;

/// Part of a text. A character never straddles two, except in ISO-2022-JP.
pub(super) struct Block<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) offset: u64,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

impl Block<'_> {
    /// Where `at` is, with lines counted from the start of the block.
    pub(super) fn place(&self, at: usize, encoding: Encoding) -> Place {
        let line = 1 + count_lines(encoding.decode_lossy(&self.bytes[..at]).as_bytes());
        Place { line, offset: self.offset + at as u64 }
    }

    /// Where the line starts that `at` is in, in the `text` that the block has become.
    pub(super) fn line_of(&self, text: &[u8], at: usize) -> Place {
        let lines = count_lines(&text[..at]);
        let end = memchr_iter(b'\n', self.bytes).take(lines as usize).last();
        Place { line: 1 + lines, offset: self.offset + end.map_or(0, |end| end as u64 + 1) }
    }

    /// The refusal for a line of it that does not agree with `assumed`.
    pub(super) fn disagreement(&self, found: &Disagreement, assumed: Encoding) -> Refusal {
        let line = &self.bytes[found.line.clone()];
        let reason = if found.is_clear { Reason::Disagrees } else { Reason::Doubtful };
        Refusal::new(reason(found.better, assumed))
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
    work: impl Fn(&Block<'_>) -> T + Sync,
    mut merge: impl FnMut(&Block<'_>, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let is_stream = matches!(input, Input::Stream(_));
    let mut reader: Box<dyn Read> = match input {
        Input::Bytes(bytes) if bytes.len() <= ROOM => {
            let offset = skip as u64;
            let only = Block { bytes: &bytes[skip..], offset, is_first: true, is_last: true };
            return merge(&only, work(&only)).map(drop);
        }
        Input::Positioned(input) => Box::new(input.reader_from(0)),
        input => input.reader(),
    };
    reader.read_exact(&mut [0; 4][..skip]).map_err(Error::Read)?;
    let mut cutter = Cutter { reader, encoding, is_stream, rest: Vec::new() };
    let ahead = if is_stream { 1 } else { 2 * rayon::current_num_threads() };
    ordered::scope(
        |(): &mut (), job: Job| (work(&job.block()), job),
        |queue| {
            let (mut spare, mut offset, mut has_more) = (None, skip as u64, true);
            loop {
                while has_more && queue.len() < ahead {
                    let mut buffer = spare.take().unwrap_or_else(|| vec![0; ROOM]);
                    let (len, is_last) = cutter.fill(&mut buffer).map_err(Error::Read)?;
                    queue.push(Job {
                        buffer,
                        len,
                        offset,
                        is_first: offset == skip as u64,
                        is_last,
                    });
                    (offset, has_more) = (offset + len as u64, !is_last);
                }
                let Some((result, job)) = queue.pop() else { return Ok(()) };
                if merge(&job.block(), result)?.is_break() {
                    return Ok(());
                }
                spare = Some(job.buffer);
            }
        },
    )
}

/// A block in a buffer that is used again.
struct Job {
    buffer: Vec<u8>,
    len: usize,
    offset: u64,
    is_first: bool,
    is_last: bool,
}

impl Job {
    fn block(&self) -> Block<'_> {
        let Self { len, offset, is_first, is_last, .. } = *self;
        Block { bytes: &self.buffer[..len], offset, is_first, is_last }
    }
}

struct Cutter<'a> {
    reader: Box<dyn Read + 'a>,
    encoding: Encoding,
    is_stream: bool,
    /// What was read past the last cut.
    rest: Vec<u8>,
}

impl Cutter<'_> {
    /// Reads the next block, and returns its length and whether it is the last.
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<(usize, bool)> {
        let mut filled = self.rest.len();
        buffer[..filled].copy_from_slice(&self.rest);
        let len = loop {
            if filled == ROOM {
                break cut(&buffer[..BLOCK_LEN], self.encoding);
            }
            let start = filled;
            match self.reader.read(&mut buffer[filled..]) {
                Ok(0) => return Ok((filled, true)),
                Ok(len) => filled += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
            if self.is_stream
                && let Some(end) = memrchr(b'\n', &buffer[start..filled])
            {
                break start + end + 1;
            }
        };
        buffer[len..filled].clone_into(&mut self.rest);
        Ok((len, false))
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
