//! Sparse members, which are stored without their holes. They are read with the holes put back,
//! so that offsets are those of the extracted file.

use std::io::{self, BufRead, Read};

use tar::{GnuExtSparseHeader, GnuSparseHeader, Header};

use super::data::{Data, admit_metadata, bad_header, error};
use crate::io::{read_buffered, skip};
use crate::limits::Context;
use crate::sniff::tar_header::BLOCK_LEN;
use crate::{Error, ErrorKind};

const SUBJECT: &str = "sparse tar member";

fn bad_map() -> Error {
    ErrorKind::Corrupt("its map does not fit its data").of(SUBJECT)
}

/// Where the stored data belongs, as the archive gives it: not yet checked.
pub(super) struct Map {
    /// The offset and the length of each stretch of data, in turn.
    pub(super) numbers: Vec<u64>,
    pub(super) size: Option<u64>,
}

impl Map {
    /// Reads the map of GNU's old format: in the header, and in blocks that follow it.
    pub(super) fn of_gnu_header(
        header: &Header,
        data: &mut Data<'_>,
        context: Context<'_>,
    ) -> Result<Self, Error> {
        let gnu = header.as_gnu().ok_or_else(bad_map)?;
        let mut map = Self { numbers: Vec::new(), size: gnu.real_size().ok() };
        map.extend(&gnu.sparse).map_err(bad_header)?;
        let (mut is_continued, mut read) = (gnu.is_extended(), 0);
        while is_continued {
            read += BLOCK_LEN as u64;
            admit_metadata(read, context)?;
            let mut block = GnuExtSparseHeader::new();
            if data.read_block(block.as_mut_bytes())? < BLOCK_LEN {
                return Err(error(ErrorKind::EndsEarly));
            }
            map.extend(block.sparse()).map_err(bad_header)?;
            is_continued = block.is_extended();
        }
        Ok(map)
    }

    fn extend(&mut self, stretches: &[GnuSparseHeader]) -> io::Result<()> {
        for stretch in stretches.iter().filter(|stretch| !stretch.is_empty()) {
            self.numbers.extend([stretch.offset()?, stretch.length()?]);
        }
        Ok(())
    }

    /// Reads the map of PAX format 1.0: a count and then the numbers, one a line, in whole blocks.
    pub(super) fn of_data(
        size: Option<u64>,
        data: &mut Data<'_>,
        context: Context<'_>,
    ) -> Result<Self, Error> {
        const LONGEST_LINE: u64 = 21;
        let mut read = 0;
        let mut next_number = || {
            let mut line = Vec::new();
            read += data.take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            admit_metadata(read, context)?;
            line.strip_suffix(b"\n").and_then(decimal).ok_or_else(bad_map)
        };
        let count = next_number()?.saturating_mul(2);
        let numbers = (0..count).map(|_| next_number()).collect::<Result<_, _>>()?;
        let is_whole = skip(data, read.wrapping_neg() % BLOCK_LEN as u64)?;
        if is_whole { Ok(Self { numbers, size }) } else { Err(bad_map()) }
    }

    /// The lengths of holes and data in turn, if they are in order and take `stored` bytes.
    fn runs(&self, stored: u64) -> Option<Vec<u64>> {
        let (stretches, []) = self.numbers.as_chunks() else { return None };
        let (mut runs, mut end, mut data) = (Vec::new(), 0, 0);
        for &[offset, len] in stretches {
            runs.extend([offset.checked_sub(end)?, len]);
            end = offset.checked_add(len)?;
            data += len;
        }
        runs.push(self.size?.checked_sub(end)?);
        (data == stored).then_some(runs)
    }
}

pub(super) struct Sparse<'a> {
    data: &'a mut dyn BufRead,
    context: Context<'a>,
    runs: std::vec::IntoIter<u64>,
    in_hole: bool,
    left_in_run: u64,
}

impl<'a> Sparse<'a> {
    pub(super) fn new(
        map: Map,
        data: &'a mut Data<'_>,
        context: Context<'a>,
    ) -> Result<Self, Error> {
        let runs = map.runs(data.left).ok_or_else(bad_map)?;
        context.admit_expansion(runs.iter().step_by(2).sum(), SUBJECT)?;
        Ok(Self { data, context, runs: runs.into_iter(), in_hole: false, left_in_run: 0 })
    }
}

impl BufRead for Sparse<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        static ZEROS: [u8; 16 << 10] = [0; _];
        while self.left_in_run == 0 {
            let Some(run) = self.runs.next() else { return Ok(&[]) };
            (self.left_in_run, self.in_hole) = (run, !self.in_hole);
            if self.in_hole {
                self.context.count_expanded(run, SUBJECT)?;
            }
        }
        let bytes = if self.in_hole { &ZEROS } else { self.data.fill_buf()? };
        Ok(&bytes[..self.left_in_run.min(bytes.len() as u64) as usize])
    }

    fn consume(&mut self, len: usize) {
        self.left_in_run -= len as u64;
        if !self.in_hole {
            self.data.consume(len);
        }
    }
}

impl Read for Sparse<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}

pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}
