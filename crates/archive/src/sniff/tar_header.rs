//! Tells a tar header from text. The oldest headers have no magic number, only a checksum.

use std::ops::Range;

use tar::Header;

pub(crate) const BLOCK_LEN: usize = 512;

const CHECKSUM: Range<usize> = 148..156;

/// Mode, owner, group, size, time and checksum.
const NUMBERS: [Range<usize>; 6] = [100..108, 108..116, 116..124, 124..136, 136..148, CHECKSUM];

/// Whether `bytes` start with a whole header whose checksum is right.
pub(crate) fn is_intact_header(bytes: &[u8]) -> bool {
    let Some(block) = bytes.first_chunk::<BLOCK_LEN>() else { return false };
    if !is_octal(&block[CHECKSUM]) || !block.contains(&0) {
        return false;
    }
    let sum = |value: fn(u8) -> u16| {
        // Half a block cannot overflow 16 bits, in which more bytes are added at once.
        let of_half = |half: &[u8]| half.iter().map(|&byte| value(byte)).sum::<u16>();
        let total =
            |bytes: &[u8]| bytes.chunks(BLOCK_LEN / 2).map(of_half).map(u32::from).sum::<u32>();
        total(block) - total(&block[CHECKSUM]) + total(&[b' '; 8])
    };
    let unsigned = sum(u16::from);
    // Some old writers summed signed bytes.
    let signed = || unsigned.wrapping_sub(256 * sum(|byte| (byte >> 7).into()));
    Header::from_byte_slice(block).cksum().is_ok_and(|it| it == unsigned || it == signed())
}

/// Whether `bytes` start with a header that is cut or has a wrong byte. A header is ASCII and
/// NUL, so a damaged archive would otherwise pass as text.
pub(crate) fn is_damaged_header(bytes: &[u8]) -> bool {
    let has_magic = matches!(bytes.get(257..265), Some(b"ustar\x0000" | b"ustar  \0"));
    let has_padded_name = bytes.first() != Some(&0) && bytes.get(98..100) == Some(&[0, 0]);
    if !has_magic && !has_padded_name {
        return false;
    }
    let fields = NUMBERS.iter().filter_map(|field| bytes.get(field.clone()));
    let right = fields.clone().filter(|field| is_octal(field)).count();
    match fields.count() {
        0 => false,
        cut @ 1..=3 => right == cut,
        all => right >= 3 && all - right <= if has_magic { 3 } else { 1 },
    }
}

/// Whether `bytes` may be a header that is cut before the end of its first number.
pub(crate) fn is_cut_name(bytes: &[u8]) -> bool {
    bytes.len() < NUMBERS[0].end && !bytes.contains(&b'\n')
}

/// Optional spaces, octal digits, and then only NULs and spaces.
fn is_octal(field: &[u8]) -> bool {
    let field = field.trim_ascii_start();
    let digits = field.iter().take_while(|byte| matches!(byte, b'0'..=b'7')).count();
    digits > 0 && field[digits..].iter().all(|byte| matches!(byte, 0 | b' '))
}
