//! What an output path really leads to.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Output, Replacement};

/// Where output will go. Finding that out changes nothing.
pub enum Target {
    /// Standard output, under any name.
    Stdout,
    /// A device, a FIFO or an inherited descriptor, to be written into.
    Stream(PathBuf),
    /// A regular file, to be created or replaced.
    File {
        /// Its path, free of symlinks.
        path: PathBuf,
        /// The file that is there now.
        old: Option<Metadata>,
    },
}

impl Target {
    /// The target of an output option, where `-` is standard output.
    pub fn resolve(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(_) if names_stdout(path) => return Ok(Self::Stdout),
            Ok(old) if !old.is_file() => return Ok(Self::Stream(path.to_owned())),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // `path::file_name` overlooks a last slash, and would make a file of `new/`.
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        let path = follow_links(path)?;
        Ok(if !is_descriptor(&path) {
            Self::File { path, old }
        } else if Handle::stdout().is_ok_and(|stdout| opens(&path, &stdout)) {
            // Opened anew, it would not share its position with the shell.
            Self::Stdout
        } else {
            Self::Stream(path)
        })
    }

    /// The file at `path` itself, provided that it stays as it was `seen` before it was read.
    pub fn in_place(path: &Path, seen: Metadata) -> io::Result<Self> {
        Ok(Self::File { path: fs::canonicalize(path)?, old: Some(seen) })
    }

    /// Whether this is the regular file that `handle` has open.
    pub(super) fn is_file(&self, handle: &Handle) -> bool {
        handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
            && match self {
                Self::Stdout => Handle::stdout().is_ok_and(|stdout| stdout == *handle),
                Self::Stream(path) | Self::File { path, .. } => opens(path, handle),
            }
    }

    /// Whether what is written here and to `other` would be mixed, or one lost to the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            (Self::Stdout, other) | (other, Self::Stdout) => {
                Handle::stdout().is_ok_and(|stdout| other.is_file(&stdout))
            }
            (
                Self::Stream(one) | Self::File { path: one, .. },
                Self::Stream(other) | Self::File { path: other, .. },
            ) => {
                let real = |path| fs::canonicalize(path).unwrap_or_else(|_| PathBuf::clone(path));
                real(one) == real(other) && real(one) != Path::new("/dev/null")
            }
        }
    }

    /// Starts the output. For a FIFO, that waits for a reader.
    pub fn open(self) -> io::Result<Output> {
        Ok(match self {
            Self::Stdout => Output::Stream(Box::new(crate::stdio::stdout()?)),
            Self::Stream(path) => {
                // A descriptor may stand for `3>> log`.
                let append = is_descriptor(&path);
                Output::Stream(Box::new(OpenOptions::new().write(true).append(append).open(path)?))
            }
            Self::File { path, old } => Output::File(Box::new(Replacement::start(path, old)?)),
        })
    }
}

/// Whether `path` is the regular file that `handle` has open. A FIFO is never opened to find out.
fn opens(path: &Path, handle: &Handle) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|opened| opened == *handle)
}

/// Like [`fs::canonicalize`], but the file need not exist, and a descriptor is not looked behind.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As on Linux. A longer chain is a loop.
    const MAX_LINKS: usize = 40;

    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let folder = fs::canonicalize(folder)?;
        path = folder.join(name);
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn names_stdout(path: &Path) -> bool {
    let both = follow_links(path).ok().zip(follow_links(Path::new("/dev/fd/1")).ok());
    both.is_some_and(|(path, stdout)| path == stdout)
}

/// Whether `path` names an open descriptor, as `/dev/stdout` comes to.
fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}
