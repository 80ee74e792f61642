//! bzip2.

use bzip2::{Decompress, Status};

use super::stream::{Decoder, Step};
use crate::ErrorKind;

pub(super) struct Bzip2(Decompress);

impl Bzip2 {
    pub(super) fn new() -> Self {
        Self(Decompress::new(false))
    }
}

impl Decoder for Bzip2 {
    fn start(&mut self, _: &[u8]) -> Result<(), ErrorKind> {
        *self = Self::new();
        Ok(())
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8]) -> Step {
        let (read, written) = (self.0.total_in(), self.0.total_out());
        let frame_ended = match self.0.decompress(input, buffer) {
            Ok(Status::MemNeeded) => Err(ErrorKind::out_of_memory()),
            Ok(status) => Ok(status == Status::StreamEnd),
            Err(_) => Err(ErrorKind::DATA_OR_CHECKSUM),
        };
        Step {
            consumed: (self.0.total_in() - read) as usize,
            output: 0..(self.0.total_out() - written) as usize,
            frame_ended,
        }
    }
}
