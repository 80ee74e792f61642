//! Lets the threads that decode do the visitor's work too, which would otherwise be one thread's.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A shorter slice is not worth a lock.
const MIN_LEN: usize = 4096;

/// The address and length of a slice, which is on loan and unchanged for as long as it is listed.
type Key = (usize, usize);

/// What a function has made of decompressed bytes, on the thread that decoded them.
///
/// Give it to [`Archive::with_previews`](crate::Archive::with_previews), and ask it about each
/// slice that a member's stream lends. It has an answer for those that were decoded ahead and lie
/// wholly within the member.
pub struct Previews<'a, T> {
    preview: &'a (dyn Fn(&[u8]) -> Option<T> + Sync),
    made: Mutex<BTreeMap<Key, T>>,
}

impl<'a, T> Previews<'a, T> {
    /// `preview` is given slices of 4 KiB or more, and cannot know where in a member they lie.
    pub fn new(preview: &'a (dyn Fn(&[u8]) -> Option<T> + Sync)) -> Self {
        Self { preview, made: Mutex::default() }
    }

    /// What was made of this very slice, if anything.
    pub fn take(&self, bytes: &[u8]) -> Option<T> {
        if bytes.len() < MIN_LEN { None } else { self.made().remove(&key(bytes)) }
    }

    fn made(&self) -> MutexGuard<'_, BTreeMap<Key, T>> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(bytes: &[u8]) -> Key {
    (bytes.as_ptr().addr(), bytes.len())
}

/// [`Previews`] of any type.
pub trait AnyPreviews: Sync {
    /// Makes the preview of `bytes`.
    fn add(&self, bytes: &[u8]);
    /// Forgets those of the slices at these addresses and lengths.
    fn remove(&self, keys: &[Key]);
}

impl<T: Send> AnyPreviews for Previews<'_, T> {
    fn add(&self, bytes: &[u8]) {
        if let Some(preview) = (self.preview)(bytes) {
            self.made().insert(key(bytes), preview);
        }
    }

    fn remove(&self, keys: &[Key]) {
        let mut made = self.made();
        keys.iter().for_each(|key| drop(made.remove(key)));
    }
}

/// The previews of one batch. It must be dropped before their bytes change.
pub(super) struct Registered<'a> {
    registry: &'a dyn AnyPreviews,
    keys: Vec<Key>,
}

impl<'a> Registered<'a> {
    pub(super) fn new<'b>(
        registry: &'a dyn AnyPreviews,
        slices: impl Iterator<Item = &'b [u8]>,
    ) -> Self {
        let mut registered = Self { registry, keys: Vec::new() };
        for bytes in slices.filter(|bytes| bytes.len() >= MIN_LEN) {
            registered.keys.push(key(bytes));
            registry.add(bytes);
        }
        registered
    }
}

impl Drop for Registered<'_> {
    fn drop(&mut self) {
        self.registry.remove(&self.keys);
    }
}
