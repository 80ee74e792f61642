//! Input that is all in one place.

use std::ffi::c_void;

use crate::error::Error;
use crate::memory::{report, slice};

/// Whether the bytes are UTF-8. NUL is a character like any other.
///
/// # Safety
///
/// `bytes` must point to `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_is_valid(bytes: *const c_void, len: usize) -> bool {
    // SAFETY: that is the caller's promise.
    len == 0 || utf8scan::is_valid(unsafe { slice(bytes.cast(), len) })
}

/// Whether the bytes are UTF-8. If not, `error` says where and why.
///
/// # Safety
///
/// `bytes` must point to `len` bytes, and `error` be `NULL` or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validate(
    bytes: *const c_void,
    len: usize,
    error: *mut Error,
) -> bool {
    // SAFETY: those are the caller's promises.
    len == 0 || unsafe { report(utf8scan::from_utf8(slice(bytes.cast(), len)).map(drop), error) }
}
