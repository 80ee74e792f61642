//! The rivals that several calls share.

use super::job::Call;
use encoding_rs::Encoding;

/// The ways that others have to the length of the valid prefix.
pub(super) const VALIDATORS: &[Call] = &[
    |bytes| std_prefix(bytes),
    |bytes| simdutf8_prefix(bytes),
    |bytes| Encoding::utf8_valid_up_to(bytes),
];

pub(super) const ERROR_COUNTERS: &[Call] = &[
    |bytes| bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count(),
    |bytes| {
        let (mut rest, mut count) = (&bytes[..], 0);
        while let Err(error) = simdutf8::compat::from_utf8(rest) {
            rest = error.error_len().map_or(&[], |len| &rest[error.valid_up_to() + len..]);
            count += 1;
        }
        count
    },
];

pub(super) fn std_prefix(bytes: &[u8]) -> usize {
    str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)
}

pub(super) fn simdutf8_prefix(bytes: &[u8]) -> usize {
    simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)
}
