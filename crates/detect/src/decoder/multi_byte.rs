//! The codec of East Asian encodings that keep ASCII as it is.
//!
//! encoding_rs says what each sequence means, and its answers for one or two bytes are cached. It finds
//! many characters by a search, which takes several times as long as the cache.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use encoding_rs::DecoderResult;

use super::decoded::{Decoded, Packed, copy_ascii};
use crate::{Encoding, Label};

/// The text of each character that has been met, as a [`Packed`]: those of two bytes, and then those
/// of one, such as half-width katakana. ASCII is left out, so that a run of pairs ends at it.
type Cache = [AtomicU32; PAIRS + 0x100];
const PAIRS: usize = 1 << 16;

pub(super) struct MultiByte {
    label: Label,
    cache: &'static Cache,
}

impl MultiByte {
    pub(super) fn of(label: Label) -> Self {
        static CACHES: [OnceLock<Box<Cache>>; Encoding::COUNT] =
            [const { OnceLock::new() }; Encoding::COUNT];
        let cache = CACHES[label.encoding().index()].get_or_init(|| {
            let entries: Box<[_]> = (0..PAIRS + 0x100).map(|_| AtomicU32::new(0)).collect();
            entries.try_into().expect("it has that length")
        });
        Self { label, cache }
    }

    /// The entry for `character`, if the cache has room for one so long.
    fn entry(&self, character: &[u8]) -> Option<&AtomicU32> {
        match *character {
            [byte] => Some(&self.cache[PAIRS + usize::from(byte)]),
            [lead, trail] => Some(&self.cache[usize::from(u16::from_le_bytes([lead, trail]))]),
            _ => None,
        }
    }

    fn cached(&self, character: &[u8]) -> Option<Packed> {
        Some(Packed(self.entry(character)?.load(Relaxed))).filter(|&text| text != Packed::NONE)
    }

    pub(super) fn decode(&self, bytes: &[u8], text: &mut [u8]) -> Decoded {
        let (mut read, mut written) = (0, 0);
        loop {
            for pair in bytes[read..].as_chunks::<2>().0.iter().map_while(|it| self.cached(it)) {
                (read, written) = (read + 2, pair.write(text, written));
            }
            (read, written) = match bytes[read..] {
                [] => return Decoded::clean(read, written),
                [0..0x80, 0..0x80, ..] if read + 16 <= bytes.len() => {
                    let ascii = copy_ascii(&bytes[read..], &mut text[written..]);
                    (read + ascii, written + ascii)
                }
                [ascii @ 0..0x80, ..] => {
                    text[written] = ascii;
                    (read + 1, written + 1)
                }
                [byte, ..] => match self.cached(&[byte]) {
                    Some(single) => (read + 1, single.write(text, written)),
                    None => {
                        let step = self.decode_one(&bytes[read..], &mut text[written..]);
                        if step.written == 0 {
                            return Decoded { read: read + step.read, written, error: step.error };
                        }
                        (read + step.read, written + step.written)
                    }
                },
            };
        }
    }

    /// Gives encoding_rs one byte at a time, since it does not say where a character ends.
    #[cold]
    fn decode_one(&self, bytes: &[u8], text: &mut [u8]) -> Decoded {
        let encoding = self.label.encoding();
        let whatwg = encoding.whatwg().expect("the standard has every such encoding");
        let mut decoder = whatwg.new_decoder_without_bom_handling();
        for len in 1..=bytes.len() {
            match decoder.decode_to_utf8_without_replacement(&bytes[len - 1..len], text, false) {
                (DecoderResult::Malformed(len, _), ..) => {
                    return Decoded::failing(0..len.into(), 0);
                }
                (.., 0) => {}
                // These stay out of the cache, which both readings of Big5 share.
                (.., written) if encoding == Encoding::BIG5 && is_user_defined(&bytes[..len]) => {
                    let is_unknown = self.label == Label::CP950;
                    return if is_unknown {
                        Decoded::failing(0..len, 0)
                    } else {
                        Decoded::clean(len, written)
                    };
                }
                (.., written) => {
                    if let Some((entry, text)) =
                        self.entry(&bytes[..len]).zip(Packed::new(&text[..written]))
                    {
                        entry.store(text.0, Relaxed);
                    }
                    return Decoded::clean(len, written);
                }
            }
        }
        Decoded::clean(0, 0)
    }

    /// Nearly all of `bytes` if they hold only ASCII and cached characters, or else 0. It looks at
    /// every byte, which is quicker than a branch on the length of each character.
    pub(super) fn known_len(&self, bytes: &[u8]) -> usize {
        let start = encoding_rs::Encoding::ascii_valid_up_to(bytes);
        let (mut is_lead, mut is_known) = (false, true);
        for pair in bytes[start..].windows(2) {
            is_lead = !is_lead & !pair[0].is_ascii();
            is_known &= !is_lead | self.cached(pair).is_some();
        }
        match is_known {
            true if is_lead || start == bytes.len() => bytes.len(),
            true => bytes.len() - 1,
            false => 0,
        }
    }
}

/// Whether code page 950 leaves `character` for users to define. Big5-HKSCS fills these areas.
fn is_user_defined(character: &[u8]) -> bool {
    let &[lead, trail] = character else { return false };
    matches!(u16::from_be_bytes([lead, trail]), 0x8140..=0xA0FE | 0xC6A1..=0xC8FE | 0xFA40..)
}
