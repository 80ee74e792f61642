//! Validates a slice on all cores.

#![allow(unsafe_code)]

use std::ops::ControlFlow::{Break, Continue};

use utf8scan_scalar::boundary::{before_cut, cut_len};
use utf8scan_scalar::{Chunk, Error, Grammar};

use crate::chunker::Chunker;

/// One core is through a shorter input in about the time that it takes to wake and join another.
const MIN_PARALLEL_LEN: usize = 16 << 20;

/// Longer chunks gain little, and make the other threads slower to stop after an error.
const LONGEST_CHUNK: usize = 4 << 20;

/// Borrows `bytes` as a string, or describes its first error, using the current rayon pool.
///
/// The answer is that of `utf8scan::from_utf8`, which it calls for inputs under 16 MiB.
///
/// ```
/// # use utf8scan_parallel::from_utf8;
/// let mut bytes = "水".repeat(8 << 20).into_bytes();
/// assert!(from_utf8(&bytes).is_ok());
/// bytes[9_000_000] = 0xFF;
/// assert_eq!(from_utf8(&bytes).unwrap_err().valid_up_to(), 9_000_000);
/// ```
#[inline]
pub fn from_utf8(bytes: &[u8]) -> Result<&str, Error> {
    if bytes.len() < MIN_PARALLEL_LEN {
        utf8scan_simd::from_utf8(bytes)
    } else {
        // Memory takes a while to get up to speed at each new place, so chunks grow with the input.
        let chunk_len = (bytes.len() / 64).min(LONGEST_CHUNK);
        Chunker::new().with_chunk_len(chunk_len).from_utf8(bytes)
    }
}

impl Chunker {
    /// Like [`from_utf8`], but with this chunker's chunks, however short the input.
    ///
    /// ```
    /// # use utf8scan_parallel::Chunker;
    /// assert_eq!(Chunker::new().with_chunk_len(1).from_utf8("水水水".as_bytes()), Ok("水水水"));
    /// ```
    pub fn from_utf8(self, bytes: &[u8]) -> Result<&str, Error> {
        let first_error = |result: Result<(), Error>| result.map_or_else(Break, Continue);
        match self.run_slice(bytes, |chunk| validate_chunk(bytes, chunk), first_error) {
            Break(error) => Err(error),
            // SAFETY: every chunk was merged, and the kernel accepted each one's stretch. Both
            // sides of a boundary move it by `cut_len` of the same bytes, so the stretches cover
            // `bytes`, and strings that are joined make a string.
            Continue(()) => Ok(unsafe { std::str::from_utf8_unchecked(bytes) }),
        }
    }
}

/// Validates `chunk`, with each of its ends moved back to the start of a character that it cuts.
fn validate_chunk(input: &[u8], chunk: Chunk<'_>) -> Result<(), Error> {
    let uncut = |at: usize| at - cut_len(&input[..at], Grammar::Rfc3629);
    let offset = chunk.offset as usize;
    let start = uncut(offset);
    let result = if chunk.is_last {
        utf8scan_simd::from_utf8(&input[start..])
    } else {
        utf8scan_simd::from_utf8(&input[start..uncut(offset + chunk.bytes.len())])
            .map_err(before_cut)
    };
    result.map(drop).map_err(|error| error.after(start))
}
