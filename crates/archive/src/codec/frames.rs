//! Finds the frames of a stream.

use super::{LZ4_LEGACY_MAGIC, SETUP_COST, is_skippable_frame};
use crate::io::{Peek, skip, skip_zeros};
use crate::limits::Context;
use crate::{Codec, Error, ErrorKind, Format};

/// Enough for zstd's frame header, and less than the shortest gzip member.
pub(super) const FRAME_HEAD_LEN: usize = 18;

pub(crate) struct Frames {
    pub(super) subject: &'static str,
    /// `None` for a zip member's bare stream, which is one frame without a magic number.
    pub(super) codec: Option<Codec>,
    /// Whether the first frame has one.
    pub(crate) has_checksum: bool,
    is_first: bool,
    is_cut: bool,
}

impl Frames {
    pub(crate) fn bare(subject: &'static str) -> Self {
        Self { subject, codec: None, has_checksum: false, is_first: true, is_cut: false }
    }

    pub(crate) fn of(codec: Codec) -> Self {
        Self { codec: Some(codec), ..Self::bare(Format::Compressed(codec).name()) }
    }

    /// Moves `input` past any skippable frames. zstd and LZ4 share them, so only the frame after
    /// them tells which it is.
    pub(crate) fn open(sniffed: Codec, input: &mut Peek<'_>) -> Self {
        let (mut is_first, mut is_cut) = (true, false);
        while !is_cut && is_skippable_frame(input.peek(FRAME_HEAD_LEN)) {
            (is_first, is_cut) = (false, !skip_frame(input));
        }
        let head = input.peek(FRAME_HEAD_LEN);
        let codec = if Codec::Lz4.has_magic(head) { Codec::Lz4 } else { sniffed };
        let has_bits = |at: usize, bits: u8| head.get(at).is_some_and(|byte| byte & bits != 0);
        let has_checksum = match codec {
            Codec::Gzip | Codec::Bzip2 => true,
            Codec::Xz => has_bits(7, 0x0F),
            Codec::Zstd => has_bits(4, 0x04),
            Codec::Lz4 => has_bits(4, 0x14) && !head.starts_with(LZ4_LEGACY_MAGIC),
        };
        Self { has_checksum, is_first, is_cut, ..Self::of(codec) }
    }

    /// Moves `input` from the end of a frame to the start of the next. False if there is none.
    pub(super) fn advance(
        &mut self,
        input: &mut Peek<'_>,
        context: Context<'_>,
    ) -> Result<bool, Error> {
        while !self.is_cut {
            let is_first = std::mem::take(&mut self.is_first);
            if !is_first && skip_zeros(input)? {
                return Ok(false);
            }
            let head = input.peek(FRAME_HEAD_LEN);
            if matches!(self.codec, Some(Codec::Zstd | Codec::Lz4)) && is_skippable_frame(head) {
                self.is_cut = !skip_frame(input);
            } else if is_first || self.codec.is_some_and(|codec| codec.has_magic(head)) {
                if self.codec == Some(Codec::Lz4) {
                    context.count_expanded(SETUP_COST, self.subject)?;
                }
                return Ok(true);
            } else {
                return Err(ErrorKind::TrailingBytes.of(self.subject));
            }
        }
        Err(input.cause_of(ErrorKind::EndsEarly.of(self.subject)))
    }
}

/// Discards a skippable frame. False if it is not all there.
fn skip_frame(input: &mut Peek<'_>) -> bool {
    let Ok([_, _, _, _, len @ ..]) = input.array::<8>() else { return false };
    skip(input, u32::from_le_bytes(len).into()).unwrap_or(false)
}
