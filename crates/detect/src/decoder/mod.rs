//! Turns a stream in any [`Encoding`] into UTF-8.
//!
//! Each family of encodings has a codec, which decodes up to the first sequence that it cannot.
//! The [`Decoder`] adds what they share: offsets, replacement, and characters cut between pieces.

mod decoded;
mod iso_2022_jp;
mod multi_byte;
mod single_byte;
mod unicode;

use std::fmt;
use std::ops::Range;

use decoded::{Decoded, room_for};
use iso_2022_jp::Iso2022Jp;
use multi_byte::MultiByte;
use single_byte::SingleByte;

use crate::{Encoding, Label};

/// How much is decoded at a time, so that the room made for its text stays in the CPU's cache.
const BLOCK_LEN: usize = 4 << 10;

/// Decodes a stream, in pieces of any size, and appends its text as well-formed UTF-8.
///
/// A byte order mark is decoded like any other character.
///
/// ```
/// use utf8scan_detect::{Decoder, Encoding};
///
/// let (mut decoder, mut text) = (Decoder::new(Encoding::GBK), Vec::new());
/// decoder.decode(b"\xD3\xAA\xD2", false, &mut text).unwrap();
/// let error = decoder.decode(b"\xB5\xFF", true, &mut text).unwrap_err();
/// assert_eq!((&text[..], error.bytes), ("营业".as_bytes(), 4..5));
/// ```
pub struct Decoder {
    codec: TextCodec,
    /// The offset of the next byte that the codec will read.
    offset: u64,
    /// The start of a character that the next piece must finish.
    held: Vec<u8>,
}

impl Decoder {
    /// Starts a stream in an [`Encoding`], or in the part of one that a [`Label`] names.
    pub fn new(label: impl Into<Label>) -> Self {
        Self { codec: TextCodec::new(label.into()), offset: 0, held: Vec::new() }
    }

    /// Says where in the input the next piece lies. This changes only the offsets in errors.
    pub fn seek(&mut self, offset: u64) {
        self.offset = offset.saturating_sub(self.held.len() as u64);
    }

    /// Appends the text of the next piece, up to the first undecodable sequence. That ends the
    /// stream: the rest of the piece is not read.
    pub fn decode(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        text: &mut Vec<u8>,
    ) -> Result<(), Undecodable> {
        self.decode_with(bytes, is_last, text, &mut Err)
    }

    /// Appends the text of the next piece, with U+FFFD for each undecodable sequence, and calls
    /// `replaced` for each of those.
    pub fn decode_lossy(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        text: &mut Vec<u8>,
        mut replaced: impl FnMut(Undecodable),
    ) {
        let mut replace = |undecodable| {
            replaced(undecodable);
            Ok(())
        };
        self.decode_with(bytes, is_last, text, &mut replace).expect("every error was replaced");
    }

    /// Whether [`decode`](Self::decode) would succeed. This is quicker, since it makes little text.
    pub fn accepts(&mut self, bytes: &[u8], is_last: bool) -> bool {
        let mut discarded = Vec::new();
        let mut decodes = |decoder: &mut Self, bytes, is_last| {
            discarded.clear();
            decoder.decode(bytes, is_last, &mut discarded).is_ok()
        };
        bytes.chunks(BLOCK_LEN).all(|mut block| {
            while let ([_, ..], Some((byte, rest))) = (&self.held[..], block.split_at_checked(1)) {
                if !decodes(self, byte, false) {
                    return false;
                }
                block = rest;
            }
            let known = self.codec.known_len(block);
            self.offset += known as u64;
            decodes(self, &block[known..], false)
        }) && decodes(self, &[], is_last)
    }

    /// A sequence is replaced if `on_error` returns `Ok`.
    fn decode_with(
        &mut self,
        mut bytes: &[u8],
        is_last: bool,
        text: &mut Vec<u8>,
        on_error: &mut OnError<'_>,
    ) -> Result<(), Undecodable> {
        text.reserve(bytes.len() + bytes.len() / 2);
        loop {
            let mut joined = std::mem::take(&mut self.held);
            // A held character takes one more byte at a time, so that little is copied.
            let len = if joined.is_empty() { BLOCK_LEN } else { 1 };
            let (mut block, rest) = bytes.split_at(len.min(bytes.len()));
            if !joined.is_empty() {
                joined.extend_from_slice(block);
                block = &joined;
            }
            let cut = self.decode_block(block, is_last && rest.is_empty(), text, on_error)?;
            self.held.extend_from_slice(cut);
            if rest.is_empty() {
                return Ok(());
            }
            bytes = rest;
        }
    }

    /// Returns the end of `block`, if it is the start of a character.
    fn decode_block<'a>(
        &mut self,
        mut block: &'a [u8],
        is_last: bool,
        text: &mut Vec<u8>,
        on_error: &mut OnError<'_>,
    ) -> Result<&'a [u8], Undecodable> {
        let mut len = text.len();
        text.resize(len + room_for(block.len()), 0);
        let result = loop {
            let mut step = self.codec.decode(block, is_last, &mut text[len..]);
            if is_last && step.error.is_none() && step.read < block.len() {
                step = Decoded::failing(step.read..block.len(), step.written);
            }
            block = &block[step.read..];
            self.offset += step.read as u64;
            len += step.written;
            let Some(error) = step.error else { break Ok(block) };
            if let Err(undecodable) = on_error(Undecodable { bytes: error.before(self.offset) }) {
                break Err(undecodable);
            }
            len += char::REPLACEMENT_CHARACTER.encode_utf8(&mut text[len..]).len();
        };
        text.truncate(len);
        result
    }
}

type OnError<'a> = dyn FnMut(Undecodable) -> Result<(), Undecodable> + 'a;

impl Encoding {
    /// Decodes a whole text, with U+FFFD for each undecodable sequence.
    pub fn decode_lossy(self, bytes: &[u8]) -> String {
        let mut text = Vec::new();
        Decoder::new(self).decode_lossy(bytes, true, &mut text, drop);
        String::from_utf8(text).expect("a decoder writes UTF-8")
    }
}

/// A sequence of bytes that has no meaning in an encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecodable {
    /// Where it is in the input.
    pub bytes: Range<u64>,
}

impl fmt::Display for Undecodable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "undecodable sequence at byte {}", self.bytes.start)
    }
}

impl std::error::Error for Undecodable {}

enum TextCodec {
    Utf8,
    Utf16(Encoding),
    Utf32(Encoding),
    SingleByte(&'static SingleByte),
    MultiByte(MultiByte),
    Iso2022Jp(Iso2022Jp),
}

impl TextCodec {
    fn new(label: Label) -> Self {
        match label.encoding() {
            Encoding::UTF_8 => Self::Utf8,
            Encoding::ISO_2022_JP => Self::Iso2022Jp(Iso2022Jp::new()),
            encoding if encoding.is_utf16() => Self::Utf16(encoding),
            encoding if encoding.is_utf32() => Self::Utf32(encoding),
            encoding if encoding.is_single_byte() => Self::SingleByte(SingleByte::of(label)),
            _ => Self::MultiByte(MultiByte::of(label)),
        }
    }

    /// `text` must have [`room_for`] the bytes.
    fn decode(&mut self, bytes: &[u8], is_last: bool, text: &mut [u8]) -> Decoded {
        match self {
            Self::Utf8 => unicode::decode_utf8(bytes, text),
            Self::Utf16(encoding) => unicode::decode_utf16(*encoding, bytes, text),
            Self::Utf32(encoding) => unicode::decode_utf32(*encoding, bytes, text),
            Self::SingleByte(codec) => codec.decode(bytes, text),
            Self::MultiByte(codec) => codec.decode(bytes, text),
            Self::Iso2022Jp(codec) => codec.decode(bytes, is_last, text),
        }
    }

    /// The length of a start of `bytes` that is known to be whole characters without decoding it.
    fn known_len(&self, bytes: &[u8]) -> usize {
        match self {
            Self::Utf16(encoding) => unicode::known_utf16_len(*encoding, bytes),
            Self::MultiByte(codec) => codec.known_len(bytes),
            _ => 0,
        }
    }
}
