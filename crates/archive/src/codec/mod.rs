//! Decompression: any number of frames as one stream, with nothing but zeros after the last.
//!
//! The libraries decode one frame at a time. What lies between and after frames is judged here,
//! because each library's own answer is different, and most are silent.

mod bzip2;
mod deflate;
mod lz4;
mod stream;
mod xz;
mod zstd;

use std::io::BufRead;

use crate::io::{Peek, skip, skip_zeros};
use crate::limits::Context;
use crate::{Codec, Error, ErrorKind, Format};
pub(crate) use deflate::{Deflate, Deflate64};
pub(crate) use stream::Decompressed;
pub(crate) use xz::Lzma;

pub(crate) const LZ4_LEGACY_MAGIC: &[u8] = b"\x02\x21\x4C\x18";

/// Enough to hold the header of a frame of any codec.
const FRAME_HEAD_LEN: usize = 24;

/// What starting a bzip2 or LZ4 frame counts as, in bytes of output. Their libraries clear up to
/// 4 MiB for each, so a small input could otherwise expand to hours of empty frames. The shortest
/// frame has 11 bytes, so this alone never reaches the default ratio.
const FRAME_SETUP_COST: u64 = 64 << 10;

/// The bytes that `input` decompresses to.
pub(crate) fn decompress<'a>(
    codec: Codec,
    input: &'a mut dyn BufRead,
    context: Context<'a>,
) -> Box<dyn BufRead + 'a> {
    let frames = Frames::new(Format::Compressed(codec).name(), Some(codec));
    match codec {
        Codec::Gzip => Decompressed::boxed(Deflate::gzip(), frames, input, context),
        Codec::Zstd => Decompressed::boxed(zstd::Zstd::new(context), frames, input, context),
        Codec::Xz => Decompressed::boxed(Lzma::xz(context), frames, input, context),
        Codec::Bzip2 => Decompressed::boxed(bzip2::Bzip2::new(), frames, input, context),
        Codec::Lz4 => Box::new(lz4::Lz4::new(frames, input, context)),
    }
}

impl Codec {
    /// What a frame starts with.
    pub(crate) fn magic(self) -> &'static [u8] {
        match self {
            Self::Gzip => b"\x1F\x8B",
            Self::Zstd => b"\x28\xB5\x2F\xFD",
            Self::Xz => b"\xFD7zXZ\0",
            Self::Bzip2 => b"BZh",
            Self::Lz4 => b"\x04\x22\x4D\x18",
        }
    }

    #[inline]
    pub(crate) fn has_magic(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic()) || self == Self::Lz4 && bytes.starts_with(LZ4_LEGACY_MAGIC)
    }
}

/// Whether `bytes` start with the frame in which zstd and LZ4 keep metadata.
pub(crate) fn is_skippable_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..])
}

/// Finds the frames of a stream.
pub(crate) struct Frames {
    subject: &'static str,
    /// `None` for a zip member's bare stream, which is one frame without a magic number.
    codec: Option<Codec>,
    started: bool,
}

impl Frames {
    pub(crate) fn new(subject: &'static str, codec: Option<Codec>) -> Self {
        Self { subject, codec, started: false }
    }

    /// Moves `input` from the end of a frame to the start of the next. False if there is none.
    fn advance(&mut self, input: &mut Peek<'_>, context: Context<'_>) -> Result<bool, Error> {
        loop {
            let is_first = !std::mem::replace(&mut self.started, true);
            if !is_first && skip_zeros(input)? {
                return Ok(false);
            }
            let head = input.peek(FRAME_HEAD_LEN);
            if matches!(self.codec, Some(Codec::Zstd | Codec::Lz4)) && is_skippable_frame(head) {
                let len = head[4..].first_chunk().map_or(0, |&len| u32::from_le_bytes(len));
                if !skip(input, 8 + u64::from(len))? {
                    return Err(ErrorKind::EndsEarly.of(self.subject));
                }
            } else if is_first || self.codec.is_some_and(|codec| codec.has_magic(head)) {
                if matches!(self.codec, Some(Codec::Bzip2 | Codec::Lz4)) {
                    context.count_expanded(FRAME_SETUP_COST, self.subject)?;
                }
                return Ok(true);
            } else {
                return Err(ErrorKind::TrailingBytes.of(self.subject));
            }
        }
    }
}
