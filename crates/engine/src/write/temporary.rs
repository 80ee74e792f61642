//! A temporary file that gets its name last.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::unfinished::{Naming, Unfinished};

/// A file that vanishes unless it is given a name.
pub(super) struct Temporary {
    file: File,
    /// `None` where the system has files without a name, which even a kill cannot leave behind.
    name: Option<Unfinished>,
    #[cfg(target_os = "linux")]
    writeback: linux::Writeback,
}

impl Temporary {
    /// Creates it in `folder`: `private` to its owner, or else with the mode of any new file.
    pub(super) fn create(folder: &Path, private: bool) -> io::Result<Self> {
        let mode = if private { 0o600 } else { 0o666 };
        #[cfg(target_os = "linux")]
        if let Some(file) = linux::create_nameless(folder, mode) {
            return Ok(Self::new(file, None));
        }
        Self::create_named(folder, mode)
    }

    fn create_named(folder: &Path, mode: u32) -> io::Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        #[cfg(not(unix))]
        let _ = mode;
        let naming = Naming::begin();
        let named = names().make_in(folder, |path| options.write(true).create_new(true).open(path));
        let (file, path) = named?.into_parts();
        Ok(Self::new(file, Some(Unfinished::new(path, &naming))))
    }

    fn new(file: File, name: Option<Unfinished>) -> Self {
        Self {
            file,
            name,
            #[cfg(target_os = "linux")]
            writeback: linux::Writeback::default(),
        }
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    /// Closes it, with a name of its own in the folder of `path`. A link cannot replace a file, so
    /// even a nameless one needs that for an instant.
    pub(super) fn close_beside(self, path: &Path, naming: &Naming) -> io::Result<TempPath> {
        match self.name {
            Some(own) => own.take(naming),
            None => {
                let folder = path.parent().unwrap_or(path);
                Ok(names().make_in(folder, |own| link(&self.file, own))?.into_temp_path())
            }
        }
    }

    /// Becomes the file at `path`, unless one has appeared there.
    pub(super) fn name_new(self, path: &Path, naming: &Naming) -> io::Result<()> {
        match self.name {
            Some(own) => Ok(own.take(naming)?.persist_noclobber(path)?),
            None => link(&self.file, path),
        }
    }
}

impl Write for Temporary {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        #[cfg(target_os = "linux")]
        self.writeback.advance(&self.file, written);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn names() -> Builder<'static, 'static> {
    let mut names = Builder::new();
    names.prefix(".utf8scan-");
    names
}

#[cfg(target_os = "linux")]
use linux::link;

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::num::NonZeroU64;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{Advice, AtFlags, CWD, Mode, OFlags};

    /// `None` if the file system lacks `O_TMPFILE`, or there is no /proc to name the file through.
    pub fn create_nameless(folder: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
        descriptor_path(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, descriptor_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// Keeps the disk at work during the writing, so that the final sync has little left to do.
    #[derive(Default)]
    pub struct Writeback {
        started: u64,
        pending: u64,
    }

    impl Writeback {
        const STEP: u64 = 8 << 20;

        pub fn advance(&mut self, file: &File, written: usize) {
            self.pending += written as u64;
            if self.pending >= Self::STEP {
                // Linux starts to write out the dirty pages of such a range. It is only advice.
                let len = NonZeroU64::new(self.pending);
                let _ = rustix::fs::fadvise(file, self.started, len, Advice::DontNeed);
                self.started += std::mem::take(&mut self.pending);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::write::abandon_all;

    /// The way of systems without nameless files, which the binary never takes on Linux.
    #[test]
    fn a_named_temporary_is_put_in_place_or_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let holding = |text: &str| {
            let mut temporary = Temporary::create_named(folder.path(), 0o600).unwrap();
            temporary.write_all(text.as_bytes()).unwrap();
            temporary
        };
        let count = || fs::read_dir(folder.path()).unwrap().count();
        holding("first").name_new(&path, &Naming::begin()).unwrap();
        holding("late").name_new(&path, &Naming::begin()).unwrap_err();
        drop(holding("dropped"));
        assert_eq!((fs::read_to_string(&path).unwrap(), count()), ("first".into(), 1));

        let abandoned = holding("abandoned");
        assert_eq!((count(), abandon_all(count)), (2, 1));
        abandoned.close_beside(&path, &Naming::begin()).unwrap_err();

        holding("second").close_beside(&path, &Naming::begin()).unwrap().persist(&path).unwrap();
        assert_eq!((fs::read_to_string(&path).unwrap(), count()), ("second".into(), 1));
    }
}
