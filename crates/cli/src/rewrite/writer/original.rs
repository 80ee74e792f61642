//! The input from which an output is made.

use std::fs::File;
use std::io;

use same_file::Handle;

use super::Target;

/// An input as it was before it was read.
pub struct Original {
    /// With its length. Only a regular file can be overwritten or shrink.
    file: Option<(Handle, u64)>,
}

impl Original {
    pub fn of(file: &File) -> io::Result<Self> {
        let Some(seen) = file.metadata().ok().filter(|seen| seen.is_file()) else {
            return Ok(Self { file: None });
        };
        Ok(Self { file: Some((Handle::from_file(file.try_clone()?)?, seen.len())) })
    }

    /// Whether writing to `target` would change it.
    pub fn is(&self, target: &Target) -> bool {
        self.file.as_ref().is_some_and(|(handle, _)| target.is_file(handle))
    }

    /// Fails if the end that a reader met may not have been the one it had.
    pub fn not_shrunk(&self) -> io::Result<()> {
        match &self.file {
            Some((handle, len)) if handle.as_file().metadata()?.len() < *len => {
                Err(io::Error::other("the file shrank while it was being read"))
            }
            _ => Ok(()),
        }
    }
}
