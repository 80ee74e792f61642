//! Cuts the input ahead of the reader into jobs, as far as memory allows.

use super::batch::{RangeJob, Room};
use super::tape::Feed;
use crate::codec::splittable::{Size, Splittable};
use crate::io::Peek;
use crate::limits::{Meter, Reservation};

/// Enough for a header that announces a size.
const HEAD_LEN: usize = 20;

pub(super) struct Planner<'a, 'p> {
    feed: Feed<'a, 'p>,
    meter: &'a Meter,
    pub(super) threads: usize,
    batch_len: u64,
    /// Where the next job starts.
    frontier: u64,
    /// Whether a header has said that a piece starts there.
    is_exact: bool,
    /// The recent pieces, and how many they are.
    sample: (Size, u64),
    /// The buffer of the last batch, for the next.
    pub(super) spare: Option<Room<'a>>,
}

impl<'a, 'p> Planner<'a, 'p> {
    pub(super) fn new(feed: Feed<'a, 'p>, meter: &'a Meter, batch_len: u64) -> Self {
        let (threads, sample) = (rayon::current_num_threads(), Default::default());
        Self { feed, meter, threads, batch_len, frontier: 0, is_exact: false, sample, spare: None }
    }

    /// Learns from pieces that the reader has passed.
    pub(super) fn observe(&mut self, size: Size, pieces: u64) {
        let (sum, count) = &mut self.sample;
        sum.stored += size.stored;
        sum.decoded += size.decoded;
        *count += pieces;
        if sum.decoded > 16 * self.batch_len && *count >= 4 && *count % 2 == 0 {
            self.sample = (Size { stored: sum.stored / 2, decoded: sum.decoded / 2 }, *count / 2);
        }
    }

    /// The next job, while the reader's `input` is at a piece that has `entry`.
    ///
    /// There is none until a piece has ended or has announced its end, so a stream of one piece
    /// is left alone.
    pub(super) fn next<D: Splittable>(
        &mut self,
        input: &mut Peek<'_>,
        entry: D::EntryState,
    ) -> Option<RangeJob<'a, D>> {
        let position = input.position();
        let (sum, count) = self.sample;
        let piece = Size { stored: sum.stored / count.max(1), decoded: sum.decoded / count.max(1) };
        if self.frontier <= position {
            // The reader streams this piece itself. The next should be in the middle of a job.
            let announced = self.large(D::announced(input.peek(HEAD_LEN), entry));
            self.frontier = position + announced.map_or(piece.stored / 2 + 1, |size| size.stored);
            self.is_exact = announced.is_some();
        }
        let start = self.frontier;
        let announced = match self.is_exact {
            true if !self.feed.offer(start, start + HEAD_LEN as u64) => return None,
            true => {
                D::announced(Peek::new(&mut self.feed.tape.cursor(start)).peek(HEAD_LEN), entry)
            }
            false => None,
        };
        let announced = self.large(announced);
        let size = announced.or_else(|| self.estimate(piece))?;

        // The last piece that starts in a job goes on past its end.
        let overhang = if announced.is_some() { 0 } else { 2 * piece.stored + self.batch_len / 8 };
        let empty = || Room::new(Reservation::new(self.meter, self.threads));
        let room = self.spare.take().unwrap_or_else(empty).fit(size)?;
        let range = start..start + size.stored;
        if !self.feed.offer(start, range.end + overhang) {
            return None;
        }
        (self.frontier, self.is_exact) = (range.end, announced.is_some());
        Some(RangeJob { range, entry, room, piece_len: piece.decoded })
    }

    /// Keeps the size of a piece that is a job by itself. A damaged header may claim any.
    fn large(&self, announced: Option<Size>) -> Option<Size> {
        announced
            .filter(|size| size.decoded >= self.batch_len && size.stored | size.decoded < 1 << 48)
    }

    /// What a batch of pieces like the recent ones takes, with room to spare.
    fn estimate(&self, piece: Size) -> Option<Size> {
        let (sum, _) = self.sample;
        if sum.decoded <= self.batch_len / 4 {
            return None;
        }
        let decoded = piece.decoded.max(self.batch_len);
        let stored = u128::from(decoded) * u128::from(sum.stored) / u128::from(sum.decoded);
        let stored = (stored as u64).clamp(1, piece.stored.max(self.batch_len));
        Some(Size { stored, decoded: decoded + decoded / 8 })
    }
}
