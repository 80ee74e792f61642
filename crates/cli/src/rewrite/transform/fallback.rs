//! Reads ill-formed bytes in a single-byte encoding.

use std::hint::select_unpredictable;

use utf8scan_scalar::branchless::measure;

use super::Mended;

const BLOCK: usize = u64::BITS as usize;

/// What each byte becomes when it is ill-formed, and then when it is part of a character.
#[derive(Clone, Debug)]
pub struct Fallback([[Meaning; 256]; 2]);

#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
struct Meaning {
    utf8: [u8; 4],
    len: u8,
    is_decoded: bool,
    is_lost: bool,
}

impl Fallback {
    pub fn new(characters: &[char; 256]) -> Self {
        let decoded = |byte: usize| {
            let (character, mut utf8) = (characters[byte], [0; 4]);
            let len = character.encode_utf8(&mut utf8).len() as u8;
            let is_lost = character == char::REPLACEMENT_CHARACTER;
            Meaning { utf8, len, is_decoded: !is_lost, is_lost }
        };
        let kept = |byte: usize| Meaning {
            utf8: [byte as u8; 4],
            len: 1,
            is_decoded: false,
            is_lost: false,
        };
        Self([std::array::from_fn(decoded), std::array::from_fn(kept)])
    }

    /// What stands for one ill-formed `byte`.
    #[inline]
    pub fn mend_byte(&self, byte: u8, mended: &mut Mended) -> &[u8] {
        let meaning = self.meaning(byte, false, mended);
        &meaning.utf8[..meaning.len.into()]
    }

    /// What stands for `bytes`, whose ends cut no character.
    ///
    /// In legacy text, a branch on what comes next is a toss-up. So this copies more than it needs
    /// and then writes over the excess, and its only branch is at the end of a block.
    pub fn mend_all(&self, bytes: &[u8], mended: &mut Mended) -> Vec<u8> {
        let padded = [bytes, &[b' '; 3 * BLOCK]].concat();
        let mut text = vec![0; 3 * padded.len()];
        let (mut counts, mut written) = (*mended, 0);
        let mut put = |source: &[u8], len| {
            text[written..][..source.len()].copy_from_slice(source);
            written += len;
        };
        // How many bytes of a character are left, this one included.
        let mut left = 0_usize;
        for start in (0..bytes.len()).step_by(BLOCK) {
            let window: &[u8; 2 * BLOCK] = padded[start..].first_chunk().expect("it is padded");
            let (mut places, mut copied) = (beyond_ascii(&window[..BLOCK]), 0);
            while places != 0 {
                let at = places.trailing_zeros() as usize;
                let (len, is_character) = measure(*window[at..].first_chunk().expect("it is wide"));
                left = select_unpredictable(is_character, len, left.saturating_sub(1));
                let meaning = self.meaning(window[at], left > 0, &mut counts);
                put(&window[copied..][..BLOCK], at - copied);
                put(&meaning.utf8, meaning.len.into());
                (places, copied) = (places & (places - 1), at + 1);
            }
            put(&window[copied..][..BLOCK], BLOCK.min(bytes.len() - start) - copied);
        }
        *mended = counts;
        text.truncate(written);
        text
    }

    #[inline]
    fn meaning(&self, byte: u8, is_well_formed: bool, mended: &mut Mended) -> &Meaning {
        let meaning = &self.0[usize::from(is_well_formed)][usize::from(byte)];
        mended.fallback += u64::from(meaning.is_decoded);
        mended.replaced += u64::from(meaning.is_lost);
        meaning
    }
}

/// A bit for each byte of `block` that is not ASCII, the first lowest.
#[inline]
fn beyond_ascii(block: &[u8]) -> u64 {
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |word: u64| (word >> 7 & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080);
    let words = block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.rev().fold(0, |bits, word| bits << 8 | gather(word) >> 56)
}
