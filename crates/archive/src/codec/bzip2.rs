//! bzip2, block by block. A block may start at any bit.
//!
//! mibz2 decodes a block whole. libbz2 streams the rare ones that it refuses, which are randomised,
//! or would need up to 46 MB for, which are full of runs.

use std::io::BufRead;
use std::mem;

use bzip2::{Decompress, Status};
use mibz2::Kernels;
use mibz2::bits::Bits;
use mibz2::block::{BLOCK_MAGIC, END_MAGIC, Item, Symbols, read_item};
use mibz2::bwt::{InverseBwt, Segmented};

use super::frames::{Frames, SETUP_COST};
use super::splittable::Splittable;
use super::stream::{Advance, Decompressor};
use crate::io::Peek;
use crate::limits::Context;
use crate::{Error, ErrorKind};

const DAMAGED: ErrorKind = ErrorKind::DATA_OR_CHECKSUM;

/// A block holds 900,000 codes of at most 20 bits, and its tables.
const MAX_STORED_LEN: usize = 4 << 20;
/// The most that runs may add to a block that is decoded whole.
const MAX_RUNS_LEN: u32 = 2 << 20;
/// The bits of a magic number and a checksum, which start a block and end a stream.
const MARK_BITS: u64 = 48 + 32;

#[derive(Default)]
pub(super) struct Bzip2 {
    entry: EntryState,
    /// Over the blocks of this stream.
    stream_crc: u32,
    block_crc: u32,
    /// That of the last block.
    stored_len: Option<usize>,
    stages: Stages,
    output: Option<BlockOutput>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct EntryState {
    /// The stream's block size in units of 100,000 bytes, or 0 between streams.
    level: u8,
    /// How many bits of the next byte belong to what came before.
    bit: u8,
}

enum BlockOutput {
    Whole { read: usize, is_right: bool },
    Streamed { library: Decompress, stream: Vec<u8> },
}

impl Decompressor for Bzip2 {
    fn advance(
        &mut self,
        frames: &mut Frames,
        input: &mut Peek<'_>,
        context: Context<'_>,
    ) -> Result<bool, Error> {
        let subject = frames.subject;
        loop {
            if self.entry.level == 0 {
                if !frames.advance(input, context)? {
                    return Ok(false);
                }
                let header = input.array().map_err(|kind| kind.of(subject))?;
                let [b'B', b'Z', b'h', digit @ b'1'..=b'9'] = header else {
                    return Err(DAMAGED.of(subject));
                };
                (self.entry.level, self.stream_crc) = (digit - b'0', 0);
            }
            let mut bits = Bits::at(input.peek(11), self.entry.bit.into());
            let (magic, crc) = read_mark(&mut bits);
            if bits.overran() {
                return Err(ErrorKind::EndsEarly.of(subject));
            } else if magic != END_MAGIC {
                return context.count_expanded(SETUP_COST, subject).map(|()| true);
            } else if crc != self.stream_crc {
                return Err(DAMAGED.of(subject));
            }
            let len = bits.bit_pos().div_ceil(8);
            input.consume(len as usize);
            self.entry = EntryState::default();
        }
    }

    fn start(&mut self, input: &mut Peek<'_>) -> Result<(), ErrorKind> {
        // Only reading a block tells its length. Most are about as long as the one before.
        let mut wanted =
            self.stored_len.map_or(512 << 10, |len| (2 * len + 4096).min(MAX_STORED_LEN));
        let (bytes, block) = loop {
            let bytes = input.peek(wanted);
            match BwtBlock::read(bytes, self.entry, mem::take(&mut self.stages.symbols)) {
                Ok(block) => break (bytes, block),
                Err(_) if bytes.len() == MAX_STORED_LEN => return Err(DAMAGED),
                Err(ErrorKind::EndsEarly) if bytes.len() == wanted => {
                    wanted = (4 * wanted).min(MAX_STORED_LEN);
                }
                Err(kind) => return Err(kind),
            }
        };
        let crc = block.symbols.crc;
        let computed =
            if block.is_randomised { None } else { self.stages.decode(&block.symbols)? };
        self.output = Some(match computed {
            Some(computed) => BlockOutput::Whole { read: 0, is_right: computed == crc },
            None => {
                let stream = lone_stream(bytes, self.entry, block.end, crc);
                BlockOutput::Streamed { library: Decompress::new(false), stream }
            }
        });
        self.stages.symbols = block.symbols.syms;
        self.stored_len = Some(block.end as usize / 8);
        input.consume(block.end as usize / 8);
        self.leave((block.end as u8 % 8, crc));
        Ok(())
    }

    fn decode(&mut self, _: &[u8], buffer: &mut [u8], filled: usize) -> Advance {
        let buffer = &mut buffer[filled..];
        let (written, is_done) = match self.output.as_mut().expect("a block has been started") {
            BlockOutput::Whole { read, is_right } => {
                let rest = &self.stages.text[*read..];
                let len = rest.len().min(buffer.len());
                buffer[..len].copy_from_slice(&rest[..len]);
                *read += len;
                let is_done = len == rest.len();
                (len, if is_done && !*is_right { Err(DAMAGED) } else { Ok(is_done) })
            }
            BlockOutput::Streamed { library, stream } => {
                let before = library.total_out();
                let status = library.decompress(&stream[library.total_in() as usize..], buffer);
                let is_done = match status {
                    Ok(Status::MemNeeded) => Err(ErrorKind::out_of_memory()),
                    Ok(status) => Ok(status == Status::StreamEnd),
                    Err(_) => Err(DAMAGED),
                };
                ((library.total_out() - before) as usize, is_done)
            }
        };
        Advance { consumed: 0, written, is_done }
    }
}

impl Splittable for Bzip2 {
    type EntryState = EntryState;
    /// The bit at which a block ends, and its checksum.
    type Exit = (u8, u32);

    const CAN_MERGE: bool = false;
    const LOOK_AHEAD: u64 = 2 << 20;

    fn find(bytes: &[u8], entry: EntryState) -> Option<(usize, EntryState)> {
        // The second byte lies wholly within the magic number, so it has one of eight values.
        let mut bit_of_second_byte = [None; 256];
        (0..8).for_each(|bit| {
            bit_of_second_byte[(BLOCK_MAGIC >> (32 + bit)) as u8 as usize] = Some(bit)
        });
        bytes.windows(7).enumerate().find_map(|(at, window)| {
            let bit: u8 = bit_of_second_byte[usize::from(window[1])]?;
            let (magic, _) = read_mark(&mut Bits::at(window, bit.into()));
            (magic == BLOCK_MAGIC).then_some((at, EntryState { bit, ..entry }))
        })
    }

    fn entry(&self) -> EntryState {
        self.entry
    }

    fn enter(&mut self, entry: EntryState) {
        self.entry = entry;
    }

    fn exit(&self) -> (u8, u32) {
        (self.entry.bit, self.block_crc)
    }

    fn leave(&mut self, (bit, crc): (u8, u32)) {
        (self.entry.bit, self.block_crc) = (bit, crc);
        self.stream_crc = self.stream_crc.rotate_left(1) ^ crc;
    }
}

fn read_mark(bits: &mut Bits<'_>) -> (u64, u32) {
    (u64::from(bits.bits(24)) << 24 | u64::from(bits.bits(24)), bits.bits(32))
}

/// A block with its Huffman codes undone.
struct BwtBlock {
    symbols: Symbols,
    is_randomised: bool,
    /// In bits, from the start of its first byte.
    end: u64,
}

impl BwtBlock {
    fn read(bytes: &[u8], entry: EntryState, buffer: Vec<u16>) -> Result<Self, ErrorKind> {
        let mut bits = Bits::at(bytes, entry.bit.into());
        match read_item(&mut bits, entry.level.into(), buffer) {
            _ if bits.overran() => Err(ErrorKind::EndsEarly),
            Ok(Item::Block(symbols)) => {
                Ok(Self { symbols, is_randomised: false, end: bits.bit_pos() })
            }
            // Its codes are like any others, and tell where it ends.
            Err((mibz2::ErrorKind::Randomised, buffer)) => {
                let (mut plain, flag) =
                    (bytes.to_vec(), MARK_BITS as usize + usize::from(entry.bit));
                plain[flag / 8] ^= 0x80 >> (flag % 8);
                Self::read(&plain, entry, buffer).map(|block| Self { is_randomised: true, ..block })
            }
            // A code of up to 20 bits may have been cut.
            _ if bits.bit_pos() + 20 > 8 * bytes.len() as u64 => Err(ErrorKind::EndsEarly),
            _ => Err(DAMAGED),
        }
    }
}

/// A stream of only the block that `bytes` hold up to the bit `end`.
fn lone_stream(bytes: &[u8], entry: EntryState, end: u64, crc: u32) -> Vec<u8> {
    let mut stream = vec![b'B', b'Z', b'h', b'0' + entry.level];
    let mut bits = Bits::at(bytes, entry.bit.into());
    let len = end - u64::from(entry.bit);
    stream.extend((0..len / 8).map(|_| bits.bits(8) as u8));
    let odd = len % 8;
    let last = u128::from(bits.bits(8) >> (8 - odd));
    let tail = last << MARK_BITS | u128::from(END_MAGIC) << 32 | u128::from(crc);
    stream.extend(&(tail << (128 - MARK_BITS - odd)).to_be_bytes()[..11]);
    stream
}

/// The buffers that a block passes through, about 10 MB in all.
#[derive(Default)]
struct Stages {
    symbols: Vec<u16>,
    last_column: Vec<u8>,
    inverse: Segmented,
    inversions: u32,
    runs: Vec<u8>,
    text: Vec<u8>,
}

impl Stages {
    /// Leaves the block in `text` and returns its checksum, unless it is too long for that.
    fn decode(&mut self, block: &Symbols) -> Result<Option<u32>, ErrorKind> {
        let (kernels, mut counts) = (Kernels::detect(), [0; 256]);
        let len = mibz2::mtf::mtf(block, &mut self.last_column, &mut counts, kernels);
        if !len.is_ok_and(|len| (block.orig_ptr as usize) < len) {
            return Err(DAMAGED);
        }
        // Each of its 512 buffers keeps the largest size that it ever had.
        self.inversions = (self.inversions + 1) % 32;
        if self.inversions == 0 {
            self.inverse = Segmented::default();
        }
        self.inverse.invert(&self.last_column, &counts, block.orig_ptr, &mut self.runs);
        if most_added_by_runs(&self.runs) > MAX_RUNS_LEN {
            return Ok(None);
        }
        self.text.clear();
        mibz2::rle::unrle(&self.runs, &mut self.text, kernels).map_err(|_| DAMAGED)?;
        Ok(Some(mibz2::crc::crc32(&self.text, kernels)))
    }
}

/// Four equal bytes are followed by how many more there are. Without branches, this vectorises.
fn most_added_by_runs(bytes: &[u8]) -> u32 {
    let from = |start| bytes.get(start..).unwrap_or_default();
    let fives = bytes.iter().zip(from(1)).zip(from(2)).zip(from(3)).zip(from(4));
    let added =
        fives.map(|((((a, b), c), d), &more)| more * u8::from((a == b) & (b == c) & (c == d)));
    added.map(u32::from).sum()
}
