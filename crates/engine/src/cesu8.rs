//! The surrogate pairs of CESU-8 (Unicode Technical Report 26), which Java and Oracle write.

/// The length of a pair in bytes.
pub const PAIR_LEN: usize = 6;

/// The character for the pair that `bytes` starts with.
pub fn decode_pair(bytes: &[u8]) -> Option<char> {
    let [0xED, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF, ..] =
        *bytes
    else {
        return None;
    };
    let unit = |high: u8, low: u8| 0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F);
    char::decode_utf16([unit(a, b), unit(c, d)]).next()?.ok()
}
