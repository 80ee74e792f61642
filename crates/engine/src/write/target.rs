//! What an output path really leads to.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::compression::Compression;
use super::output::{Destination, Output};
use super::replacement::Replacement;

/// Where output will go. Finding that out changes nothing.
pub enum Target {
    /// Standard output, under any name.
    Stdout,
    /// A device, a FIFO or an inherited descriptor, to be written into.
    #[non_exhaustive]
    Stream {
        /// What to open.
        path: PathBuf,
        /// What its name asks for.
        compression: Option<Compression>,
    },
    /// A regular file, to be created or replaced.
    #[non_exhaustive]
    File {
        /// Its path, free of symlinks.
        path: PathBuf,
        /// The file that is there now.
        old: Option<Metadata>,
        /// What its name asks for.
        compression: Option<Compression>,
    },
}

impl Target {
    /// What `path` leads to. A name that ends in `.gz` or `.zst`, in any case, will be compressed
    /// so. One that promises another compressed format is an error.
    pub fn resolve(path: &Path) -> io::Result<Self> {
        let compression = Compression::for_name(path)?;
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(_) if compression.is_none() && names_stdout(path) => return Ok(Self::Stdout),
            Ok(old) if !old.is_file() => {
                return Ok(Self::Stream { path: path.to_owned(), compression });
            }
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
            Self::File { path, old, compression }
        } else if compression.is_none()
            && Handle::stdout().is_ok_and(|stdout| opens(&path, &stdout))
        {
            // Opened anew, it would not share its position with the shell.
            Self::Stdout
        } else {
            Self::Stream { path, compression }
        })
    }

    /// Its path, if it is a regular file that is created or replaced.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    /// Whether this is the regular file that `file` has open, so that writing would change it.
    pub fn is_file(&self, file: &File) -> bool {
        file.try_clone().and_then(Handle::from_file).is_ok_and(|handle| self.is(&handle))
    }

    fn is(&self, handle: &Handle) -> bool {
        handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
            && match self {
                Self::Stdout => Handle::stdout().is_ok_and(|stdout| stdout == *handle),
                Self::Stream { path, .. } | Self::File { path, .. } => opens(path, handle),
            }
    }

    /// Whether what is written here and to `other` would be mixed, or one lost to the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            (Self::Stdout, other) | (other, Self::Stdout) => {
                Handle::stdout().is_ok_and(|stdout| other.is(&stdout))
            }
            (
                Self::Stream { path: one, .. } | Self::File { path: one, .. },
                Self::Stream { path: other, .. } | Self::File { path: other, .. },
            ) => {
                let real = |path| fs::canonicalize(path).unwrap_or_else(|_| PathBuf::clone(path));
                real(one) == real(other) && real(one) != Path::new("/dev/null")
            }
        }
    }

    /// Starts the output. For a FIFO, that waits for a reader.
    pub fn open(self) -> io::Result<Output> {
        match self {
            Self::Stdout => Output::new(Destination::Stream(Box::new(stdout()?)), None),
            Self::Stream { path, compression } => {
                // A descriptor may stand for `3>> log`.
                let stream = File::options().write(true).append(is_descriptor(&path)).open(path)?;
                Output::new(Destination::Stream(Box::new(stream)), compression)
            }
            Self::File { path, old, compression } => {
                let file = Replacement::start(path, old)?;
                Output::new(Destination::File(Box::new(file)), compression)
            }
        }
    }
}

/// Unbuffered on Unix, where `io::stdout` takes a descriptor that is not open for writing for a
/// sink.
fn stdout() -> io::Result<impl io::Write + Send> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    #[cfg(not(unix))]
    Ok(io::stdout())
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
