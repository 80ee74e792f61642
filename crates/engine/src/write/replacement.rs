//! The new content of one regular file, on its way into place.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::attributes::{self, copy_extended, copy_mode, copy_owner};
use super::temporary::Temporary;

/// The old file is never opened for writing. On an overlay file system that would copy it up, which
/// looks like a change.
pub struct Replacement {
    path: PathBuf,
    /// The state of the file to replace, when we decided to.
    old: Option<Metadata>,
    new: Option<Temporary>,
}

impl Replacement {
    pub fn new(path: PathBuf, old: Option<Metadata>) -> Self {
        Self { path, old, new: None }
    }

    /// The new file. The first call makes it, and refuses what could not be committed later.
    pub fn start(&mut self) -> io::Result<&mut Temporary> {
        let new = self.new.take().map_or_else(|| self.create(), Ok)?;
        Ok(self.new.insert(new))
    }

    fn create(&mut self) -> io::Result<Temporary> {
        let create = |path, is_private| {
            Temporary::beside(path, is_private).map_err(cannot("create a file in its folder"))
        };
        let Some(old) = &self.old else { return create(&self.path, false) };
        self.path = fs::canonicalize(&self.path)?;
        check_replaceable(&self.path, old)?;
        let new = create(&self.path, true)?;
        copy_owner(old, &new.file).map_err(cannot("keep its owner and group")).map(|()| new)
    }

    /// Ends the content, and does all of a commit that a full disk can fail.
    pub fn prepare(&mut self) -> io::Result<()> {
        let new = self.start()?.file.try_clone()?;
        let Some(old) = &self.old else { return new.sync_all() };
        // Only now, because writing clears the set-user-ID bit and file capabilities.
        copy_extended(&self.path, &new).map_err(cannot("keep its extended attributes"))?;
        copy_mode(old, &new).map_err(cannot("keep its mode"))?;
        new.sync_all().and_then(|()| check_unchanged(&self.path, old))
    }

    pub fn commit(self) -> io::Result<()> {
        let (path, new) = (&self.path, self.new.expect("it has been prepared"));
        let Some(old) = &self.old else {
            let named = new.close(path, |new| Ok(new.persist_noclobber(path)?));
            return named.map_err(cannot("create it"));
        };
        #[cfg(target_os = "linux")]
        let written = new.file.metadata()?;
        new.close(path, |new| {
            check_unchanged(path, old)?;
            #[cfg(target_os = "linux")]
            if super::swap::exchange(&new, path).is_ok() {
                return super::swap::confirm(new, path, old, &written);
            }
            new.persist(path).map_err(|error| cannot("replace it")(error.into()))
        })
    }
}

fn check_replaceable(path: &Path, old: &Metadata) -> io::Result<()> {
    // A rename asks only the folder, and the system lets root write to anything.
    if old.permissions().readonly() || !old.is_file() {
        let why = if old.is_file() { "it is write-protected" } else { "it is no regular file" };
        return Err(cannot("write to it")(io::Error::new(ErrorKind::PermissionDenied, why)));
    }
    attributes::check_writable(path).map_err(cannot("write to it"))?;
    let links @ 2.. = attributes::hard_links(path, old)? else { return Ok(()) };
    let why = format!("it has {links} hard links, and the others would keep the old content");
    Err(io::Error::other(why))
}

fn check_unchanged(path: &Path, old: &Metadata) -> io::Result<()> {
    let state = |file: &Metadata| (file.len(), file.modified().ok(), attributes::version(file));
    let is_unchanged = state(old) == state(&fs::symlink_metadata(path)?);
    if is_unchanged { Ok(()) } else { Err(io::Error::other(attributes::CHANGED)) }
}

/// Says what was being done when an error happened.
fn cannot(action: &'static str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {action}: {error}"))
}
