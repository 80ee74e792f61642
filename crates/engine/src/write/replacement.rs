//! The new content of one regular file, on its way into place.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::attributes;
use super::error::{cannot, changed};
use super::temporary::Temporary;
use super::unfinished::Naming;

/// New content for the file at `path`.
///
/// The old file is never opened for writing. On an overlay file system that would copy it up, which
/// looks like a change.
pub(super) struct Replacement {
    path: PathBuf,
    /// The state of the file to replace, when we decided to.
    old: Option<Metadata>,
    new: Temporary,
}

impl Replacement {
    /// Refuses at once what could not be committed later.
    pub(super) fn start(path: PathBuf, old: Option<Metadata>) -> io::Result<Self> {
        if let Some(old) = &old {
            check_replaceable(&path, old)?;
        }
        let folder = path.parent().unwrap_or(&path);
        let new = Temporary::create(folder, old.is_some());
        let new = new.map_err(cannot("create a file in its folder"))?;
        if let Some(old) = &old {
            attributes::copy_owner(old, new.file()).map_err(cannot("keep its owner and group"))?;
        }
        Ok(Self { path, old, new })
    }

    pub(super) fn content(&mut self) -> &mut impl Write {
        &mut self.new
    }

    pub(super) fn prepare(&self) -> io::Result<()> {
        let new = self.new.file();
        // Only now, because writing clears the set-user-ID bit and file capabilities.
        if let Some(old) = &self.old {
            attributes::copy_extended(&self.path, new)
                .map_err(cannot("keep its extended attributes"))?;
            attributes::copy_mode(old, new).map_err(cannot("keep its mode"))?;
        }
        new.sync_all()?;
        self.old.as_ref().map_or(Ok(()), |old| check_unchanged(&self.path, old))
    }

    /// Call [`prepare`](Self::prepare) first.
    pub(super) fn commit(self) -> io::Result<()> {
        let (Self { path, old, new }, naming) = (self, Naming::begin());
        let Some(old) = old else {
            return new.name_new(&path, &naming).map_err(cannot("create it"));
        };
        #[cfg(target_os = "linux")]
        let written = new.file().metadata()?;
        let new = new.close_beside(&path, &naming).map_err(cannot("replace it"))?;
        check_unchanged(&path, &old)?;
        #[cfg(target_os = "linux")]
        if super::swap::exchange(&new, &path).is_ok() {
            return super::swap::confirm(new, &path, &old, &written);
        }
        new.persist(&path).map_err(io::Error::from).map_err(cannot("replace it"))
    }
}

fn check_replaceable(path: &Path, old: &Metadata) -> io::Result<()> {
    if !old.is_file() {
        return Err(io::Error::other("only a regular file can be replaced"));
    }
    // A rename asks only the folder, and the system lets root write to anything.
    if old.permissions().readonly() {
        let protected = io::Error::new(ErrorKind::PermissionDenied, "it is write-protected");
        return Err(cannot("write to it")(protected));
    }
    attributes::check_writable(path).map_err(cannot("write to it"))?;
    match attributes::hard_links(path, old)? {
        0 | 1 => Ok(()),
        links => Err(io::Error::other(format!(
            "it has {links} hard links, and the others would keep the old content"
        ))),
    }
}

fn check_unchanged(path: &Path, old: &Metadata) -> io::Result<()> {
    let state = |file: &Metadata| (file.len(), file.modified().ok(), attributes::version(file));
    if state(old) == state(&fs::symlink_metadata(path)?) { Ok(()) } else { Err(changed()) }
}
