//! UTF-8's rules in the form that the kernels' tables are built from.
//!
//! They are stated here apart from the reference, so that the tests compare two readings.

use core::ops::RangeInclusive;

/// The lowest byte whose bit pattern starts a character of `width` bytes.
pub(crate) const fn first_lead(width: usize) -> u8 {
    !(u8::MAX >> width)
}

/// The bytes that may follow `lead`, from table 3-7 of the Unicode Standard.
pub(crate) const fn second_bytes(lead: u8) -> Option<RangeInclusive<u8>> {
    match lead {
        0xE0 => Some(0xA0..=0xBF),
        0xED => Some(0x80..=0x9F),
        0xF0 => Some(0x90..=0xBF),
        0xF4 => Some(0x80..=0x8F),
        0xC2..=0xF3 => Some(0x80..=0xBF),
        _ => None,
    }
}

/// Whether `second` may follow `lead`.
pub(crate) const fn allows(lead: u8, second: u8) -> bool {
    matches!(second_bytes(lead), Some(range) if *range.start() <= second && second <= *range.end())
}

/// Builds an array at compile time from a `const fn` of the index, which a closure cannot yet do.
macro_rules! table {
    (|$index:ident| $entry:expr) => {
        const {
            let mut table = [0; _];
            let mut next = 0;
            while next < table.len() {
                let $index = next as u8;
                table[next] = $entry;
                next += 1;
            }
            table
        }
    };
}
pub(crate) use table;

/// Whether `byte` has the bits of a lead, and yet starts no character.
#[inline(always)]
pub(crate) const fn is_false_lead(byte: u8) -> bool {
    // Comparing would branch on whether it is a lead at all, which is a toss-up.
    const IS_FALSE: [u8; 256] =
        table!(|byte| (byte >= first_lead(2) && second_bytes(byte).is_none()) as u8);
    IS_FALSE[byte as usize] != 0
}
