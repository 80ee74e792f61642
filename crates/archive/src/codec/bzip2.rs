//! bzip2.

use bzip2::{Decompress, Status};

use super::stream::{Decoder, Step};
use crate::ErrorKind;

/// The header of a frame with the smallest blocks.
const SMALL_HEADER: &[u8] = b"BZh1";

/// A frame that ends within this many bytes is short.
const SHORT_FRAME: usize = 1024;

/// `None` until the frame has been tried as a short one.
pub(super) struct Bzip2(Option<Decompress>);

impl Bzip2 {
    pub(super) fn new() -> Self {
        Self(None)
    }
}

impl Decoder for Bzip2 {
    fn start(&mut self, _: &[u8]) -> Result<(), ErrorKind> {
        *self = Self::new();
        Ok(())
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8]) -> Step {
        if self.0.is_none()
            && let Some(step) = decode_short_frame(input, buffer)
        {
            return step;
        }
        step(self.0.get_or_insert_with(|| Decompress::new(false)), input, buffer)
    }
}

/// The library clears room for the largest block that the header allows, which takes far longer
/// than a short frame does. So the frame is first tried under the smallest limit: if it decodes
/// to its end like that, the limit made no difference.
fn decode_short_frame(input: &[u8], buffer: &mut [u8]) -> Option<Step> {
    let [b'B', b'Z', b'h', b'1'..=b'9', body @ ..] = input else { return None };
    let frame = [SMALL_HEADER, &body[..body.len().min(SHORT_FRAME)]].concat();
    let step = step(&mut Decompress::new(false), &frame, buffer);
    matches!(step.frame_ended, Ok(true)).then_some(step)
}

fn step(decoder: &mut Decompress, input: &[u8], buffer: &mut [u8]) -> Step {
    let (read, written) = (decoder.total_in(), decoder.total_out());
    let frame_ended = match decoder.decompress(input, buffer) {
        Ok(Status::MemNeeded) => Err(ErrorKind::out_of_memory()),
        Ok(status) => Ok(status == Status::StreamEnd),
        Err(_) => Err(ErrorKind::DATA_OR_CHECKSUM),
    };
    Step {
        consumed: (decoder.total_in() - read) as usize,
        output: 0..(decoder.total_out() - written) as usize,
        frame_ended,
    }
}
