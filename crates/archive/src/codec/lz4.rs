//! LZ4 frames. The library reads its own input and lends its own buffer, so it is no `Decompressor`.

use std::io::{self, BufRead, Read};

use lz4_flex::frame::{self, FrameDecoder};

use super::frames::{FRAME_HEAD_LEN, Frames};
use crate::io::{Peek, read_buffered};
use crate::limits::Context;
use crate::sniff::magic::{LZ4_LEGACY_MAGIC, is_skippable_frame};
use crate::{Codec, Error, ErrorKind};

pub(super) struct Lz4<'a> {
    /// `None` once the stream has ended.
    decoder: Option<FrameDecoder<Peek<'a>>>,
    frames: Frames,
    context: Context<'a>,
    state: State,
    unread: usize,
}

#[derive(Clone, Copy)]
enum State {
    BetweenFrames,
    /// The next block comes after `header_len` more bytes of the frame's header.
    InFrame {
        header_len: usize,
        is_legacy: bool,
    },
}

impl<'a> Lz4<'a> {
    pub(super) fn new(frames: Frames, input: &'a mut dyn BufRead, context: Context<'a>) -> Self {
        let decoder = Some(FrameDecoder::new(Peek::new(input)));
        Self { decoder, frames, context, state: State::BetweenFrames, unread: 0 }
    }

    /// Reads a block, or moves on to the next frame.
    ///
    /// The library returns no bytes for an empty block, for the end of a frame and for the end of
    /// its input alike, so what comes next is looked at first.
    fn step(&mut self, mut decoder: FrameDecoder<Peek<'a>>) -> Result<(), Error> {
        let subject = self.frames.subject;
        let State::InFrame { header_len, is_legacy } = self.state else {
            let mut input = decoder.into_inner();
            if self.frames.advance(&mut input, self.context)? {
                self.state = frame_start(input.peek(FRAME_HEAD_LEN));
                self.decoder = Some(FrameDecoder::new(input));
            }
            return Ok(());
        };
        let next = decoder.get_mut().peek(header_len + 4).get(header_len..).unwrap_or_default();
        let is_end_mark = next == [0; 4];
        // A legacy frame has no end mark: it ends where something else starts.
        let is_other = next.is_empty() || Codec::Lz4.has_magic(next) || is_skippable_frame(next);
        if is_legacy && (is_end_mark || is_other) {
            decoder.get_mut().consume(header_len);
            self.state = State::BetweenFrames;
        } else {
            self.unread = decoder.fill_buf().map_err(|error| describe(error, subject))?.len();
            self.context.count_expanded(self.unread as u64, subject)?;
            self.state = match is_end_mark {
                true => State::BetweenFrames,
                false => State::InFrame { header_len: 0, is_legacy },
            };
        }
        self.decoder = Some(decoder);
        Ok(())
    }
}

fn frame_start(head: &[u8]) -> State {
    if head.starts_with(LZ4_LEGACY_MAGIC) {
        return State::InFrame { header_len: LZ4_LEGACY_MAGIC.len(), is_legacy: true };
    }
    let has_content_size = head.get(4).is_some_and(|flags| flags & 0x08 != 0);
    State::InFrame { header_len: if has_content_size { 15 } else { 7 }, is_legacy: false }
}

fn describe(error: io::Error, subject: &'static str) -> Error {
    use frame::Error::{BlockChecksumError, ContentChecksumError, DictionaryNotSupported};
    let kind = match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(BlockChecksumError | ContentChecksumError) => ErrorKind::Checksum,
        Some(DictionaryNotSupported) => ErrorKind::UnsupportedFeature("a separate dictionary"),
        Some(_) => ErrorKind::UNDECODABLE,
        None if error.kind() == io::ErrorKind::UnexpectedEof => ErrorKind::EndsEarly,
        None => return error.into(),
    };
    kind.of(subject)
}

impl BufRead for Lz4<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread == 0 {
            let Some(decoder) = self.decoder.take() else { break };
            self.step(decoder)?;
        }
        self.decoder.as_mut().map_or(Ok(&[]), FrameDecoder::fill_buf)
    }

    fn consume(&mut self, len: usize) {
        if let Some(decoder) = &mut self.decoder {
            decoder.consume(len);
            self.unread -= len;
        }
    }
}

impl Read for Lz4<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
