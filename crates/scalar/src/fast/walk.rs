//! The quickest way to an error that is only a few bytes off, where a kernel would cost more.

use super::branchless::{kind_alone, wanted_len};
use crate::reference::{Error, char_len, is_continuation};

const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

/// Validates the start of `bytes`, and returns how far it got or the reference's error.
///
/// It stops at the end, or after `steps` steps, each up to eight bytes of ASCII and a character.
///
/// # Relied on by `unsafe` code
///
/// The bytes before the place or the error that it returns become a `str`.
///
/// ```
/// use utf8scan_scalar::walk;
/// assert_eq!(walk("水水水".as_bytes(), 2), Ok(6));
/// assert_eq!(walk(b"caf\xE9 noir", 2).unwrap_err().valid_up_to(), 3);
/// ```
#[inline(always)]
pub fn walk(bytes: &[u8], steps: usize) -> Result<usize, Error> {
    let mut at = 0;
    for _ in 0..steps {
        if let Some(&word) = bytes[at..].first_chunk::<8>()
            && word[0].is_ascii()
        {
            let non_ascii = u64::from_le_bytes(word) & HIGH_BITS;
            if non_ascii == 0 {
                at += word.len();
                continue;
            }
            at += non_ascii.trailing_zeros() as usize / 8;
        }
        // Most errors in legacy text end here, where a table spares the reference's branches.
        if let [byte @ 0x80..=0xFF, next, ..] = bytes[at..]
            && stands_alone(byte, next)
        {
            return Err(Error::new(at, 1, kind_alone(byte)));
        }
        at += match bytes[at..] {
            [] => break,
            [first, second, ..] if wanted_len(first, second) == 2 => 2,
            [first, second, 0x80..=0xBF, ..] if wanted_len(first, second) == 3 => 3,
            _ => char_len(&bytes[at..]).map_err(|error| error.after(at))?,
        };
    }
    Ok(at)
}

/// Whether `next` is no part of what `byte` starts.
#[inline(always)]
fn stands_alone(byte: u8, next: u8) -> bool {
    is_continuation(byte) | !is_continuation(next)
}
