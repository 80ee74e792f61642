//! Decodes the pieces of one stream on the threads of the current pool.
//!
//! The sequential reader stays in charge. Other threads search the input ahead of it for what looks
//! like a piece, and decode that. When the reader arrives exactly where such a piece starts, it
//! takes the output instead of decoding. Everything else it reads itself: what lies between pieces,
//! a piece that is too large to hold, and all damage. So a wrong guess costs only time, and every
//! failure is the one that a single thread reports.

mod batch;
mod plan;
mod previews;
mod reader;
mod tape;

use std::io::BufRead;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use utf8scan_parallel::ordered;

use super::splittable::Splittable;
use super::{Decompressed, Deflate, Frames, Seal, bzip2::Bzip2, decompress, xz::Xz, zstd::Zstd};
use crate::io::Peek;
use crate::limits::{Account, Context, Counted};
use crate::{Codec, Input};
use batch::Workshop;
use plan::Planner;
pub use previews::{AnyPreviews, Previews};
use reader::ReadAhead;
use tape::{Feed, Tape};

/// How the work is handed to threads.
#[derive(Clone, Copy)]
pub(crate) struct Batching<'a> {
    /// How much a thread decodes at a time, if pieces are smaller than this.
    pub(crate) len: usize,
    pub(crate) previews: Option<&'a dyn AnyPreviews>,
}

impl Default for Batching<'_> {
    fn default() -> Self {
        Self { len: 1 << 20, previews: None }
    }
}

/// Calls `read` with what a whole input decompresses to, and the seal on that.
pub(crate) fn decompress_input<T>(
    codec: Codec,
    mut input: Input<'_>,
    context: Context<'_>,
    batching: Batching<'_>,
    read: impl FnOnce(&mut dyn BufRead, Seal) -> T,
) -> T {
    let context = Context { account: Account::Outermost, ..context };
    // Asking for the number of threads starts the pool, which a small input is not worth.
    let is_small = input.size().is_some_and(|size| size < batching.len as u64 / 8);
    if is_small || codec == Codec::Lz4 || rayon::current_num_threads() == 1 {
        let mut input = Counted(input.reader(), context.meter);
        let mut input = Peek::new(&mut input);
        let frames = Frames::open(codec, &mut input);
        let seal = frames.seal.clone();
        return read(&mut decompress(frames, &mut input, context), seal);
    }

    let (tape, pipe) = Tape::of(&mut input, context.meter);
    let feed = Feed { tape: &tape, pipe: pipe.as_ref() };
    let kept = if codec == Codec::Bzip2 { Bzip2::LOOK_AHEAD } else { 0 };
    let mut input = Counted(Box::new(feed.reader(kept)), context.meter);
    let mut input = Peek::new(&mut input);
    let frames = Frames::open(codec, &mut input);
    let seal = frames.seal.clone();
    let read = |stream: &mut dyn BufRead| read(stream, seal);
    let input = &mut input;
    match frames.codec {
        Some(Codec::Gzip) => run::<Deflate, T>(frames, input, feed, context, batching, read),
        Some(Codec::Zstd) => run::<Zstd, T>(frames, input, feed, context, batching, read),
        Some(Codec::Xz) => run::<Xz, T>(frames, input, feed, context, batching, read),
        Some(Codec::Bzip2) => run::<Bzip2, T>(frames, input, feed, context, batching, read),
        Some(Codec::Lz4) | None => read(&mut decompress(frames, input, context)),
    }
}

fn run<D: Splittable, T>(
    frames: Frames,
    input: &mut Peek<'_>,
    feed: Feed<'_, '_>,
    context: Context<'_>,
    batching: Batching<'_>,
    read: impl FnOnce(&mut dyn BufRead) -> T,
) -> T {
    let is_stopped = AtomicBool::new(false);
    let workshop = Workshop::<D>::new(feed.tape, batching.previews, &is_stopped);
    let input = Peek::starting_at(input.position(), input);
    let reader = Decompressed::new(D::default(), frames, input, context);
    let planner = Planner::new(feed, context.meter, batching.len as u64);
    ordered::scope(
        |(): &mut (), job| workshop.decode(job),
        |queue| {
            let outcome = read(&mut ReadAhead::new(reader, planner, queue));
            is_stopped.store(true, Relaxed);
            outcome
        },
    )
}
