//! The work of one thread: finding the pieces that start in a range, and decoding them.

use std::collections::VecDeque;
use std::io::BufRead;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::previews::{AnyPreviews, Registered};
use super::tape::Tape;
use crate::codec::splittable::{Size, Splittable};
use crate::io::{CHUNK_LEN, Peek};
use crate::limits::{Reservation, Window};

/// After so many false starts a job gives up, so that planted ones cannot multiply the work.
const MAX_FALSE_STARTS: usize = 8;

pub(super) struct RangeJob<'a, D: Splittable> {
    pub(super) range: Range<u64>,
    /// That of the reader when it made the job.
    pub(super) entry: D::EntryState,
    pub(super) room: Room<'a>,
    /// What a piece is likely to decode to.
    pub(super) piece_len: u64,
}

/// The pieces that a job has found sound, in order.
pub(super) struct DecodedRange<'a, D: Splittable> {
    pub(super) pieces: VecDeque<DecodedPieces<D>>,
    // Before `room`, so that it is dropped while the bytes are still there.
    _previews: Option<Registered<'a>>,
    pub(super) room: Room<'a>,
}

impl<'a, D: Splittable> DecodedRange<'a, D> {
    pub(super) fn into_room(self) -> Room<'a> {
        self.room
    }
}

/// One piece, or `count` of them that touch.
pub(super) struct DecodedPieces<D: Splittable> {
    pub(super) stored: Range<u64>,
    pub(super) entry: D::EntryState,
    pub(super) exit: D::Exit,
    pub(super) output: Range<usize>,
    pub(super) count: u64,
}

/// A buffer for output, and the account of all the memory that its job takes.
pub(super) struct Room<'a> {
    pub(super) bytes: Vec<u8>,
    /// How long `bytes` may be. The thread that fills it allocates it.
    len: u64,
    input_len: u64,
    window_len: u64,
    memory: Reservation<'a>,
}

impl<'a> Room<'a> {
    pub(super) fn new(memory: Reservation<'a>) -> Self {
        Self { bytes: Vec::new(), len: 0, input_len: 0, window_len: 0, memory }
    }

    /// Makes it ready for a job, if memory allows.
    pub(super) fn fit(mut self, size: Size) -> Option<Self> {
        // A decoder may need a free byte to tell that it is done.
        let len = size.decoded + 1;
        if self.len > 3 * len {
            (self.bytes, self.len) = (Vec::new(), 0);
        }
        self.input_len = size.stored;
        self.reserve(self.len.max(len), 0).then_some(self)
    }

    fn reserve(&mut self, len: u64, window_len: u64) -> bool {
        let is_granted =
            len <= isize::MAX as u64 && self.memory.resize(len + self.input_len + window_len);
        if is_granted {
            (self.len, self.window_len) = (len, window_len);
        }
        is_granted
    }

    /// Gets ready for `len` bytes of output in all, from a decoder that needs `window`.
    fn grow(&mut self, len: u64, window: u64) -> bool {
        let window_len = window.saturating_sub(Window::FREE);
        if len > self.len || window_len > self.window_len {
            let len = if len > self.len { len.max(self.len + self.len / 4) } else { self.len };
            if !self.reserve(len, window_len) {
                return false;
            }
        }
        let len = self.len as usize;
        if self.bytes.is_empty() {
            self.bytes = vec![0; len];
        } else if self.bytes.len() < len {
            self.bytes.reserve_exact(len - self.bytes.len());
            self.bytes.resize(len, 0);
        }
        true
    }
}

/// What the jobs of one stream share.
pub(super) struct Workshop<'a, D> {
    tape: &'a Tape<'a>,
    previews: Option<&'a dyn AnyPreviews>,
    is_stopped: &'a AtomicBool,
    /// Threads come and go between jobs, and a decoder is costly to set up.
    idle: Mutex<Vec<D>>,
}

/// Why a job leaves a piece to the reader.
enum Miss {
    /// What starts at this offset is no piece, or a damaged one.
    FalseStart(u64),
    /// There is no memory for it, or no more need.
    GiveUp,
}

impl<'a, D: Splittable> Workshop<'a, D> {
    pub(super) fn new(
        tape: &'a Tape<'a>,
        previews: Option<&'a dyn AnyPreviews>,
        is_stopped: &'a AtomicBool,
    ) -> Self {
        Self { tape, previews, is_stopped, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<D>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn decode(&self, mut job: RangeJob<'a, D>) -> DecodedRange<'a, D> {
        let idle = self.idle().pop();
        let mut decoder = idle.unwrap_or_default();
        let (mut pieces, mut from) = (VecDeque::new(), job.range.start);
        for _ in 0..MAX_FALSE_STARTS {
            from = from.max(self.tape.start());
            let mut cursor = self.tape.cursor(from);
            let mut input = Peek::starting_at(from, &mut cursor);
            match self.decode_all(&mut decoder, &mut input, &mut job, &mut pieces) {
                Err(Miss::FalseStart(offset)) => from = offset + 1,
                Err(Miss::GiveUp) | Ok(()) => break,
            }
        }
        // A large window is on the account of this job.
        if job.room.window_len == 0 && decoder.window() <= Window::FREE {
            self.idle().push(decoder);
        }
        let room = job.room;
        let slices =
            pieces.iter().flat_map(|piece| room.bytes[piece.output.clone()].chunks(CHUNK_LEN));
        let previews = self.previews.map(|registry| Registered::new(registry, slices));
        DecodedRange { pieces, _previews: previews, room }
    }

    fn decode_all(
        &self,
        decoder: &mut D,
        input: &mut Peek<'_>,
        job: &mut RangeJob<'a, D>,
        pieces: &mut VecDeque<DecodedPieces<D>>,
    ) -> Result<(), Miss> {
        while let Some(entry) = find::<D>(input, job.range.end, job.entry) {
            let (start, filled) =
                (input.position(), pieces.back().map_or(0, |last| last.output.end));
            if filled > 0 && !job.room.grow(filled as u64 + job.piece_len, 0) {
                return Err(Miss::GiveUp);
            }
            decoder.enter(entry);
            let output = filled..self.decode_piece(decoder, input, &mut job.room, filled)?;
            let (stored, exit) = (start..input.position(), decoder.exit());
            match pieces.back_mut() {
                Some(last) if D::CAN_MERGE && last.stored.end == start => {
                    (last.stored.end, last.output.end) = (stored.end, output.end);
                    last.count += 1;
                }
                _ => pieces.push_back(DecodedPieces { stored, entry, exit, output, count: 1 }),
            }
        }
        Ok(())
    }

    /// Puts the output after the first `filled` bytes of `room`, and returns where it ends.
    fn decode_piece(
        &self,
        decoder: &mut D,
        input: &mut Peek<'_>,
        room: &mut Room<'_>,
        filled: usize,
    ) -> Result<usize, Miss> {
        let (start, mut end) = (input.position(), filled);
        decoder.start(input).map_err(|_| Miss::FalseStart(start))?;
        loop {
            // Input that gives no output takes memory too.
            let is_overlong =
                input.position() - start > room.len + D::LOOK_AHEAD + CHUNK_LEN as u64;
            if self.is_stopped.load(Relaxed)
                || is_overlong
                || !room.grow(end as u64 + 1, decoder.window())
            {
                return Err(Miss::GiveUp);
            }
            let limit = room.bytes.len().min(end + CHUNK_LEN);
            let step = decoder.step(input, &mut room.bytes[filled..limit], end - filled);
            end += step.written;
            if step.is_done.map_err(|_| Miss::FalseStart(start))? {
                return Ok(end);
            }
        }
    }
}

/// Moves `input` to what looks like a piece and starts before `end`. The rare start that is cut
/// between two chunks is not seen, and left to the reader.
fn find<D: Splittable>(
    input: &mut Peek<'_>,
    end: u64,
    entry: D::EntryState,
) -> Option<D::EntryState> {
    /// The most that it takes to recognise a piece.
    const MARK_LEN: u64 = 64;
    while let Some(left @ 1..) = end.checked_sub(input.position()) {
        let bytes = input.fill_buf().ok().filter(|bytes| !bytes.is_empty())?;
        let bytes = &bytes[..(left + MARK_LEN).min(bytes.len() as u64) as usize];
        let (found, len) = (D::find(bytes, entry), bytes.len());
        input.consume(found.map_or(len, |(at, _)| at));
        if let Some((at, entry)) = found {
            return ((at as u64) < left).then_some(entry);
        }
    }
    None
}
