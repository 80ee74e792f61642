//! Cuts an input into blocks of whole lines, and works on them on all cores.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::{borrow::Cow, cell::Cell, iter, ops::Range};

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
#[derive(Default)]
pub struct Block<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub offset: u64,
    pub is_first: bool,
    pub is_last: bool,
    /// Empty memory for its new text. Fresh memory costs more in page faults than a repair does.
    pub spare: Cell<Vec<u8>>,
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
            let (bytes, spare) = (bytes[skip..].into(), Cell::default());
            let only = Block { bytes, offset, is_first: true, is_last: true, spare };
            return merge(&only, work(&only)).map(drop);
        }
        Input::Positioned(input) => Box::new(input.reader_from(0)),
        input => input.reader(),
    };
    reader.read_exact(&mut [0; 4][..skip])?;
    let cut = &|bytes: &[u8]| block_end(encoding, is_mixed, bytes);
    let mut cutter = Cutter { reader, is_stream, cut, rest: Vec::new(), next: Some(offset) };
    // A block that has been merged gives its memory to the next.
    let used = Cell::new(Block::default());
    let next = || cutter.next.take().map(|at| cutter.read(at, at == offset, used.take()));
    let is_serial = is_stream || encoding == Encoding::ISO_2022_JP;
    let ahead = if is_serial { 1 } else { 2 * rayon::current_num_threads() };
    let work = |(): &mut (), block: io::Result<Block<'static>>| block.map(|it| (work(&it), it));
    let mut merge = |done: io::Result<(T, Block<'static>)>| {
        let (result, block) = done?;
        merge(&block, result).inspect(|_| used.set(block))
    };
    let flow = ordered::map(iter::from_fn(next), ahead, &mut (), work, |done| match merge(done) {
        Ok(Continue(())) => Continue(()),
        ended => Break(ended.map(drop)),
    });
    flow.break_value().unwrap_or(Ok(()))
}

struct Cutter<'a> {
    reader: Box<dyn Read + 'a>,
    is_stream: bool,
    cut: &'a dyn Fn(&[u8]) -> usize,
    /// What was read past the last cut.
    rest: Vec<u8>,
    /// The offset of the next block, if there is one.
    next: Option<u64>,
}

impl Cutter<'_> {
    fn read<'b>(&mut self, offset: u64, is_first: bool, used: Block<'b>) -> io::Result<Block<'b>> {
        let (mut room, mut filled) = (used.bytes.into_owned(), self.rest.len());
        room.resize(ROOM, 0);
        room[..filled].copy_from_slice(&self.rest);
        let (len, is_last) = loop {
            let (start, more) = (filled, read_at_least(&mut self.reader, &mut room[filled..], 1)?);
            filled += more.len();
            match self.is_stream.then(|| memrchr(b'\n', more)).flatten() {
                Some(at) => break (start + at + 1, false),
                None if filled == start => break (filled, true),
                None if filled == ROOM => break ((self.cut)(&room[..BLOCK_LEN]), false),
                None => {}
            }
        };
        room[len..filled].clone_into(&mut self.rest);
        room.truncate(len);
        self.next = (!is_last).then_some(offset + len as u64);
        Ok(Block { bytes: room.into(), offset, is_first, is_last, ..used })
    }
}
