//! Finds the frames of a stream.

use std::cell::Cell;
use std::rc::Rc;

use crate::io::{Peek, skip, skip_zeros};
use crate::limits::Context;
use crate::sniff::magic::{LZ4_LEGACY_MAGIC, is_skippable_frame};
use crate::{Codec, Error, ErrorKind, Format};

/// Enough for zstd's frame header, and less than the shortest gzip member.
pub(super) const FRAME_HEAD_LEN: usize = 18;

/// What starting a bzip2 block or an LZ4 frame counts as, in bytes of output. Their libraries build
/// tables or clear 4 MiB for each, so a small input could otherwise expand to hours of empty ones.
/// The shortest has 11 bytes, so this alone never reaches the default ratio.
pub(super) const SETUP_COST: u64 = 64 << 10;

/// Whether a stream vouches for its own end, as one frame with a checksum does. Several frames do
/// not, since a cut between them leaves every checksum right. So ask only at the end.
#[derive(Clone)]
pub(crate) struct Seal(Option<Rc<Cell<bool>>>);

impl Seal {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) fn holds(&self) -> bool {
        self.0.as_deref().is_some_and(Cell::get)
    }

    fn void(&self) {
        self.0.iter().for_each(|holds| holds.set(false));
    }
}

pub(crate) struct Frames {
    pub(super) subject: &'static str,
    /// `None` for a zip member's bare stream, which is one frame without a magic number.
    pub(super) codec: Option<Codec>,
    pub(crate) seal: Seal,
    is_first: bool,
    /// Whether it has come to a frame that is not skippable.
    has_frame: bool,
    is_cut: bool,
}

impl Frames {
    pub(crate) fn bare(subject: &'static str) -> Self {
        Self {
            subject,
            codec: None,
            seal: Seal::NONE,
            is_first: true,
            has_frame: false,
            is_cut: false,
        }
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
        // BGZF is never one frame, and pzstd puts a skippable frame before each of its own.
        let is_bgzf = codec == Codec::Gzip && has_bits(3, 0x04) && head.get(12..14) == Some(b"BC");
        let is_pzstd = codec == Codec::Zstd && !is_first;
        let seal = Seal(Some(Rc::new(Cell::new(has_checksum && !is_bgzf && !is_pzstd))));
        Self { seal, is_first, is_cut, ..Self::of(codec) }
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
                if std::mem::replace(&mut self.has_frame, true) {
                    self.seal.void();
                }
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
