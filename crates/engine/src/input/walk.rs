//! Turns folders into the files in them, in a fixed order.

use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{io, iter};

use ignore::{DirEntry, WalkBuilder};
use same_file::Handle;

use super::filter::Filter;
use super::name::Name;
use super::source::Source;

/// Each entry is held against the rules of every folder above it, which takes ever longer.
const MAX_GITIGNORE_DEPTH: usize = 256;

/// What the walk came across.
pub enum Entry<'a> {
    /// Something to read.
    Source(Source<'a>),
    /// Something in a folder that is not to be read, and what it is.
    Skipped(Name, &'static str),
    /// Something that cannot be read, such as a folder that could not be listed.
    Failed(Name, io::Error),
}

type Entries<'a> = Box<dyn Iterator<Item = Entry<'a>> + Send + 'a>;

/// Yields `sources` in their order, with each folder replaced by what is in it, sorted by name.
pub fn walk<'a>(
    sources: Vec<Source<'a>>,
    filter: &Filter,
) -> impl Iterator<Item = Entry<'a>> + Send {
    sources.into_iter().flat_map(|source| match source.is_folder() {
        true => walk_folder(source.name.path().into(), source.name.clone(), filter.clone()),
        false => Box::new(iter::once(Entry::Source(source))),
    })
}

/// Walks `folder`, which is the named `root` or a repository within it.
fn walk_folder<'a>(folder: PathBuf, root: Name, filter: Filter) -> Entries<'a> {
    let gitignore = filter.gitignore;
    // `ignore` stops rules at a repository's root only if it may drop those outside of any. So
    // outside, each repository that turns up gets a walk of its own.
    let is_outside = gitignore
        && !folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(is_repository));
    let starts_own_walk =
        move |entry: &DirEntry| is_outside && is_folder(entry) && is_repository(entry.path());
    let own_walk_depth = Mutex::new(usize::MAX);
    let admits = {
        let (root, filter) = (root.clone(), filter.clone());
        move |entry: &DirEntry| {
            let mut depth = own_walk_depth.lock().expect("only the walk takes it");
            if entry.depth() > *depth {
                return false;
            }
            *depth = if starts_own_walk(entry) { entry.depth() } else { usize::MAX };
            let is_folder = is_folder(entry);
            let relative = || entry.path().strip_prefix(root.path()).unwrap_or(entry.path());
            (!is_folder && filter.globs.is_empty()) || filter.admits(relative(), is_folder)
        }
    };
    let walk = WalkBuilder::new(&folder)
        .standard_filters(false)
        .parents(gitignore)
        .git_ignore(gitignore)
        .git_exclude(gitignore)
        .git_global(gitignore)
        .require_git(!is_outside)
        .max_depth(gitignore.then_some(MAX_GITIGNORE_DEPTH))
        // As overrides of the walk, the globs would bring back files that git ignores.
        .filter_entry(admits)
        // Siblings differ only in their last part, and bytes compare much faster than paths.
        .sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()))
        .build();
    Box::new(walk.flat_map(move |found| {
        let (entry, repository) = match found {
            Ok(found) if starts_own_walk(&found) => {
                (None, Some(walk_folder(found.into_path(), root.clone(), filter.clone())))
            }
            Ok(found) => (classify(found, &filter), None),
            Err(error) => (Some(failed(&folder, &error)), None),
        };
        entry.into_iter().chain(repository.into_iter().flatten())
    }))
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn is_repository(folder: &Path) -> bool {
    [".git", ".jj"].iter().any(|name| folder.join(name).exists())
}

fn classify<'a>(found: DirEntry, filter: &Filter) -> Option<Entry<'a>> {
    let (kind, depth) = (found.file_type()?, found.depth());
    if depth == 0 || kind.is_dir() && !(filter.gitignore && depth == MAX_GITIGNORE_DEPTH) {
        return None;
    }
    let is_output = filter.output.as_ref().is_some_and(|output| is_same_file(&found, output));
    let name = Name::of(found.into_path());
    Some(match kind {
        _ if kind.is_dir() => {
            let limit = format!("git's ignore rules are not followed past {depth} folders deep");
            Entry::Failed(name, io::Error::other(limit))
        }
        _ if !kind.is_file() => Entry::Skipped(name, special_kind(kind)),
        _ if is_output => Entry::Skipped(name, "standard output"),
        _ => Entry::Source(Source::found(name)),
    })
}

fn is_same_file(found: &DirEntry, file: &Handle) -> bool {
    #[cfg(unix)]
    if found.ino() != Some(file.ino()) {
        return false;
    }
    Handle::from_path(found.path()).is_ok_and(|found| found == *file)
}

fn special_kind(kind: FileType) -> &'static str {
    #[cfg(unix)]
    use std::os::unix::fs::FileTypeExt;
    match kind {
        _ if kind.is_symlink() => "symbolic link",
        #[cfg(unix)]
        _ if kind.is_fifo() => "FIFO",
        #[cfg(unix)]
        _ if kind.is_socket() => "socket",
        _ => "device",
    }
}

/// Splits an error of the walk into its path and its cause, which the error's own text mixes.
fn failed<'a>(path: &Path, error: &ignore::Error) -> Entry<'a> {
    use ignore::Error;
    let error = match error {
        Error::WithPath { path, err } => return failed(path, err),
        Error::WithDepth { err, .. } => return failed(path, err),
        Error::Io(error) => io::Error::new(error.kind(), root_cause(error).to_string()),
        other => io::Error::other(other.to_string()),
    };
    Entry::Failed(Name::of(path), error)
}

fn root_cause(error: &io::Error) -> &dyn std::error::Error {
    let mut cause: &dyn std::error::Error = error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause
}
