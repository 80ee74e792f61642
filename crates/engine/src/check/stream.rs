//! Feeds the judge from a text that comes in pieces.

use std::ops::ControlFlow::{self, Continue};

use utf8scan::parallel::{Chunk, View};

use super::judge::{Judge, MARGIN};
use super::{Check, Ends};

/// More than this is judged in several steps, which bounds the copy and the faults that wait.
pub const MAX_STEP: usize = 512 << 10;

/// The start of a piece, which only the bytes before it can judge: more than a cut character.
const SEAM: usize = 8;

/// The lines of a `piece` that has no fault after its seam. It needs no other piece, so the thread
/// that decompresses it can find that out.
pub fn preview(check: &Check, piece: &[u8]) -> Option<Ends> {
    let rest = Chunk { is_last: false, ..Chunk::of(piece, SEAM..piece.len()) };
    check.accepts_alone(rest).then(|| Ends::of_lines(piece))
}

/// The end of what a stream has given: all that is not yet judged, and a margin before that.
#[derive(Default)]
pub struct Recent {
    bytes: Vec<u8>,
    start: u64,
}

impl Recent {
    pub fn view(&self, is_final: bool) -> View<'_> {
        View { bytes: &self.bytes, start: self.start, is_final }
    }

    /// As [`judge`](Self::judge), but keeps only the end of a piece that has no fault. Its
    /// `lines` are known if it has a [`preview`].
    pub fn take(
        &mut self,
        piece: &[u8],
        lines: Option<Ends>,
        judge: &mut Judge,
    ) -> ControlFlow<()> {
        let (offset, view) = (judge.len, self.view(false));
        let bytes = if lines.is_some() { &piece[..SEAM] } else { piece };
        let unknown = Chunk { offset, bytes, before: view.bytes, is_last: false };
        if judge.judged < offset || !judge.check.accepts_alone(unknown) {
            return self.judge(piece, judge);
        }
        let lines = lines.unwrap_or_else(|| Ends::of_lines(piece));
        judge.extent.push(piece, lines, view, &judge.check);
        (judge.len, judge.judged) = (judge.extent.end, judge.extent.end);
        self.append(piece, judge.judged);
        Continue(())
    }

    /// Adds the next `piece`, and judges as far as the bytes so far allow.
    pub fn judge(&mut self, piece: &[u8], judge: &mut Judge<'_>) -> ControlFlow<()> {
        judge.len += piece.len() as u64;
        self.append(piece, judge.judged);
        let view = self.view(false);
        let end = judge.len.saturating_sub(judge.check.reach() as u64);
        // A CRLF stays whole, since it ends one record.
        let end = end - u64::from(view.get(0..end).ends_with(b"\r"));
        judge.scan(view, end.max(judge.judged), false)
    }

    /// Adds `piece`, and lets go of what is more than a margin before `judged`.
    fn append(&mut self, piece: &[u8], judged: u64) {
        let spare = (judged - self.start).saturating_sub(MARGIN as u64) as usize;
        // Dropping less would move the same bytes over and over for a stream of tiny pieces.
        let spare = if spare < MARGIN { 0 } else { spare };
        let old = spare.min(self.bytes.len());
        self.bytes.drain(..old);
        self.bytes.extend_from_slice(&piece[spare - old..]);
        self.start += spare as u64;
    }
}
