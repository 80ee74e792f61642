//! What a destination accepts.

use std::ffi::{CStr, c_char, c_void};

use crate::error::Error;
use crate::memory::{fits, report, slice};

/// What to accept, as set by `utf8scan_profile_parse`. It may be copied, and shared by threads.
#[repr(C)]
pub struct Profile {
    opaque: [u64; 2],
}

const _: () = assert!(fits::<utf8scan::Profile, Profile>());

/// # Safety
///
/// `profile` must have been set by [`utf8scan_profile_parse`].
#[inline]
pub(crate) unsafe fn read(profile: *const Profile) -> utf8scan::Profile {
    // SAFETY: that call wrote this type.
    unsafe { profile.cast::<utf8scan::Profile>().read() }
}

/// Sets `profile` from names with commas between, such as "postgres,xml". Returns false, and sets
/// nothing, if a name is unknown or the names do not combine.
///
/// # Safety
///
/// `profile` must be writable, and `names` end in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_profile_parse(
    profile: *mut Profile,
    names: *const c_char,
) -> bool {
    // SAFETY: it ends in NUL.
    let names = unsafe { CStr::from_ptr(names) };
    let Ok(Ok(parsed)) = names.to_str().map(str::parse) else { return false };
    // SAFETY: it is writable, and the type fits.
    unsafe { profile.cast::<utf8scan::Profile>().write(parsed) };
    true
}

/// Whether `profile` accepts the bytes. If not, `error` says where and why.
///
/// # Safety
///
/// `profile` must have been set, `bytes` point to `len` bytes, and `error` be `NULL` or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_profile_validate(
    profile: *const Profile,
    bytes: *const c_void,
    len: usize,
    error: *mut Error,
) -> bool {
    // SAFETY: those are the caller's promises.
    unsafe { report(read(profile).check(slice(bytes.cast(), len)), error) }
}
