//! The caller's memory, as Rust values.

/// Unlike a slice in Rust, an empty one in C may start at `NULL`.
///
/// # Safety
///
/// Unless `len` is 0, `start` must point to that many values, which nothing changes during `'a`.
#[inline]
pub(crate) unsafe fn slice<'a, T>(start: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller vouches for any length but 0.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, len) } }
}

/// Whether `result` is a success. If not, its error goes to `out`.
///
/// # Safety
///
/// `out` must be null or writable.
#[inline]
pub(crate) unsafe fn report<E>(result: Result<(), impl Into<E>>, out: *mut E) -> bool {
    match result {
        Ok(()) => true,
        // SAFETY: that is the caller's promise.
        Err(error) => unsafe { fail(error, out) },
    }
}

/// Apart, so that a call on valid input has few registers to save.
#[cold]
#[inline(never)]
unsafe fn fail<E>(error: impl Into<E>, out: *mut E) -> bool {
    if !out.is_null() {
        // SAFETY: it is not null, so it is writable.
        unsafe { out.write(error.into()) };
    }
    false
}

/// Whether C can keep a `T` in an `Opaque`, and copy it or forget it as it likes.
pub(crate) const fn fits<T, Opaque>() -> bool {
    size_of::<T>() <= size_of::<Opaque>()
        && align_of::<T>() <= align_of::<Opaque>()
        && !std::mem::needs_drop::<T>()
}
