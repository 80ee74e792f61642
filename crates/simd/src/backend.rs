//! Kernels as values that callers can list and force, and the choice of the best one.

use crate::ByteClass;
use crate::arch::ENTRIES;
use crate::rules::is_false_lead;
use core::fmt;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use utf8scan_scalar::{Error, Tail, boundary, branchless, walk};

/// A kernel, which this CPU may or may not be able to run.
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) is_supported: fn() -> bool,
    /// [`crate::scan::first_suspect`]. It is safe to call if `is_supported`.
    pub(crate) first_suspect: unsafe fn(&[u8]) -> Option<usize>,
    /// The same for a fragment of a stream. It is safe to call if `is_supported`.
    pub(crate) first_suspect_after: unsafe fn(&[u8], Tail) -> Option<usize>,
    /// [`Backend::find`]. It is safe to call if `is_supported`.
    pub(crate) find: unsafe fn(&ByteClass, &[u8]) -> Option<usize>,
    /// [`crate::proof::verdicts`]. It is safe to call if `is_supported`.
    #[cfg(test)]
    pub(crate) verdicts:
        unsafe fn(crate::proof::Mode, &crate::proof::Windows) -> Option<[bool; 256]>,
}

/// Stands in for the best kernel until the first call, so that no later call has to ask.
static UNCHOSEN: Entry = Entry {
    name: "",
    is_supported: || true,
    first_suspect: |bytes| Backend::best().first_suspect(bytes),
    first_suspect_after: |bytes, before| Backend::best().first_suspect_after(before, bytes),
    #[cfg(test)]
    verdicts: |_, _| None,
    find: |class, bytes| Backend::best().find(class, bytes),
};

/// Always points to a supported entry in a static.
static CHOSEN: AtomicPtr<Entry> = AtomicPtr::new((&raw const UNCHOSEN).cast_mut());

/// Whether `bytes` is well-formed UTF-8.
///
/// ```
/// # use utf8scan_simd as utf8scan;
/// assert!(utf8scan::is_valid("naïve 水".as_bytes()));
/// assert!(!utf8scan::is_valid(b"na\xEFve"));
/// ```
#[inline]
pub fn is_valid(bytes: &[u8]) -> bool {
    Backend::chosen().is_valid(bytes)
}

/// Borrows `bytes` as a string, or describes its first error.
///
/// It stops within a few KiB of that error, and on valid input is as fast as [`is_valid`].
///
/// ```
/// # use utf8scan_simd as utf8scan;
/// assert_eq!(utf8scan::from_utf8(b"caf\xC3\xA9"), Ok("café"));
/// assert_eq!(utf8scan::from_utf8(b"caf\xE9!").unwrap_err().valid_up_to(), 3);
/// ```
#[inline]
pub fn from_utf8(bytes: &[u8]) -> Result<&str, Error> {
    Backend::chosen().from_utf8(bytes)
}

/// A kernel that this CPU can run. All of them give the same answers.
///
/// ```
/// # use utf8scan_simd::Backend;
/// for backend in Backend::available() {
///     assert_eq!(backend.from_utf8(b"caf\xC3\xA9"), Ok("café"));
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Backend(&'static Entry);

impl Backend {
    /// The kernels that this CPU can run, best first.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert_eq!(Backend::available().last().unwrap().name(), "portable");
    /// ```
    pub fn available() -> impl Iterator<Item = Backend> {
        ENTRIES.iter().filter(|entry| (entry.is_supported)()).map(Backend)
    }

    /// The fastest kernel that this CPU can run, which [`from_utf8`] and [`is_valid`] use.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert_eq!(Some(Backend::best()), Backend::available().next());
    /// ```
    #[inline]
    pub fn best() -> Backend {
        let chosen = Self::chosen();
        if core::ptr::eq(chosen.0, &UNCHOSEN) { Self::choose() } else { chosen }
    }

    #[cold]
    fn choose() -> Backend {
        let best = Self::available().next().expect("the portable kernel runs anywhere");
        CHOSEN.store(core::ptr::from_ref(best.0).cast_mut(), Relaxed);
        best
    }

    #[inline]
    fn chosen() -> Backend {
        // SAFETY: `CHOSEN` only ever points to statics, which nothing writes.
        Backend(unsafe { &*CHOSEN.load(Relaxed) })
    }

    /// The kernel's name: `avx512`, `avx2`, `sse4`, `neon` or `portable`.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert!(Backend::available().any(|backend| backend.name() == "portable"));
    /// ```
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// [`is_valid`] on this kernel.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert!(!Backend::best().is_valid(b"\xC0\x80"));
    /// ```
    #[inline]
    pub fn is_valid(self, bytes: &[u8]) -> bool {
        branchless::false_start(bytes).is_none() && self.first_suspect(bytes).is_none()
    }

    /// [`from_utf8`] on this kernel.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert_eq!(Backend::best().from_utf8(b"ok\xFF").unwrap_err().valid_up_to(), 2);
    /// ```
    #[inline]
    pub fn from_utf8(self, bytes: &[u8]) -> Result<&str, Error> {
        if let Some(error) = branchless::false_start(bytes) {
            return Err(error);
        }
        if let Some(suspect) = self.first_suspect(bytes) {
            describe(bytes, suspect)?;
        }
        // SAFETY: the kernel passed every byte before the suspect, and the reference the rest.
        Ok(unsafe { core::str::from_utf8_unchecked(bytes) })
    }

    /// The offset of the first of `bytes` that is in `class`, which may be inside a character.
    ///
    /// Profiles are built on this. It is not for users of the `utf8scan` crate, which has no class.
    #[doc(hidden)]
    #[inline]
    pub fn find(self, class: &ByteClass, bytes: &[u8]) -> Option<usize> {
        // SAFETY: a `Backend` is only made from a supported entry.
        unsafe { (self.0.find)(class, bytes) }
    }

    /// `None` if more input could still make a stream valid, once `fragment` follows `before`.
    /// Otherwise a place in `fragment` up to which that holds, shortly before the error.
    ///
    /// `Validator` is built on this. `before` must end a stream of which the same was true.
    #[doc(hidden)]
    #[inline]
    pub fn first_suspect_after(self, before: Tail, fragment: &[u8]) -> Option<usize> {
        // SAFETY: a `Backend` is only made from a supported entry.
        match unsafe { (self.0.first_suspect_after)(fragment, before) } {
            Some(suspect) => Some(boundary::resume_point(fragment, suspect)),
            // A kernel may leave such a byte for the next position to fail.
            None => is_false_lead(*fragment.last()?).then(|| fragment.len() - 1),
        }
    }

    #[inline]
    pub(crate) fn first_suspect(self, bytes: &[u8]) -> Option<usize> {
        // SAFETY: a `Backend` is only made from a supported entry.
        unsafe { (self.0.first_suspect)(bytes) }
    }
}

/// The reference's verdict from `suspect` on. A false alarm would only cost time.
#[inline(never)]
fn describe(bytes: &[u8], suspect: usize) -> Result<(), Error> {
    let start = boundary::resume_point(bytes, suspect);
    branchless::error_at(bytes, start).map_or_else(|| walk_from(bytes, start), Err)
}

/// Only the portable kernel's suspects need this, since they are not exact.
#[inline(never)]
fn walk_from(bytes: &[u8], start: usize) -> Result<(), Error> {
    walk(&bytes[start..], usize::MAX).map(drop).map_err(|error| error.after(start))
}

impl Default for Backend {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Backend {}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}
