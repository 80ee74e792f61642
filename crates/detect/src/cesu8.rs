//! The surrogate pairs of CESU-8 (Unicode Technical Report 26), which Java and Oracle write.

use crate::lines::whole_line;

/// The length of a pair in bytes.
const PAIR_LEN: usize = 6;

/// The character for the pair that `bytes` starts with.
pub(crate) fn decode_pair(bytes: &[u8]) -> Option<char> {
    let [0xED, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF, ..] =
        *bytes
    else {
        return None;
    };
    let unit = |high: u8, low: u8| 0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F);
    char::decode_utf16([unit(a, b), unit(c, d)]).next()?.ok()
}

/// `bytes` with each pair, and Java's `C0 80`, turned into its character. With it come where each
/// such character now is and how many bytes it had.
///
/// Both start with a byte that can continue nothing, so they are found without validating. But
/// `C0 80` is also a character of GBK, so if the text `has_legacy` lines, it stays in those.
pub fn join_pairs(bytes: &[u8], has_legacy: bool) -> (Vec<u8>, Vec<(usize, usize)>) {
    let (mut joined, mut places, mut copied) = (Vec::with_capacity(bytes.len()), Vec::new(), 0);
    let (mut line_end, mut is_legacy) = (0, false);
    for at in memchr::memchr2_iter(0xC0, 0xED, bytes) {
        let (character, len) = match &bytes[at..] {
            [0xC0, 0x80, ..] => {
                if has_legacy && at >= line_end {
                    let line = whole_line(bytes, at);
                    line_end = line.end;
                    is_legacy = !utf8scan::is_valid(&join_pairs(&bytes[line], false).0);
                }
                ((!is_legacy).then_some('\0'), 2)
            }
            rest => (decode_pair(rest), PAIR_LEN),
        };
        let Some(character) = character else { continue };
        joined.extend_from_slice(&bytes[copied..at]);
        places.push((joined.len(), len));
        joined.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        copied = at + len;
    }
    joined.extend_from_slice(&bytes[copied..]);
    (joined, places)
}
