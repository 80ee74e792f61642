//! The codecs of UTF-8, UTF-16 and UTF-32.

use encoding_rs::DecoderResult;

use super::decoded::Decoded;
use crate::Encoding;

pub(super) fn decode_utf8(bytes: &[u8], text: &mut [u8]) -> Decoded {
    let error = utf8scan::from_utf8(bytes).err();
    let valid = error.map_or(bytes.len(), |error| error.valid_up_to());
    text[..valid].copy_from_slice(&bytes[..valid]);
    match error.and_then(|error| error.error_len()) {
        Some(len) => Decoded::failing(valid..valid + len, valid),
        None => Decoded::clean(valid, valid),
    }
}

pub(super) fn decode_utf16(encoding: Encoding, bytes: &[u8], text: &mut [u8]) -> Decoded {
    let whole = match bytes.as_chunks().0 {
        [units @ .., last] if matches!(utf16_unit(encoding, *last), 0xD800..0xDC00) => units,
        units => units,
    };
    let whatwg = encoding.whatwg().expect("the standard has UTF-16");
    let mut decoder = whatwg.new_decoder_without_bom_handling();
    match decoder.decode_to_utf8_without_replacement(whole.as_flattened(), text, true) {
        (DecoderResult::Malformed(len, read_past), read, written) => {
            let end = read - usize::from(read_past);
            Decoded::failing(end - usize::from(len)..end, written)
        }
        (_, read, written) => Decoded::clean(read, written),
    }
}

/// The length of the code units of `bytes` if none is a surrogate, or else 0.
pub(super) fn known_utf16_len(encoding: Encoding, bytes: &[u8]) -> usize {
    let units = bytes.as_chunks().0;
    let is_surrogate = |unit| matches!(utf16_unit(encoding, unit), 0xD800..=0xDFFF);
    // Without a branch, the loop is vectorised.
    if units.iter().fold(false, |any, &unit| any | is_surrogate(unit)) {
        0
    } else {
        2 * units.len()
    }
}

fn utf16_unit(encoding: Encoding, unit: [u8; 2]) -> u16 {
    if encoding == Encoding::UTF_16BE { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) }
}

pub(super) fn decode_utf32(encoding: Encoding, bytes: &[u8], text: &mut [u8]) -> Decoded {
    let (mut read, mut written) = (0, 0);
    for &unit in bytes.as_chunks().0 {
        let Some(character) = encoding.utf32_character(unit) else {
            return Decoded::failing(read..read + 4, written);
        };
        (read, written) = (read + 4, written + character.encode_utf8(&mut text[written..]).len());
    }
    Decoded::clean(read, written)
}
