//! The codec of encodings with one byte for each character.

use std::sync::OnceLock;

use super::decoded::{Decoded, Packed, copy_ascii};
use crate::{Encoding, Label};

/// The text of each byte.
pub(super) struct SingleByte([Packed; 256]);

impl SingleByte {
    pub(super) fn of(label: Label) -> &'static Self {
        static TABLES: [OnceLock<Box<SingleByte>>; Encoding::COUNT] =
            [const { OnceLock::new() }; Encoding::COUNT];
        static ASCII: OnceLock<Box<SingleByte>> = OnceLock::new();
        let is_ascii = label == Label::ASCII;
        let table = if is_ascii { &ASCII } else { &TABLES[label.encoding().index()] };
        table.get_or_init(|| {
            let characters = label.encoding().single_byte_characters().expect("it is single-byte");
            Box::new(Self(characters.map(|character| {
                match character {
                    char::REPLACEMENT_CHARACTER => Packed::NONE,
                    '\u{80}'.. if is_ascii => Packed::NONE,
                    _ => Packed::new(character.encode_utf8(&mut [0; 4]).as_bytes())
                        .expect("no such encoding goes past U+FFFF"),
                }
            })))
        })
    }

    pub(super) fn decode(&self, bytes: &[u8], text: &mut [u8]) -> Decoded {
        let (mut read, mut written) = (0, 0);
        while read < bytes.len() {
            let ascii = copy_ascii(&bytes[read..], &mut text[written..]);
            (read, written) = (read + ascii, written + ascii);
            // Looking up the next bytes, ASCII or not, is quicker than a branch on each.
            for &byte in bytes[read..].iter().take(16) {
                let character = self.0[usize::from(byte)];
                if character == Packed::NONE {
                    return Decoded::failing(read..read + 1, written);
                }
                (read, written) = (read + 1, character.write(text, written));
            }
        }
        Decoded::clean(read, written)
    }
}
