//! The codec of ISO-2022-JP, the one encoding whose state outlasts a character.

use encoding_rs::{Decoder, DecoderResult, ISO_2022_JP};

use super::decoded::{Decoded, Malformed};

pub(super) struct Iso2022Jp(Decoder);

impl Iso2022Jp {
    pub(super) fn new() -> Self {
        Self(ISO_2022_JP.new_decoder_without_bom_handling())
    }

    pub(super) fn decode(&mut self, bytes: &[u8], is_last: bool, text: &mut [u8]) -> Decoded {
        let mut step = Decoded::clean(0, 0);
        loop {
            let (bytes, text) = (&bytes[step.read..], &mut text[step.written..]);
            let (result, read, written) =
                self.0.decode_to_utf8_without_replacement(bytes, text, is_last);
            step = Decoded::clean(step.read + read, step.written + written);
            match result {
                DecoderResult::InputEmpty => return step,
                DecoderResult::OutputFull => unreachable!("there was room for the longest text"),
                // One escape sequence straight after another, as where two texts were joined.
                // Browsers reject that, lest it hide markup, but no text is lost.
                DecoderResult::Malformed(3, 3) => {}
                DecoderResult::Malformed(len, read_past) => {
                    let error = Some(Malformed { len: len.into(), read_past: read_past.into() });
                    return Decoded { error, ..step };
                }
            }
        }
    }
}
