//! A replacement that can be undone, on Linux.
//!
//! Another program can write to a file between the last look at it and the rename. So the two files
//! trade places, and the old one is looked at again once nobody can open it by its name.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{CWD, RenameFlags};
use tempfile::TempPath;

use super::error::changed;

/// How long a program that has the file open for writing gets to finish. One that keeps it open
/// may never write again, and so does not stop the replacement.
const PATIENCE: Duration = Duration::from_millis(250);

/// Makes two files trade names, which not every file system can.
pub(super) fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    Ok(rustix::fs::renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

/// Removes the old file, now `aside`, if it is as it was `seen`. Otherwise it goes back to `path`.
/// `written` is the state in which the new file took its place.
pub(super) fn confirm(
    mut aside: TempPath,
    path: &Path,
    seen: &Metadata,
    written: &Metadata,
) -> io::Result<()> {
    if stays_as(seen, &aside) {
        return Ok(());
    }
    match exchange(&aside, path).and_then(|()| carry_over(&aside, written, path)) {
        Ok(()) => Err(changed()),
        Err(error) => {
            aside.disable_cleanup(true);
            let name = aside.file_name().unwrap_or_default().display();
            let changed = changed();
            Err(io::Error::other(format!("{changed}; some changes are only in {name}: {error}")))
        }
    }
}

/// Gives the old file, back at `path`, what was appended to the `new` one while that was there.
fn carry_over(new: &Path, written: &Metadata, path: &Path) -> io::Result<()> {
    if stays_as(written, new) {
        return Ok(());
    }
    wait_for_writers(new, || false);
    let mut new = File::open(new)?;
    if new.metadata()?.len() <= written.len() {
        return Err(io::Error::other("they were not appended"));
    }
    new.seek(SeekFrom::Start(written.len()))?;
    // In one write, so that no other line can land inside one of these.
    let mut appended = Vec::new();
    io::copy(&mut new, &mut appended)?;
    io::Write::write_all(&mut File::options().append(true).open(path)?, &appended)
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Swaps `new` for `old` in a file, with other programs at work just `before` and just `after`.
    /// Returns the outcome, and the content of the file and then of any others.
    fn swap<T>(
        before: impl FnOnce(&Path) -> T,
        after: impl FnOnce(&Path, T),
    ) -> (String, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let (path, new) = (folder.path().join("a"), folder.path().join("b"));
        let [seen, written] = [(&path, "old\n"), (&new, "new one\n")].map(|(path, text)| {
            fs::write(path, text).unwrap();
            fs::metadata(path).unwrap()
        });
        let held = before(&path);
        exchange(&new, &path).unwrap();
        after(&path, held);
        let outcome = confirm(TempPath::try_from_path(&new).unwrap(), &path, &seen, &written);
        let contents = [path, new].into_iter().flat_map(fs::read_to_string).collect();
        (outcome.map_or_else(|error| error.to_string(), |()| "replaced".into()), contents)
    }

    fn open(path: &Path) -> File {
        File::options().append(true).open(path).unwrap()
    }

    fn append(path: &Path, line: &str) {
        open(path).write_all(line.as_bytes()).unwrap();
    }

    #[test]
    fn a_line_from_after_the_swap_follows_the_new_content() {
        let swapped = swap(|_| (), |path, ()| append(path, "1\n"));
        assert_eq!(swapped, ("replaced".into(), vec!["new one\n1\n".into()]));
    }

    #[test]
    fn lines_from_both_sides_of_the_swap_are_put_back() {
        let swapped = swap(|path| append(path, "1\n"), |path, ()| append(path, "2\n"));
        assert_eq!(swapped, (changed().to_string(), vec!["old\n1\n2\n".into()]));
    }

    #[test]
    fn a_writer_that_opened_before_the_swap_is_waited_for() {
        let swapped = swap(open, |_, mut file| {
            thread::spawn(move || {
                thread::sleep(PATIENCE / 25);
                file.write_all(b"1\n").unwrap();
            });
        });
        assert_eq!(swapped, (changed().to_string(), vec!["old\n1\n".into()]));
    }

    #[test]
    fn a_writer_that_only_holds_the_file_does_not_stop_the_swap() {
        let mut held = None;
        let swapped = swap(open, |_, file| held = Some(file));
        assert_eq!(swapped, ("replaced".into(), vec!["new one\n".into()]));
    }

    #[test]
    fn changes_that_cannot_be_merged_are_kept_and_named() {
        let (outcome, contents) =
            swap(|path| append(path, "1\n"), |path, ()| fs::write(path, "2\n").unwrap());
        assert!(outcome.contains("some changes are only in b"), "{outcome}");
        assert_eq!(contents, ["old\n1\n", "2\n"]);
    }
}
