//! The loop that drives a decompression library.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::Frames;
use crate::io::{Peek, PooledBuffer, read_buffered};
use crate::limits::{Context, Window};
use crate::{Error, ErrorKind};

/// A library that decodes pieces, one after another: frames, or the blocks of bzip2 and xz.
pub(crate) trait Decompressor {
    /// Moves `input` to the next piece, and checks what lies before it. False if there is none.
    fn advance(
        &mut self,
        frames: &mut Frames,
        input: &mut Peek<'_>,
        context: Context<'_>,
    ) -> Result<bool, Error> {
        frames.advance(input, context)
    }

    /// Gets ready for the piece that `input` starts with.
    fn start(&mut self, _input: &mut Peek<'_>) -> Result<(), ErrorKind> {
        Ok(())
    }

    /// The memory that the next step may take.
    fn window(&self) -> u64 {
        0
    }

    /// Drops the first `filled` bytes of `buffer`, which have been read, or returns how many stay.
    fn make_room(&mut self, _buffer: &mut [u8], _filled: usize) -> usize {
        0
    }

    /// Lets it see more of `input` in one slice than the next step is sure to get.
    fn look_ahead(&mut self, _input: &mut Peek<'_>) {}

    /// Decodes some of `input`, which is empty only at its end, into `buffer[filled..]`. Before
    /// that lies the earlier output of this piece.
    fn decode(&mut self, input: &[u8], buffer: &mut [u8], filled: usize) -> Advance;

    /// Decodes from `input`, and fails if that gets nowhere.
    fn step(&mut self, input: &mut Peek<'_>, buffer: &mut [u8], filled: usize) -> Advance {
        self.look_ahead(input);
        let bytes = input.fill_buf().unwrap_or_default();
        let stuck = if bytes.is_empty() { ErrorKind::EndsEarly } else { ErrorKind::UNDECODABLE };
        let step = self.decode(bytes, buffer, filled);
        input.consume(step.consumed);
        match step {
            Advance { consumed: 0, written: 0, is_done: Ok(false) } => {
                Advance { is_done: Err(stuck), ..step }
            }
            step => step,
        }
    }
}

/// What one call of [`Decompressor::decode`] did.
pub(crate) struct Advance {
    pub(super) consumed: usize,
    /// New bytes in the buffer. They count even if an error follows them.
    pub(super) written: usize,
    /// Whether the piece has ended, with its checksum right.
    pub(super) is_done: Result<bool, ErrorKind>,
}

/// The output of a [`Decompressor`] over all the pieces of a stream.
pub(crate) struct Decompressed<'a, D> {
    pub(super) decoder: D,
    pub(super) frames: Frames,
    pub(super) input: Peek<'a>,
    pub(super) context: Context<'a>,
    pub(super) state: State,
    pub(super) unread: Range<usize>,
    buffer: PooledBuffer,
    window: Window<'a>,
}

pub(super) enum State {
    BetweenPieces,
    AtPiece,
    InPiece,
    Ended,
    Failed(Error),
}

impl<'a, D: Decompressor> Decompressed<'a, D> {
    pub(super) fn new(decoder: D, frames: Frames, input: Peek<'a>, context: Context<'a>) -> Self {
        let (buffer, window) = (PooledBuffer::new(), Window::new(context));
        let state = State::BetweenPieces;
        Self { decoder, frames, input, context, state, unread: 0..0, buffer, window }
    }

    pub(crate) fn boxed(
        decoder: D,
        frames: Frames,
        input: &'a mut dyn BufRead,
        context: Context<'a>,
    ) -> Box<dyn BufRead + 'a>
    where
        D: 'a,
    {
        Box::new(Self::new(decoder, frames, Peek::new(input), context))
    }

    /// Goes on to the next state, perhaps with output. False at the end of the stream.
    pub(super) fn proceed(&mut self) -> Result<bool, Error> {
        let next = match &self.state {
            State::BetweenPieces => self.advance(),
            State::AtPiece => self.start(),
            State::InPiece => self.decode(),
            State::Ended => return Ok(false),
            State::Failed(error) => return Err(error.clone()),
        };
        self.state = next.unwrap_or_else(|error| State::Failed(self.input.cause_of(error)));
        Ok(true)
    }

    fn advance(&mut self) -> Result<State, Error> {
        let has_piece = self.decoder.advance(&mut self.frames, &mut self.input, self.context)?;
        Ok(if has_piece { State::AtPiece } else { State::Ended })
    }

    fn start(&mut self) -> Result<State, Error> {
        self.decoder.start(&mut self.input).map_err(|kind| kind.of(self.frames.subject))?;
        self.unread = 0..0;
        Ok(State::InPiece)
    }

    fn decode(&mut self) -> Result<State, Error> {
        let subject = self.frames.subject;
        self.window.grow_to(self.decoder.window());
        let filled = self.decoder.make_room(&mut self.buffer, self.unread.end);
        let step = self.decoder.step(&mut self.input, &mut self.buffer, filled);
        self.unread = filled..filled + step.written;
        self.context.count_expanded(step.written as u64, subject).inspect_err(|_| {
            // The text ends at the limit itself, however the input was sliced.
            self.unread.end -= self.context.excess().min(step.written as u64) as usize;
        })?;
        let is_done = step.is_done.map_err(|kind| kind.of(subject))?;
        Ok(if is_done { State::BetweenPieces } else { State::InPiece })
    }
}

impl<D: Decompressor> BufRead for Decompressed<'_, D> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() && self.proceed()? {}
        Ok(&self.buffer[self.unread.clone()])
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len;
    }
}

impl<D: Decompressor> Read for Decompressed<'_, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
