//! The sequential reader, taking over the pieces that other threads have decoded.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::Range;

use utf8scan_parallel::ordered::Queue;

use super::batch::{DecodedPieces, DecodedRange, RangeJob};
use super::plan::Planner;
use crate::Error;
use crate::codec::Decompressed;
use crate::codec::splittable::{Size, Splittable};
use crate::codec::stream::State;
use crate::io::{CHUNK_LEN, read_buffered, skip};

/// Enough that no thread runs out of work while the reader does a job too.
const JOBS_PER_THREAD: usize = 3;

pub(super) struct ReadAhead<'r, 'a, 'p, 'q, 'w, D: Splittable> {
    reader: Decompressed<'r, D>,
    planner: Planner<'a, 'p>,
    queue: &'q mut Queue<'w, RangeJob<'a, D>, DecodedRange<'a, D>>,
    /// Where each job in the queue starts.
    starts: VecDeque<u64>,
    batch: Option<DecodedRange<'a, D>>,
    /// The output of the piece that was taken over last, and how much of it has been read.
    taken: Range<usize>,
    read: usize,
    /// The offset of the piece that the reader is streaming, and its output so far.
    streamed: Option<(u64, u64)>,
}

impl<'r, 'a, 'p, 'q, 'w, D: Splittable> ReadAhead<'r, 'a, 'p, 'q, 'w, D> {
    pub(super) fn new(
        reader: Decompressed<'r, D>,
        planner: Planner<'a, 'p>,
        queue: &'q mut Queue<'w, RangeJob<'a, D>, DecodedRange<'a, D>>,
    ) -> Self {
        let starts = VecDeque::new();
        Self { reader, planner, queue, starts, batch: None, taken: 0..0, read: 0, streamed: None }
    }

    /// Goes on, perhaps with output. False at the end of the stream.
    fn proceed(&mut self) -> Result<bool, Error> {
        let position = self.reader.input.position();
        match self.reader.state {
            State::BetweenPieces => {
                if let Some((start, decoded)) = self.streamed.take() {
                    self.planner.observe(Size { stored: position - start, decoded }, 1);
                }
            }
            State::AtPiece => match self.piece_at(position) {
                Some(piece) if self.take_over(&piece)? => return Ok(true),
                _ => self.streamed = Some((position, 0)),
            },
            _ => {}
        }
        let goes_on = self.reader.proceed()?;
        if let Some((_, decoded)) = &mut self.streamed {
            *decoded += self.reader.unread.len() as u64;
        }
        Ok(goes_on)
    }

    /// The piece that starts where the reader is, if another thread has decoded it or is at it.
    fn piece_at(&mut self, position: u64) -> Option<DecodedPieces<D>> {
        loop {
            if let Some(DecodedRange { pieces, .. }) = &mut self.batch {
                while pieces.front().is_some_and(|piece| piece.stored.start < position) {
                    pieces.pop_front();
                }
                if let Some(next) = pieces.front() {
                    return if next.stored.start == position { pieces.pop_front() } else { None };
                }
                self.planner.spare = self.batch.take().map(DecodedRange::into_room);
            }
            self.plan();
            if *self.starts.front()? > position {
                return None;
            }
            self.starts.pop_front();
            // If the pool is busy, streaming is faster than doing the job.
            match self.queue.withdraw() {
                Some(job) => self.planner.spare = Some(job.room),
                None => self.batch = self.queue.pop(),
            }
        }
    }

    fn plan(&mut self) {
        while self.starts.len() < JOBS_PER_THREAD * self.planner.threads
            && let Some(job) =
                self.planner.next(&mut self.reader.input, self.reader.decoder.entry())
        {
            self.starts.push_back(job.range.start);
            self.queue.push(job);
        }
    }

    /// False if the reader would not have got the same, or would have met the expansion limit.
    fn take_over(&mut self, piece: &DecodedPieces<D>) -> Result<bool, Error> {
        let Decompressed { decoder, frames, input, context, state, .. } = &mut self.reader;
        let stored = piece.stored.end - piece.stored.start;
        let decoded = piece.output.len() as u64;
        if piece.entry != decoder.entry()
            || context.admit_expansion(decoded, frames.subject).is_err()
        {
            return Ok(false);
        }
        context.count_expanded(decoded, frames.subject)?;
        skip(input, stored)?;
        decoder.leave(piece.exit);
        *state = State::BetweenPieces;
        self.planner.observe(Size { stored, decoded }, piece.count);
        (self.taken, self.read) = (piece.output.clone(), 0);
        Ok(true)
    }
}

impl<D: Splittable> BufRead for ReadAhead<'_, '_, '_, '_, '_, D> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.read == self.taken.len() && self.reader.unread.is_empty() && self.proceed()? {}
        match &self.batch {
            // In the slices that were previewed.
            Some(batch) if self.read < self.taken.len() => {
                let end = (self.read + 1).next_multiple_of(CHUNK_LEN).min(self.taken.len());
                Ok(&batch.room.bytes[self.taken.clone()][self.read..end])
            }
            _ => self.reader.fill_buf(),
        }
    }

    fn consume(&mut self, len: usize) {
        match self.read < self.taken.len() {
            true => self.read += len,
            false => self.reader.consume(len),
        }
    }
}

impl<D: Splittable> Read for ReadAhead<'_, '_, '_, '_, '_, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
