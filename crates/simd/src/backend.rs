//! Kernels as values that callers can list and force, and the choice of the best one.

use crate::arch::ENTRIES;
use crate::class::ByteClass;
use crate::entry::KernelEntry;
use crate::rules::is_false_lead;
use core::fmt;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use utf8scan_scalar::{Error, Tail, boundary, walk};

/// Stands in for the best kernel until the first call, so that no later call has to ask.
static UNCHOSEN: KernelEntry = KernelEntry {
    name: "",
    is_supported: || true,
    first_suspect: |bytes| Backend::best().first_suspect(bytes),
    first_suspect_after: |bytes, before| Backend::best().first_suspect_after(before, bytes),
    find: |class, bytes| Backend::best().find(class, bytes),
};

/// Always points to a supported entry in a static.
static CHOSEN: AtomicPtr<KernelEntry> = AtomicPtr::new((&raw const UNCHOSEN).cast_mut());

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
pub struct Backend(&'static KernelEntry);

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

    /// Makes every later call in this process use this kernel, for benchmarks to time each one.
    #[doc(hidden)]
    pub fn force(self) {
        CHOSEN.store(core::ptr::from_ref(self.0).cast_mut(), Relaxed);
    }

    /// A kernel that is not on the list.
    #[cfg(test)]
    pub(crate) fn of(entry: &'static KernelEntry) -> Self {
        assert!((entry.is_supported)());
        Self(entry)
    }

    #[cold]
    fn choose() -> Backend {
        let best = Self::available().next().expect("the portable kernel runs anywhere");
        best.force();
        best
    }

    #[inline]
    fn chosen() -> Backend {
        // SAFETY: `CHOSEN` only ever points to statics, which nothing writes.
        Backend(unsafe { &*CHOSEN.load(Relaxed) })
    }

    /// The kernel's name: `avx512`, `avx2`, `sse4`, `neon`, `simd128` or `portable`.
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
        self.first_suspect(bytes).is_none()
    }

    /// [`from_utf8`] on this kernel.
    ///
    /// ```
    /// # use utf8scan_simd::Backend;
    /// assert_eq!(Backend::best().from_utf8(b"ok\xFF").unwrap_err().valid_up_to(), 2);
    /// ```
    #[inline]
    pub fn from_utf8(self, bytes: &[u8]) -> Result<&str, Error> {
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
