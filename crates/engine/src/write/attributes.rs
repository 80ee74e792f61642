//! What a file has besides its content, and a replacement must keep.

use std::fs::{File, Metadata};
use std::io;

pub(super) use platform::{check_writable, copy_extended, copy_owner, hard_links, version};

pub(super) fn copy_mode(old: &Metadata, new: &File) -> io::Result<()> {
    new.set_permissions(old.permissions())?;
    // For a user outside the file's group, the system drops set-group-ID without a word.
    if cfg!(unix) && new.metadata()?.permissions() != old.permissions() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(())
}

#[cfg(unix)]
mod platform {
    use std::ffi::OsString;
    use std::fs::{File, Metadata};
    use std::io::{self, ErrorKind};
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use rustix::fs::{Access, AtFlags, CWD};
    use xattr::{FileExt, XAttrs};

    /// Signatures of the old content, which the kernel maintains.
    const CONTENT_SIGNATURES: [&str; 2] = ["security.ima", "security.evm"];

    /// Differs once the file is replaced or altered in any way, even with its time set back.
    pub fn version(file: &Metadata) -> impl PartialEq + use<> {
        (file.dev(), file.ino(), file.nlink(), file.ctime(), file.ctime_nsec())
    }

    pub fn check_writable(path: &Path) -> io::Result<()> {
        Ok(rustix::fs::accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS)?)
    }

    pub fn hard_links(_: &Path, file: &Metadata) -> io::Result<u64> {
        Ok(file.nlink())
    }

    pub fn copy_owner(old: &Metadata, new: &File) -> io::Result<()> {
        let now = new.metadata()?;
        if (now.uid(), now.gid()) == (old.uid(), old.gid()) {
            return Ok(());
        }
        fchown(new, Some(old.uid()), Some(old.gid()))
    }

    /// Gives `new` the extended attributes of `old`. On Linux, they include the access list.
    pub fn copy_extended(old: &Path, new: &File) -> io::Result<()> {
        let kept = names(xattr::list(old))?;
        // An access list inherited from the folder would let others in.
        let access_list = OsString::from("system.posix_acl_access");
        if !kept.contains(&access_list) && names(new.list_xattr())?.contains(&access_list) {
            new.remove_xattr(access_list)?;
        }
        for name in kept.iter().filter(|&name| !CONTENT_SIGNATURES.iter().any(|s| name == s)) {
            // Setting a security label can be forbidden even when it is already right.
            if let Some(value) = xattr::get(old, name)?
                && new.get_xattr(name)?.as_ref() != Some(&value)
            {
                new.set_xattr(name, &value)?;
            }
        }
        Ok(())
    }

    fn names(listed: io::Result<XAttrs>) -> io::Result<Vec<OsString>> {
        match listed {
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Vec::new()),
            names => Ok(names?.collect()),
        }
    }
}

/// On Windows a replacement takes its owner and access rights from its folder.
#[cfg(windows)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub fn version(file: &Metadata) -> impl PartialEq + use<> {
        file.created().ok()
    }

    pub fn check_writable(path: &Path) -> io::Result<()> {
        File::options().write(true).open(path).map(drop)
    }

    pub fn hard_links(path: &Path, _: &Metadata) -> io::Result<u64> {
        Ok(winapi_util::file::information(File::open(path)?)?.number_of_links())
    }

    pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn copy_extended(_: &Path, _: &File) -> io::Result<()> {
        Ok(())
    }
}
