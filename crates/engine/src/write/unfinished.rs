//! The names of unfinished temporary files, so that a process that must end can remove them.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use tempfile::TempPath;

/// Each removes its file when it is dropped.
static NAMES: Mutex<BTreeMap<PathBuf, TempPath>> = Mutex::new(BTreeMap::new());
static NAMING: RwLock<()> = RwLock::new(());

/// For a process that is about to end, as on Ctrl-C. Waits for the commits that are under way,
/// removes every unfinished temporary file, and calls `end`. Until that returns, no output is
/// committed or makes a file.
///
/// It takes locks, so call it from a thread and not from a signal handler.
pub fn abandon_all<T>(end: impl FnOnce() -> T) -> T {
    let _no_naming = NAMING.write().unwrap_or_else(PoisonError::into_inner);
    names().clear();
    end()
}

/// Holds off [`abandon_all`] while a temporary file has a name that it does not know.
pub(super) struct Naming {
    _guard: RwLockReadGuard<'static, ()>,
}

impl Naming {
    pub(super) fn begin() -> Self {
        Self { _guard: NAMING.read().unwrap_or_else(PoisonError::into_inner) }
    }
}

/// The name of a temporary file, which is removed on a drop or by [`abandon_all`].
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    pub(super) fn new(name: TempPath, _: &Naming) -> Self {
        let path = name.to_path_buf();
        names().insert(path.clone(), name);
        Self(path)
    }

    pub(super) fn take(self, _: &Naming) -> io::Result<TempPath> {
        let name = names().remove(&self.0);
        name.ok_or_else(|| io::Error::other("the output was abandoned"))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        // The file goes under the lock, so that the process cannot end first.
        let mut names = names();
        names.remove(&self.0);
    }
}

fn names() -> MutexGuard<'static, BTreeMap<PathBuf, TempPath>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}
