//! Cuts an input into blocks of whole lines, and works on them on all cores.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use memchr::{memchr_iter, memrchr};
use utf8scan::parallel::ordered;
use utf8scan_archive::read_at_least;
use utf8scan_detect::{Disagreement, Encoding, Label, TAIL_LEN, block_end};

use super::{Error, Fixed, Place, Reason, Refusal};
use crate::{Input, check::Ends};

/// The most that a block holds before the last. Except in a stream, it holds at least half of this
/// and the last at least [`TAIL_LEN`], so that the labels at either end are in one piece.
const BLOCK_LEN: usize = 192 << 10;
const ROOM: usize = BLOCK_LEN + TAIL_LEN;

/// Part of a text. A character never straddles two, except in ISO-2022-JP.
pub struct Block<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub offset: u64,
    pub is_first: bool,
    pub is_last: bool,
}

/// What a block has become. The places in it count lines from the start of the block.
#[derive(Default)]
pub struct NewBlock {
    /// None if it stays as it is.
    pub text: Option<Vec<u8>>,
    pub fixed: Fixed,
    /// The first thing in the block that speaks against the plan.
    pub objection: Option<Refusal>,
}

impl Block<'_> {
    /// Where `at` is, if the block is in `encoding`.
    pub fn place(&self, at: usize, encoding: Encoding) -> Place {
        let lines = Ends::of_lines(encoding.decode_lossy(&self.bytes[..at]).as_bytes());
        Place { line: 1 + lines.count, offset: self.offset + at as u64 }
    }

    /// The refusal of the line that `at` is in, in the `text` that the block has become.
    pub fn at_line(&self, text: &[u8], at: usize, reason: Reason) -> Refusal {
        let lines = Ends::of_lines(&text[..at]).count;
        let end = memchr_iter(b'\n', &self.bytes).take(lines as usize).last();
        let offset = self.offset + end.map_or(0, |end| end as u64 + 1);
        Refusal::new(reason).at(Place { line: 1 + lines, offset })
    }

    /// The refusal for a line of it that does not agree with `assumed`.
    pub fn disagreement(&self, found: Disagreement, assumed: Encoding) -> Refusal {
        let reason = if found.is_clear { Reason::Disagrees } else { Reason::Doubtful };
        let (place, line) = (self.place(found.line.start, assumed), &self.bytes[found.line]);
        let refusal = Refusal::new(reason(found.better, assumed)).at(place);
        refusal.with_readings([assumed, found.better], line)
    }

    /// Rule 1, for bytes of it that would be `lost`.
    pub fn undecodable(&self, lost: Range<usize>, label: Label) -> Refusal {
        let place = self.place(lost.start, label.encoding());
        Refusal::new(Reason::Undecodable(self.bytes[lost].into(), label)).at(place)
    }
}

/// Calls `work` on any thread for each block after the first `skip` bytes, and `merge` on this one,
/// in order. The text is in `encoding` or, if it `is_mixed`, partly in UTF-8. The lines of a stream
/// go on as soon as they come, and the blocks of ISO-2022-JP are worked on one after the other.
pub fn for_each_block<T: Send>(
    input: &mut Input<'_>,
    skip: usize,
    (encoding, is_mixed): (Encoding, bool),
    work: impl Fn(&Block<'_>) -> T + Sync,
    mut merge: impl FnMut(&Block<'_>, T) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let (is_stream, offset) = (matches!(input, Input::Stream(_)), skip as u64);
    let mut reader: Box<dyn Read> = match input {
        Input::Bytes(bytes) if bytes.len() <= ROOM => {
            let only = Block { bytes: bytes[skip..].into(), offset, is_first: true, is_last: true };
            return merge(&only, work(&only)).map(drop);
        }
        Input::Positioned(input) => Box::new(input.reader_from(0)),
        input => input.reader(),
    };
    reader.read_exact(&mut [0; 4][..skip])?;
    // `rest` is what was read past the last cut.
    let (mut next, mut rest, spare) = (Some(offset), Vec::new(), Cell::new(Vec::new()));
    let mut read = || {
        let Some(start) = next.take() else { return Ok(None) };
        let (mut bytes, mut filled) = (spare.take(), rest.len());
        bytes.resize(ROOM, 0);
        bytes[..filled].copy_from_slice(&rest);
        let (len, is_last) = loop {
            let more = read_at_least(&mut reader, &mut bytes[filled..], 1)?;
            let after_line = is_stream.then(|| memrchr(b'\n', more)).flatten();
            let (line_end, is_last) = (after_line.map(|at| filled + at + 1), more.is_empty());
            filled += more.len();
            match line_end {
                Some(end) => break (end, false),
                None if is_last => break (filled, true),
                None if filled < ROOM => {}
                None => break (block_end(encoding, is_mixed, &bytes[..BLOCK_LEN]), false),
            }
        };
        bytes[len..filled].clone_into(&mut rest);
        bytes.truncate(len);
        next = (!is_last).then_some(start + len as u64);
        Ok(Some(Block { bytes: bytes.into(), offset: start, is_first: start == offset, is_last }))
    };
    let blocks = std::iter::from_fn(|| read().transpose());
    let is_serial = is_stream || encoding == Encoding::ISO_2022_JP;
    let ahead = if is_serial { 1 } else { 2 * rayon::current_num_threads() };
    let work = |(): &mut (), block: io::Result<Block<'static>>| block.map(|it| (work(&it), it));
    let flow = ordered::map(blocks, ahead, &mut (), work, |done| {
        let (result, block) = done.map_or_else(|error| Break(Err(error.into())), Continue)?;
        merge(&block, result).map_or_else(|error| Break(Err(error)), |flow| flow.map_break(Ok))?;
        spare.set(block.bytes.into_owned());
        Continue(())
    });
    flow.break_value().unwrap_or(Ok(()))
}
