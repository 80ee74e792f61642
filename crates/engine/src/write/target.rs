//! What an output path really leads to.

use std::fs::{self, File};
use std::io::{self, ErrorKind::IsADirectory, ErrorKind::NotFound};
use std::path::{Path, PathBuf, is_separator};

use same_file::Handle;

use super::output::{Body, Output, failure};
use super::{compression::Compressor, replacement::Replacement};
use crate::name::Name;

/// Where output will go. Only opening it changes anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Standard output, which events call `-`.
    Stdout,
    /// A regular file to create or replace, or a device, FIFO or descriptor to write into. A name
    /// that ends in `.gz` or `.zst`, in any case, is compressed so. Other such names are errors.
    Path(PathBuf),
}

impl Target {
    /// Starts the output. For a FIFO, that waits for a reader.
    pub fn open(&self) -> io::Result<Output> {
        let (body, compressor) = self.start().map_err(|error| self.failure(error))?;
        Ok(Output { name: self.name(), body, compressor, has_failed: false })
    }

    /// Whether what is written here and to `other` would be mixed, or one lost to the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        let (path, file) = (self.real_path().ok(), self.file());
        let is_mixed = path.as_ref().is_some_and(|path| path != Path::new("/dev/null"));
        matches!((self, other), (Self::Stdout, Self::Stdout))
            || file.is_some() && file == other.file()
            || is_mixed && path == other.real_path().ok()
    }

    /// Whether this is the regular file that `input` has open, so that writing would change it.
    pub(crate) fn is(&self, input: &File) -> bool {
        input.try_clone().and_then(Handle::from_file).is_ok_and(|input| Some(input) == self.file())
    }

    /// Its path, unless it stands for a descriptor that the caller was given.
    pub(crate) fn own_path(&self) -> Option<&Path> {
        let Self::Path(path) = self else { return None };
        self.real_path().is_ok_and(|real| !is_descriptor(&real)).then_some(path)
    }

    /// Makes `error` say that this could not be written.
    pub fn failure(&self, error: io::Error) -> io::Error {
        failure(&self.name(), error)
    }

    fn name(&self) -> Name {
        if let Self::Path(path) = self { Name::of(path) } else { Name::of("-") }
    }

    /// The regular file that it leads to now. A FIFO is never opened to find out.
    pub(crate) fn file(&self) -> Option<Handle> {
        let handle = match self {
            Self::Stdout => Handle::stdout().ok(),
            Self::Path(path) => path.is_file().then(|| Handle::from_path(path).ok())?,
        };
        handle.filter(|it| it.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    /// Like [`fs::canonicalize`], but the file need not exist, and a descriptor is not looked behind.
    fn real_path(&self) -> io::Result<PathBuf> {
        let given = if let Self::Path(path) = self { path } else { Path::new("/dev/fd/1") };
        let mut path = std::path::absolute(given)?;
        // Linux takes a longer chain for a loop too.
        for _ in 0..40 {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(IsADirectory)?;
            let folder = fs::canonicalize(folder)?;
            path = folder.join(name);
            if is_descriptor(&path) || !path.is_symlink() {
                return Ok(path);
            }
            path = folder.join(fs::read_link(&path)?);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn start(&self) -> io::Result<(Body, Option<Compressor>)> {
        let Self::Path(given) = self else { return Ok((stdout()?, None)) };
        let (compressor, path) = (Compressor::for_name(given)?, self.real_path()?);
        // `Path` overlooks a last slash or dot, and would make a file of `new/`.
        let text = given.to_string_lossy();
        let names_folder = text.strip_suffix('.').unwrap_or(&text).ends_with(is_separator);
        let body = match fs::metadata(given) {
            Err(error) if error.kind() != NotFound => return Err(error),
            _ if path.is_dir() || names_folder => return Err(IsADirectory.into()),
            // Opened anew, it would not share its position with the shell.
            Ok(_) if is_descriptor(&path) && self.collides_with(&Self::Stdout) => stdout()?,
            // A descriptor may stand for `3>> log`.
            Ok(old) if is_descriptor(&path) || !old.is_file() => Body::Stream(Box::new(
                File::options().write(true).append(is_descriptor(&path)).open(path)?,
            )),
            old => {
                let mut file = Box::new(Replacement::new(path, old.ok()));
                file.start()?;
                Body::File(file)
            }
        };
        Ok((body, compressor))
    }
}

/// Unbuffered on Unix, where `io::stdout` takes a descriptor that is not open for writing for a
/// sink.
fn stdout() -> io::Result<Body> {
    #[cfg(unix)]
    let stdout = File::from(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?);
    #[cfg(not(unix))]
    let stdout = io::stdout();
    Ok(Body::Stream(Box::new(stdout)))
}

/// Whether `path` names an open descriptor, as `/dev/stdout` comes to.
fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}
