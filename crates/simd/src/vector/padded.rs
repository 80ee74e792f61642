//! Loading less than a vector where there are no masked loads, with no read past the end.

/// Up to 16 bytes as a little-endian number, from loads that may overlap.
///
/// The lengths of short inputs are hard to predict, so all from four on take the same way.
#[inline(always)]
pub(crate) fn load_u128(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let Some(last) = len.checked_sub(4) {
        let word =
            |at: usize| u64::from(u32::from_le_bytes(*bytes[at..].first_chunk().expect("a word")));
        let second = last.min(4);
        let low = word(0) | word(second) << (8 * second);
        let high = (word(last - second) | word(last) << 32).unbounded_shr(8 * (16 - len) as u32);
        u128::from(low) | u128::from(high) << 64
    } else if len > 0 {
        let byte = |at: usize| u32::from(bytes[at]) << (8 * at);
        u128::from(byte(0) | byte(len / 2) | byte(len - 1))
    } else {
        0
    }
}
