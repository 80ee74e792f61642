//! A replacement that can be undone, on Linux.
//!
//! Another program can write to a file between the last look at it and the rename. So the two files
//! trade places, and the old one is looked at again once nobody can open it by its name.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Result, Seek, SeekFrom, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{CWD, RenameFlags};
use tempfile::TempPath;

use super::attributes::CHANGED;

/// How long a program that has the file open for writing gets to finish. One that keeps it open
/// may never write again, and so does not stop the replacement.
pub const PATIENCE: Duration = Duration::from_millis(250);

/// Makes two files trade names, which not every file system can.
pub fn exchange(one: &Path, other: &Path) -> Result<()> {
    Ok(rustix::fs::renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

/// Removes the old file, now `aside`, if it is as it was `seen`. Otherwise it goes back to `path`.
/// `new` is the state in which the other file took its place.
pub fn confirm(mut aside: TempPath, path: &Path, seen: &Metadata, new: &Metadata) -> Result<()> {
    if stays_as(seen, &aside) {
        return Ok(());
    }
    let Err(error) = exchange(&aside, path).and_then(|()| carry_over(&aside, new, path)) else {
        return Err(io::Error::other(CHANGED));
    };
    aside.disable_cleanup(true);
    let name = aside.file_name().unwrap_or_default().display();
    Err(io::Error::other(format!("{CHANGED}; some changes are only in {name}: {error}")))
}

/// Gives the old file, back at `path`, what was appended to the `new` one while that was there.
fn carry_over(new: &Path, written: &Metadata, path: &Path) -> Result<()> {
    if stays_as(written, new) {
        return Ok(());
    }
    wait_for_writers(new, || false);
    let (mut new, mut appended) = (File::open(new)?, Vec::new());
    new.seek(SeekFrom::Start(written.len()))?;
    match new.read_to_end(&mut appended)? {
        0 => Err(io::Error::other("they were not appended")),
        // In one write, so that no other line can land inside one of these.
        _ => File::options().append(true).open(path)?.write_all(&appended),
    }
}

/// Whether the file at `path` is as it was `seen`, once those who are writing to it have finished.
fn stays_as(seen: &Metadata, path: &Path) -> bool {
    // A rename alters the status time, and on an overlay file system maybe the inode number.
    let state = |file: &Metadata| (file.len(), file.modified().ok(), file.mode(), file.uid());
    let differs = || !fs::symlink_metadata(path).is_ok_and(|now| state(&now) == state(seen));
    wait_for_writers(path, differs);
    !differs()
}

fn wait_for_writers(path: &Path, is_pointless: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_pointless()
        && File::open(path).is_ok_and(|file| has_writers(&file))
        && Instant::now() < deadline
    {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Whether anyone has `file` open for writing, which is when Linux refuses a read lease on it.
/// A lease that it grants ends when `file` is closed.
#[allow(unsafe_code)]
fn has_writers(file: &File) -> bool {
    /// The libc crate lacks it.
    const F_SETSIG: libc::c_int = 10;

    // SAFETY: the descriptor is open, and both commands take an integer and touch no memory.
    let control =
        |command, value: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), command, value) };
    // Whoever holds a lease is told of a new writer by a signal. Unlike SIGIO, SIGURG is harmless.
    control(F_SETSIG, libc::SIGURG) == 0
        && control(libc::F_SETLEASE, libc::F_RDLCK) != 0
        && io::Error::last_os_error().kind() == ErrorKind::WouldBlock
}
