//! Other programs at work in the instant of a swap, which no test of the whole can time.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::thread;

use tempfile::TempPath;

use crate::attributes::CHANGED;
use crate::swap::{PATIENCE, confirm, exchange};

/// Swaps `new` for `old` in a file, with other programs at work just `before` and just `after`.
/// Returns the outcome, and the content of the file and then of any others.
fn swap<T>(before: impl FnOnce(&Path) -> T, after: impl FnOnce(&Path, T)) -> (String, Vec<String>) {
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
    assert_eq!(swapped, (CHANGED.into(), vec!["old\n1\n2\n".into()]));
}

#[test]
fn a_writer_that_opened_before_the_swap_is_waited_for() {
    let swapped = swap(open, |_, mut file| {
        thread::spawn(move || {
            thread::sleep(PATIENCE / 25);
            file.write_all(b"1\n").unwrap();
        });
    });
    assert_eq!(swapped, (CHANGED.into(), vec!["old\n1\n".into()]));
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
