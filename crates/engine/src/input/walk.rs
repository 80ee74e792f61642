//! Turns folders into the files in them, in a fixed order.

use std::error::Error;
use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{io, iter};

use ignore::{DirEntry, WalkBuilder};
use rayon::iter::Either::{Left, Right};
use same_file::Handle;

use super::{filter::Filter, source::Source};
use crate::{Failure, Name, write::Target};

/// Each entry is held against the rules of every folder above it, which takes ever longer.
const MAX_GITIGNORE_DEPTH: usize = 256;

type Sources<'a> = Box<dyn Iterator<Item = Source<'a>> + Send + 'a>;

/// Yields `sources` in their order, with each folder replaced by what is in it, sorted by name.
/// What cannot be listed, and what is no regular file, comes as [unread](Source::unread).
pub fn walk<'a>(
    sources: Vec<Source<'a>>,
    filter: &Filter,
) -> impl Iterator<Item = Source<'a>> + Send {
    sources.into_iter().flat_map(|source| match source.path().filter(|path| path.is_dir()) {
        Some(folder) => walk_folder(folder.into(), &source.name, filter),
        None => Box::new(iter::once(source)),
    })
}

/// Walks `folder`, which is the named `root` or a repository within it.
fn walk_folder<'a>(folder: PathBuf, root: &Name, filter: &Filter) -> Sources<'a> {
    let (root, filter) = (root.clone(), filter.clone());
    let Filter { gitignore, skips_stdout, .. } = filter;
    let output = skips_stdout.then(|| Target::Stdout.file()).flatten();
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
    Box::new(walk.flat_map(move |found| match found {
        Ok(it) if starts_own_walk(&it) => Left(walk_folder(it.into_path(), &root, &filter)),
        Ok(it) => Right(classify(it, gitignore, output.as_ref()).into_iter()),
        Err(error) => Right(Some(failed(&folder, &error)).into_iter()),
    }))
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn is_repository(folder: &Path) -> bool {
    [".git", ".jj"].iter().any(|name| folder.join(name).exists())
}

fn classify<'a>(found: DirEntry, gitignore: bool, output: Option<&Handle>) -> Option<Source<'a>> {
    let is_output = || output.is_some_and(|it| is_same_file(&found, it));
    let unread = match (found.file_type()?, found.depth()) {
        (kind, depth @ MAX_GITIGNORE_DEPTH) if kind.is_dir() && gitignore => {
            let limit = format!("git's ignore rules are not followed past {depth} folders deep");
            Some(io::Error::other(limit).into())
        }
        (kind, depth) if kind.is_dir() || depth == 0 => return None,
        (kind, _) if !kind.is_file() => Some(Failure::NotText(special_kind(kind))),
        _ => is_output().then_some(Failure::NotText("standard output")),
    };
    Some(Source::found(found.into_path(), unread))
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
fn failed<'a>(path: &Path, error: &ignore::Error) -> Source<'a> {
    let kind = error.io_error().map_or(io::ErrorKind::Other, io::Error::kind);
    let outermost: &dyn Error = match error {
        ignore::Error::WithPath { path, err } => return failed(path, err),
        ignore::Error::WithDepth { err, .. } => return failed(path, err),
        ignore::Error::Io(error) => error,
        other => other,
    };
    let cause = iter::successors(Some(outermost), |&it| it.source()).last().unwrap_or(outermost);
    Source::found(path.into(), Some(io::Error::new(kind, cause.to_string()).into()))
}
