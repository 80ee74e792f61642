//! What may lie between the members of a tar, and after the last.
//!
//! POSIX ends an archive with two blocks of zeros, and leaves the rest of that record undefined.
//! Some writers put one such block, or none.

use tar::Header;

use super::data::{Data, bad_header, error};
use crate::codec::Seal;
use crate::sniff::tar_header::{BLOCK_LEN, is_intact_header};
use crate::{Error, ErrorKind, Format, sniff};

/// The blocks in a record of the usual size.
const RECORD_BLOCKS: u64 = 20;

/// Whether `head` starts as an empty tar does.
pub(crate) fn starts_with_end_marker(head: &[u8]) -> bool {
    head.starts_with(&[0; BLOCK_LEN])
}

/// What comes after a member.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    Header,
    /// Bytes that fill the last record.
    Leftovers,
    End,
}

pub(super) struct Framing {
    seal: Seal,
    /// The block at which this archive starts, which is not the first if it was joined to another.
    start: u64,
    /// The number and the bytes of the last header at each place in a record.
    headers: Vec<(u64, [u8; BLOCK_LEN])>,
    /// Whether leftovers have just been reported, so that the end marker is behind.
    has_ended: bool,
}

impl Framing {
    pub(super) fn new(seal: Seal) -> Self {
        let headers = vec![(0, [0; BLOCK_LEN]); RECORD_BLOCKS as usize];
        Self { seal, start: 0, headers, has_ended: false }
    }

    /// Reads up to the next header, which it leaves in `header`, or to the end.
    pub(super) fn next(&mut self, data: &mut Data<'_>, header: &mut Header) -> Result<Gap, Error> {
        let first = data.blocks;
        let mut zeros = if std::mem::take(&mut self.has_ended) { 2 } else { 0 };
        let record_end = if zeros > 0 { first } else { self.end_of_record(first + 1) };
        loop {
            let number = data.blocks;
            let len = data.read_block(header.as_mut_bytes())?;
            let block = &header.as_bytes()[..len];
            let may_be_leftover = zeros > 0 && number < record_end && len == BLOCK_LEN;
            if may_be_leftover && self.is_stale(number, header) {
                return self.leftovers(data, header, zeros, record_end);
            } else if is_intact_header(block) {
                if zeros > 0 {
                    self.start = number;
                }
                self.headers[(number % RECORD_BLOCKS) as usize] = (number, *header.as_bytes());
                return Ok(Gap::Header);
            }
            let kind = match (len, is_zero(block), zeros) {
                (BLOCK_LEN, true, _) => {
                    zeros += 1;
                    continue;
                }
                (0, _, 1..) | (_, true, 2..) => return Ok(Gap::End),
                (0, _, 0) if self.seal.holds() => return Ok(Gap::End),
                (0, _, 0) => ErrorKind::NoEndMarker,
                _ if may_be_leftover && !is_archive(block) => {
                    return self.leftovers(data, header, zeros, record_end);
                }
                (_, _, 2..) => ErrorKind::TrailingBytes,
                (BLOCK_LEN, ..) => return Err(bad_header(())),
                _ => ErrorKind::EndsEarly,
            };
            return Err(error(kind));
        }
    }

    /// Reads the rest of the last record, after `zeros` blocks of zeros and one of something else.
    fn leftovers(
        &mut self,
        data: &mut Data<'_>,
        header: &mut Header,
        zeros: u64,
        record_end: u64,
    ) -> Result<Gap, Error> {
        let refusal = || if zeros < 2 { bad_header(()) } else { error(ErrorKind::TrailingBytes) };
        let mut last_zeros = 0;
        while data.blocks < record_end {
            let number = data.blocks;
            let len = data.read_block(header.as_mut_bytes())?;
            if len == 0 {
                break;
            }
            last_zeros = if is_zero(header.as_bytes()) { last_zeros + 1 } else { 0 };
            // One block of zeros with a true end marker after it was a header that got wiped.
            let was_wiped = zeros < 2 && last_zeros == 2;
            let is_member = is_intact_header(header.as_bytes()) && !self.is_stale(number, header);
            if len < BLOCK_LEN || was_wiped || is_member {
                return Err(refusal());
            }
        }
        if zeros < 2 && !data.input.fill_buf()?.is_empty() {
            return Err(refusal());
        }
        self.has_ended = true;
        Ok(Gap::Leftovers)
    }

    /// The first block after the record that holds block `number`.
    fn end_of_record(&self, number: u64) -> u64 {
        self.start + (number + 1 - self.start).next_multiple_of(RECORD_BLOCKS)
    }

    /// Whether `header` is still there from the record before, in a writer's buffer.
    fn is_stale(&self, number: u64, header: &Header) -> bool {
        number >= self.start + RECORD_BLOCKS
            && self.headers[(number % RECORD_BLOCKS) as usize]
                == (number - RECORD_BLOCKS, *header.as_bytes())
            && is_intact_header(header.as_bytes())
    }
}

fn is_zero(block: &[u8]) -> bool {
    block.iter().fold(0, |bits, byte| bits | byte) == 0
}

fn is_archive(block: &[u8]) -> bool {
    !matches!(sniff(block), None | Some(Format::Binary(_)))
}
