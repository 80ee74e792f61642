//! Zstandard.

use zstd_safe::zstd_sys::ZSTD_ErrorCode as Code;
use zstd_safe::{DCtx, DParameter, ErrorCode, InBuffer, OutBuffer};

use super::frames::FRAME_HEAD_LEN;
use super::splittable::Framed;
use super::stream::{Advance, Decompressor};
use crate::io::Peek;
use crate::{Codec, ErrorKind};

/// The largest window that the library can use, as with `zstd --long=31`. Its default is 27.
const WINDOW_LOG_MAX: u32 = if usize::BITS >= 64 { 31 } else { 30 };

pub(super) struct Zstd {
    decoder: DCtx<'static>,
    /// How much input the library wants next. Given no more, it checks a frame's checksum in a
    /// call of its own, so a wrong one does not take the last block with it.
    wanted: usize,
    window: u64,
}

impl Default for Zstd {
    fn default() -> Self {
        Self { decoder: DCtx::create(), wanted: 0, window: 0 }
    }
}

impl Framed for Zstd {
    const MAGIC: &[u8] = Codec::Zstd.magic();
}

impl Decompressor for Zstd {
    fn start(&mut self, input: &mut Peek<'_>) -> Result<(), ErrorKind> {
        self.window = window_size(input.peek(FRAME_HEAD_LEN));
        self.wanted = self.decoder.init().map_err(describe)?;
        self.decoder.set_parameter(DParameter::WindowLogMax(WINDOW_LOG_MAX)).map_err(describe)?;
        Ok(())
    }

    fn window(&self) -> u64 {
        self.window
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8], filled: usize) -> Advance {
        let mut input = InBuffer::around(&input[..input.len().min(self.wanted)]);
        let mut output = OutBuffer::around(&mut buffer[filled..]);
        let result = self.decoder.decompress_stream(&mut output, &mut input);
        self.wanted = result.unwrap_or(0);
        Advance {
            consumed: input.pos(),
            written: output.pos(),
            is_done: result.map(|wanted| wanted == 0).map_err(describe),
        }
    }
}

/// The history that a frame needs, from its header (RFC 8878, section 3.1.1.1).
fn window_size(head: &[u8]) -> u64 {
    let content = zstd_safe::get_frame_content_size(head).ok().flatten();
    match *head {
        [_, _, _, _, descriptor, window, ..] if descriptor & 0x20 == 0 => {
            let base = 1u64 << (10 + (window >> 3));
            (base + base / 8 * u64::from(window & 7)).min(content.unwrap_or(u64::MAX))
        }
        _ => content.unwrap_or(0),
    }
}

fn describe(error: ErrorCode) -> ErrorKind {
    let is = |code| zstd_safe::is_error_kind(error, code);
    if is(Code::ZSTD_error_checksum_wrong) {
        ErrorKind::Checksum
    } else if is(Code::ZSTD_error_dictionary_wrong) {
        ErrorKind::UnsupportedFeature("a separate dictionary")
    } else if is(Code::ZSTD_error_frameParameter_windowTooLarge) {
        ErrorKind::UnsupportedFeature("a window of more than 2 GiB")
    } else if is(Code::ZSTD_error_memory_allocation) {
        ErrorKind::out_of_memory()
    } else {
        ErrorKind::UNDECODABLE
    }
}
