//! What a file has besides its content, and a replacement must keep. On Windows a replacement takes
//! its owner and access rights from its folder.
#![cfg_attr(windows, expect(unused_variables))]

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub const CHANGED: &str = "it changed while utf8scan was at work";

/// Differs once the file is replaced or, on Unix, altered in any way, even with its time set back.
pub fn version(file: &Metadata) -> impl PartialEq + use<> {
    #[cfg(unix)]
    return (file.dev(), file.ino(), file.nlink(), file.ctime(), file.ctime_nsec());
    #[cfg(windows)]
    file.created().ok()
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    use rustix::fs::{Access, AtFlags, CWD, accessat};
    #[cfg(unix)]
    return Ok(accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS)?);
    #[cfg(windows)]
    File::options().write(true).open(path).map(drop)
}

pub fn hard_links(_path: &Path, file: &Metadata) -> io::Result<u64> {
    #[cfg(unix)]
    return Ok(file.nlink());
    #[cfg(windows)]
    Ok(winapi_util::file::information(File::open(_path)?)?.number_of_links())
}

pub fn copy_mode(old: &Metadata, new: &File) -> io::Result<()> {
    new.set_permissions(old.permissions())?;
    // For a user outside the file's group, the system drops set-group-ID without a word.
    let is_kept = cfg!(windows) || new.metadata()?.permissions() == old.permissions();
    if is_kept { Ok(()) } else { Err(ErrorKind::PermissionDenied.into()) }
}

pub fn copy_owner(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    if new.metadata().map(|now| (now.uid(), now.gid()))? != (old.uid(), old.gid()) {
        std::os::unix::fs::fchown(new, Some(old.uid()), Some(old.gid()))?;
    }
    Ok(())
}

#[cfg(windows)]
pub fn copy_extended(old: &Path, new: &File) -> io::Result<()> {
    Ok(())
}

/// Gives `new` the extended attributes of `old`. On Linux, they include the access list.
#[cfg(unix)]
pub fn copy_extended(old: &Path, new: &File) -> io::Result<()> {
    use xattr::FileExt;
    let names = |listed: io::Result<xattr::XAttrs>| match listed {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(Vec::new()),
        names => names.map(Vec::from_iter),
    };
    let (kept, access_list) = (names(xattr::list(old))?, "system.posix_acl_access".into());
    // An access list inherited from the folder would let others in.
    if !kept.contains(&access_list) && names(new.list_xattr())?.contains(&access_list) {
        new.remove_xattr(access_list)?;
    }
    // Those two are signatures of the old content, which the kernel maintains.
    for name in kept.iter().filter(|&name| name != "security.ima" && name != "security.evm") {
        // Setting a security label can be forbidden even when it is already right.
        if let Some(value) = xattr::get(old, name)?
            && new.get_xattr(name)?.as_ref() != Some(&value)
        {
            new.set_xattr(name, &value)?;
        }
    }
    Ok(())
}
