//! Decompression: any number of frames as one stream, with nothing but zeros after the last.
//!
//! The libraries decode one piece at a time. What lies between and after pieces is judged here,
//! because each library's own answer is different, and most are silent.

mod bzip2;
mod deflate;
mod frames;
mod lz4;
mod lzma;
mod parallel;
mod split;
mod stream;
mod xz;
mod zstd;

use std::io::BufRead;

use crate::Codec;
use crate::limits::Context;
pub(crate) use deflate::{Deflate, Deflate64};
use frames::FRAME_HEAD_LEN;
pub(crate) use frames::{Frames, Seal};
pub(crate) use lzma::Lzma;
pub use parallel::{AnyPreviews, Previews};
pub(crate) use parallel::{Batching, decompress_input};
pub(crate) use stream::Decompressed;

pub(crate) const LZ4_LEGACY_MAGIC: &[u8] = b"\x02\x21\x4C\x18";

/// What starting a bzip2 block or an LZ4 frame counts as, in bytes of output. Their libraries build
/// tables or clear 4 MiB for each, so a small input could otherwise expand to hours of empty ones.
/// The shortest has 11 bytes, so this alone never reaches the default ratio.
const SETUP_COST: u64 = 64 << 10;

/// The bytes that `input` decompresses to, on this thread.
pub(crate) fn decompress<'a>(
    frames: Frames,
    input: &'a mut dyn BufRead,
    context: Context<'a>,
) -> Box<dyn BufRead + 'a> {
    match frames.codec.expect("a bare stream comes with its decoder") {
        Codec::Gzip => Decompressed::boxed(Deflate::default(), frames, input, context),
        Codec::Zstd => Decompressed::boxed(zstd::Zstd::default(), frames, input, context),
        Codec::Xz => Decompressed::boxed(xz::Xz::default(), frames, input, context),
        Codec::Bzip2 => Decompressed::boxed(bzip2::Bzip2::default(), frames, input, context),
        Codec::Lz4 => Box::new(lz4::Lz4::new(frames, input, context)),
    }
}

impl Codec {
    /// What a frame starts with.
    pub(crate) const fn magic(self) -> &'static [u8] {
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
