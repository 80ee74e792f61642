//! Input that comes in fragments.

use std::ffi::c_void;

use utf8scan::profile::ProfileValidator;

use crate::error::Error;
use crate::memory::{fits, report, slice};
use crate::profile::{self, Profile};

/// The state of one stream, in the caller's memory. It may be copied, and needs no clean-up.
#[repr(C)]
pub struct Validator {
    opaque: [u64; 16],
}

enum State {
    Plain(utf8scan::Validator),
    Profile(ProfileValidator),
}

const _: () = assert!(fits::<State, Validator>());

/// Starts a stream of UTF-8, and forgets any earlier one.
///
/// # Safety
///
/// `validator` must be writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validator_init(validator: *mut Validator) {
    // SAFETY: it is writable, and the type fits.
    unsafe { validator.cast::<State>().write(State::Plain(utf8scan::Validator::new())) }
}

/// Starts a stream that `profile` must accept, and forgets any earlier one.
///
/// # Safety
///
/// `validator` must be writable, and `profile` have been set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validator_init_profile(
    validator: *mut Validator,
    profile: *const Profile,
) {
    // SAFETY: the profile has been set.
    let state = State::Profile(ProfileValidator::new(unsafe { profile::read(profile) }));
    // SAFETY: it is writable, and the type fits.
    unsafe { validator.cast::<State>().write(state) }
}

/// Validates the next fragment, which may start and end inside a character. An error's offset counts
/// from the start of the stream, and every later call gives the same error.
///
/// # Safety
///
/// `validator` must have been started, `bytes` point to `len` bytes, and `error` be `NULL` or
/// writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validator_push(
    validator: *mut Validator,
    bytes: *const c_void,
    len: usize,
    error: *mut Error,
) -> bool {
    // SAFETY: those are the caller's promises, and a validator that was started holds a `State`.
    unsafe {
        if len != 0
            && let State::Plain(plain) = &mut *validator.cast::<State>()
        {
            // An error stays, so an empty push can fetch it.
            return plain.push(slice(bytes.cast(), len)).is_ok()
                || push_any(validator, bytes, 0, error);
        }
        push_any(validator, bytes, len, error)
    }
}

/// Apart, so that a plain push of valid input has few registers to save.
#[inline(never)]
unsafe extern "C" fn push_any(
    validator: *mut Validator,
    bytes: *const c_void,
    len: usize,
    error: *mut Error,
) -> bool {
    // SAFETY: as for `utf8scan_validator_push`.
    unsafe {
        let fragment = slice(bytes.cast(), len);
        match &mut *validator.cast::<State>() {
            State::Plain(plain) => report(plain.push(fragment), error),
            State::Profile(profile) => report(profile.push(fragment), error),
        }
    }
}

/// Ends the stream, which fails if it stops inside a character. After a success, the validator is at
/// the start of another stream.
///
/// # Safety
///
/// `validator` must have been started, and `error` be `NULL` or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validator_finish(
    validator: *mut Validator,
    error: *mut Error,
) -> bool {
    // SAFETY: those are the caller's promises, and a validator that was started holds a `State`.
    unsafe {
        match &mut *validator.cast::<State>() {
            State::Plain(plain) => report(plain.finish(), error),
            State::Profile(profile) => report(profile.finish(), error),
        }
    }
}
