//! A temporary file that gets its name last.

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, Weak};

use tempfile::{Builder, TempPath};

/// Linux is advised to write out so much at a time, so that the final sync has little left to do.
#[cfg(target_os = "linux")]
const STEP: u64 = 8 << 20;

/// The names of unfinished files. Whoever makes one holds the lock meanwhile.
static NAMES: Mutex<Vec<Weak<TempPath>>> = Mutex::new(Vec::new());
/// Shared by the commits that are under way, whose files have names that are not listed.
static COMMITS: RwLock<()> = RwLock::new(());

/// For a process that is about to end, as on Ctrl-C. Waits for the commits under way, removes
/// every unfinished temporary file, and calls `end`. Until that returns, no output is committed or
/// makes a file. It takes locks, so call it from a thread and not from a signal handler.
pub fn abandon_all<T>(end: impl FnOnce() -> T) -> T {
    let (_no_commits, names) = (COMMITS.write(), names());
    names.iter().filter_map(Weak::upgrade).for_each(|name| _ = fs::remove_file(&*name));
    end()
}

fn names() -> MutexGuard<'static, Vec<Weak<TempPath>>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that vanishes unless it is given a name.
pub struct Temporary {
    pub file: File,
    /// `None` where the system has files without a name, which even a kill cannot leave behind.
    name: Option<Arc<TempPath>>,
    len: u64,
}

impl Temporary {
    /// Creates it in the folder of `path`: private to its owner, or else as any new file.
    pub fn beside(path: &Path, _private: bool) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true);
        #[cfg(unix)]
        options.mode(if _private { 0o600 } else { 0o666 });
        // Not every file system has O_TMPFILE, and only /proc can name such a file.
        #[cfg(target_os = "linux")]
        if Path::new("/proc/self/fd").exists()
            && let Ok(file) = options.clone().custom_flags(libc::O_TMPFILE).open(folder_of(path))
        {
            return Ok(Self { file, name: None, len: 0 });
        }
        Self::named(path, options)
    }

    pub(super) fn named(path: &Path, mut options: fs::OpenOptions) -> io::Result<Self> {
        let (mut names, create) = (names(), |own: &Path| options.create_new(true).open(own));
        let (file, name) = builder().make_in(folder_of(path), create)?.into_parts();
        let name = Arc::new(name);
        names.retain(|name| name.strong_count() > 0);
        names.push(Arc::downgrade(&name));
        Ok(Self { file, name: Some(name), len: 0 })
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        #[cfg(target_os = "linux")]
        if (self.len + bytes.len() as u64) / STEP > self.len / STEP {
            let (start, len) = (self.len / STEP * STEP, STEP.try_into().ok());
            let _ = rustix::fs::fadvise(&self.file, start, len, rustix::fs::Advice::DontNeed);
        }
        self.len += bytes.len() as u64;
        Ok(())
    }

    /// Closes it, and has `place` move it from a name of its own beside `path`. A link cannot
    /// replace a file, so even a nameless one needs that for an instant.
    pub fn close(
        self,
        path: &Path,
        place: impl FnOnce(TempPath) -> io::Result<()>,
    ) -> io::Result<()> {
        let _committing = COMMITS.read();
        let make = || builder().make_in(folder_of(path), |own| link(&self.file, own));
        let name = self.name.and_then(Arc::into_inner);
        let name = name.map_or_else(|| make().map(|made| made.into_temp_path()), Ok)?;
        drop(self.file);
        place(name)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn builder() -> Builder<'static, 'static> {
    Builder::new().prefix(".utf8scan-").clone()
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let descriptor = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
