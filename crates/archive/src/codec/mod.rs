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
mod splittable;
mod stream;
mod xz;
mod zstd;

use std::io::BufRead;

use crate::Codec;
use crate::limits::Context;
pub(crate) use deflate::{Deflate, Deflate64};
pub(crate) use frames::{Frames, Seal};
pub(crate) use lzma::Lzma;
pub use parallel::{AnyPreviews, Previews};
pub(crate) use parallel::{Batching, decompress_input};
pub(crate) use stream::Decompressed;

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
