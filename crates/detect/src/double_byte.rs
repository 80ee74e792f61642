//! Vouches for East Asian text several times as fast as it can be decoded, by remembering which
//! characters the decoder has accepted.

use encoding_rs::{DecoderResult, Encoding};

pub(crate) struct DoubleByte {
    encoding: &'static Encoding,
    /// For any two bytes, the length of the character that they start with, or 0 until it is met.
    lengths: Box<[u8; 1 << 16]>,
}

impl DoubleByte {
    /// The `encoding` must keep ASCII as it is.
    pub(crate) fn new(encoding: &'static Encoding) -> Self {
        Self { encoding, lengths: Box::new([0; 1 << 16]) }
    }

    /// Whether `bytes`, which end with ASCII, are all well-formed characters of one or two bytes.
    pub(crate) fn vouches_for(&mut self, bytes: &[u8]) -> bool {
        bytes.is_ascii() || self.knows(bytes) || self.learn(bytes).is_some()
    }

    /// Looks at every byte, which is quicker than a branch on the length of each character.
    fn knows(&self, bytes: &[u8]) -> bool {
        let (mut is_trail, mut is_known) = (false, true);
        for pair in bytes.windows(2) {
            let len = self.lengths[place([pair[0], pair[1]])];
            is_known &= is_trail | (len > 0);
            is_trail = !is_trail & (len == 2);
        }
        is_known
    }

    /// Asks the decoder about each new character, and stops at one that is longer or ill-formed.
    fn learn(&mut self, mut bytes: &[u8]) -> Option<()> {
        while let Some(&pair) = bytes.first_chunk() {
            let len = &mut self.lengths[place(pair)];
            if *len == 0 {
                *len = (1..=2).find(|&len| decodes(self.encoding, &pair[..len.into()]))?;
            }
            bytes = &bytes[usize::from(*len)..];
        }
        Some(())
    }
}

fn place(pair: [u8; 2]) -> usize {
    u16::from_le_bytes(pair).into()
}

fn decodes(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (result, ..) = decoder.decode_to_utf16_without_replacement(bytes, &mut [0; 4], true);
    result == DecoderResult::InputEmpty
}
