//! xz, block by block, as "The .xz File Format" lays it out.
//!
//! The library decodes and checks each block. It cannot say where one ends, nor check an index of
//! blocks that it has not seen itself, so that is done here.

use std::io::{self, BufRead, Read};

use super::Frames;
use super::lzma::Lzma;
use super::splittable::{Size, Splittable};
use super::stream::{Advance, Decompressor};
use crate::io::Peek;
use crate::limits::Context;
use crate::{Error, ErrorKind};

type StreamHeader = [u8; 12];

#[derive(Default)]
pub(super) struct Xz {
    header: StreamHeader,
    /// Has read `header` and whole blocks, unless a block is being decoded.
    library: Option<Lzma>,
    /// `None` between streams.
    index: Option<Index>,
    /// The current block so far, without its padding and check.
    block: Size,
    section: Section,
    /// The bytes of the section that the library has yet to read.
    left: u64,
}

/// The part of a block that is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    None,
    /// The header, or a chunk of LZMA2, which is the last filter of every block.
    Data,
    /// The end of the data, the padding and the check.
    Tail,
}

impl Decompressor for Xz {
    fn advance(
        &mut self,
        frames: &mut Frames,
        input: &mut Peek<'_>,
        context: Context<'_>,
    ) -> Result<bool, Error> {
        let subject = frames.subject;
        loop {
            if self.index.is_none() {
                if !frames.advance(input, context)? {
                    return Ok(false);
                }
                self.enter(input.array().map_err(|kind| kind.of(subject))?);
                self.library().map_err(|kind| kind.of(subject))?;
                self.index = Some(Index::default());
            }
            let Some(index) = self.index.take_if(|_| input.peek(1) == [0]) else { return Ok(true) };
            index.verify(input, &self.header).map_err(|kind| kind.of(subject))?;
        }
    }

    fn start(&mut self, input: &mut Peek<'_>) -> Result<(), ErrorKind> {
        self.library()?;
        self.left = header_len(*input.peek(1).first().ok_or(ErrorKind::EndsEarly)?) as u64;
        self.block = Size { stored: self.left, decoded: 0 };
        self.section = Section::Data;
        Ok(())
    }

    fn window(&self) -> u64 {
        self.library.as_ref().map_or(0, Lzma::window)
    }

    fn look_ahead(&mut self, input: &mut Peek<'_>) {
        if self.left > 0 || self.section == Section::Tail {
            return;
        }
        let len = |high, low| u64::from(u16::from_be_bytes([high, low])) + 1;
        self.left = match *input.peek(5) {
            [0, ..] => {
                self.section = Section::Tail;
                self.block.stored += 1;
                self.left = 1 + self.block.stored.wrapping_neg() % 4 + check_len(&self.header);
                return;
            }
            [1 | 2, high, low, ..] => 3 + len(high, low),
            [0x80..0xC0, _, _, high, low] => 5 + len(high, low),
            [0xC0..=0xFF, _, _, high, low] => 6 + len(high, low),
            // It is cut or damaged, as the library will find.
            _ => 5,
        };
        self.block.stored += self.left;
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8], filled: usize) -> Advance {
        let library = self.library.as_mut().expect("a block has been started");
        let input = &input[..self.left.min(input.len() as u64) as usize];
        let mut step = library.decode(input, buffer, filled);
        self.left -= step.consumed as u64;
        self.block.decoded += step.written as u64;
        // A filter may hold back output after the last byte of input.
        let is_flushed = filled + step.written < buffer.len();
        if self.section == Section::Tail && self.left == 0 && is_flushed && step.is_done.is_ok() {
            self.leave(self.block);
            step.is_done = Ok(true);
        }
        step
    }
}

impl Xz {
    fn library(&mut self) -> Result<(), ErrorKind> {
        if self.library.is_none() {
            self.library = Some(Lzma::xz(&self.header)?);
        }
        Ok(())
    }
}

impl Splittable for Xz {
    type EntryState = StreamHeader;
    type Exit = Size;

    const CAN_MERGE: bool = false;

    /// A block has no magic number, but its header has a checksum.
    fn find(bytes: &[u8], header: StreamHeader) -> Option<(usize, StreamHeader)> {
        let is_header = |&at: &usize| {
            let [size @ 2..=15, flags, ..] = bytes[at..] else { return false };
            let fields = bytes[at..].get(..header_len(size)).and_then(<[u8]>::split_last_chunk);
            flags & 0x3C == 0
                && fields.is_some_and(|(fields, crc)| crc32fast::hash(fields).to_le_bytes() == *crc)
        };
        (0..bytes.len()).find(is_header).map(|at| (at, header))
    }

    fn announced(head: &[u8], header: StreamHeader) -> Option<Size> {
        let [size @ 1..=255, 0xC0..=0xC3, ref rest @ ..] = *head else { return None };
        let mut numbers = rest.split_inclusive(|&byte| byte < 0x80).map(|digits| {
            digits.iter().take(9).rev().fold(0, |high, digit| high << 7 | u64::from(digit & 0x7F))
        });
        let data = numbers.next()?.next_multiple_of(4);
        let stored = header_len(size) as u64 + data + check_len(&header);
        Some(Size { stored, decoded: numbers.next()? })
    }

    fn entry(&self) -> StreamHeader {
        self.header
    }

    fn enter(&mut self, header: StreamHeader) {
        if self.header != header || self.section != Section::None {
            *self = Self { header, ..Self::default() };
        }
    }

    fn exit(&self) -> Size {
        self.block
    }

    fn leave(&mut self, block: Size) {
        self.section = Section::None;
        if let Some(index) = &mut self.index {
            index.add(block.stored + check_len(&self.header), block.decoded);
        }
    }
}

fn header_len(first_byte: u8) -> usize {
    (usize::from(first_byte) + 1) * 4
}

fn check_len(header: &StreamHeader) -> u64 {
    match header[7] & 0x0F {
        0 => 0,
        kind => 4 << ((kind - 1) / 3),
    }
}

/// What the index of a stream must hold. There is only one way to write it.
#[derive(Default)]
struct Index {
    blocks: u64,
    records: Digest,
}

impl Index {
    fn add(&mut self, unpadded_len: u64, decoded_len: u64) {
        self.blocks += 1;
        self.records.add_number(unpadded_len);
        self.records.add_number(decoded_len);
    }

    /// Reads the index and the footer.
    fn verify(self, input: &mut Peek<'_>, header: &StreamHeader) -> Result<(), ErrorKind> {
        let mut due = Digest::default();
        due.add(&[0]);
        due.add_number(self.blocks);
        due.crc.combine(&self.records.crc);
        due.len += self.records.len;
        due.add(&[0; 3][..(due.len.wrapping_neg() % 4) as usize]);

        let mut found = Digest::default();
        let mut index = input.take(due.len);
        while let bytes @ [_, ..] = index.fill_buf().map_err(|_: io::Error| ErrorKind::EndsEarly)? {
            found.add(bytes);
            let len = bytes.len();
            index.consume(len);
        }
        let end = input.array::<16>()?;

        let crc = due.crc.finalize();
        let fields = [&((due.len / 4) as u32).to_le_bytes(), &header[6..8]].concat();
        let fields_crc = crc32fast::hash(&fields);
        let due_end = [&crc.to_le_bytes()[..], &fields_crc.to_le_bytes(), &fields, b"YZ"].concat();
        let is_right = found.crc.finalize() == crc && end[..] == due_end;
        if is_right { Ok(()) } else { Err(ErrorKind::DATA_OR_CHECKSUM) }
    }
}

#[derive(Default)]
struct Digest {
    crc: crc32fast::Hasher,
    len: u64,
}

impl Digest {
    fn add(&mut self, bytes: &[u8]) {
        self.crc.update(bytes);
        self.len += bytes.len() as u64;
    }

    fn add_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.add(&[number as u8 | 0x80]);
            number >>= 7;
        }
        self.add(&[number as u8]);
    }
}
