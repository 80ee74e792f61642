//! Turns the surrogate pairs of CESU-8, and Java's `C0 80`, into their characters.
//!
//! Both start with a byte that can continue nothing, so they are found without validating.

use memchr::memchr2_iter;

use utf8scan_engine::cesu8::{PAIR_LEN, decode_pair};

/// Rewrites a stream piece by piece. All other bytes pass, well-formed or not.
#[derive(Default)]
pub struct PairJoiner {
    /// The end of the last piece, if the next may make a pair of it.
    held: Vec<u8>,
    joined: Vec<u8>,
    /// How many bytes it has turned into characters.
    pub bytes_read: u64,
}

impl PairJoiner {
    /// What `piece` becomes, as far as that is certain yet.
    pub fn push(&mut self, piece: &[u8]) -> &[u8] {
        self.held.extend_from_slice(piece);
        self.joined.clear();
        let bytes = &self.held[..];
        let (mut copied, mut certain) = (0, bytes.len());
        for at in memchr2_iter(0xC0, 0xED, bytes) {
            let (character, len) = match &bytes[at..] {
                _ if at < copied => continue,
                [0xC0, 0x80, ..] => (Some('\0'), 2),
                rest if rest.len() < PAIR_LEN && !rest.iter().any(u8::is_ascii) => {
                    certain = certain.min(at);
                    continue;
                }
                rest => (decode_pair(rest), PAIR_LEN),
            };
            let Some(character) = character else { continue };
            self.joined.extend_from_slice(&bytes[copied..at]);
            self.joined.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            self.bytes_read += len as u64;
            (copied, certain) = (at + len, bytes.len());
        }
        self.joined.extend_from_slice(&bytes[copied..certain]);
        self.held.drain(..certain);
        &self.joined
    }

    /// What is left at the end of the stream.
    pub fn rest(&self) -> &[u8] {
        &self.held
    }
}
