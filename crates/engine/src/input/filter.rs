//! What to leave out of folders.

use std::path::Path;
use std::str::FromStr;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

const VERSION_CONTROL: [&str; 7] = [".bzr", ".git", ".hg", ".jj", ".pijul", ".svn", "_darcs"];

/// Narrows the walk of folders. It never drops a source that the caller names.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Read only the files that these match. The last match wins.
    pub globs: Vec<Glob>,
    /// Leave out what git ignores.
    pub gitignore: bool,
    /// Skip the file that standard output goes to: a scan that read its own output could go on for
    /// ever.
    pub skips_stdout: bool,
}

/// A pattern in the syntax of `.gitignore`, relative to the named folder. It takes in the files
/// that it matches and all that is in the folders that it matches, or with `!` leaves them out.
#[derive(Clone, Debug)]
pub struct Glob(Gitignore);

impl FromStr for Glob {
    type Err = ignore::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false).add_line(None, pattern)?.build().map(Self)
    }
}

impl Glob {
    /// To git, a pattern without `!` is one that ignores.
    fn takes_in(&self) -> bool {
        self.0.num_ignores() > 0
    }
}

impl Filter {
    /// Whether `path`, which is relative to the named folder, passes the globs and is no folder of
    /// version control.
    pub fn admits(&self, path: &Path, is_folder: bool) -> bool {
        if is_folder && VERSION_CONTROL.iter().any(|name| path.ends_with(name)) {
            return false;
        }
        let decides = |glob: &&Glob| {
            let found = match glob.takes_in() {
                true => glob.0.matched_path_or_any_parents(path, is_folder),
                false => glob.0.matched(path, is_folder),
            };
            !found.is_none()
        };
        match self.globs.iter().rfind(decides) {
            Some(glob) => glob.takes_in(),
            None => is_folder || !self.globs.iter().any(Glob::takes_in),
        }
    }
}
