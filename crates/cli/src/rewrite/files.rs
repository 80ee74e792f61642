//! The input of `split`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use utf8scan_engine::Name;

use crate::stdio;

/// A file to read, or standard input.
pub struct Input {
    pub path: PathBuf,
    pub named: bool,
}

impl Input {
    pub fn named(path: Option<&Path>) -> Self {
        Self { path: path.unwrap_or(Path::new(stdio::NAME)).to_owned(), named: true }
    }

    pub fn is_stdin(&self) -> bool {
        stdio::is_named_by(&self.path)
    }

    pub fn name(&self) -> Name {
        Name::of(&self.path)
    }

    pub fn open(&self) -> io::Result<File> {
        if self.is_stdin() { stdio::stdin() } else { File::open(&self.path) }
    }
}
