//! What a text or an output is called.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A path, and the archive members that lead from it to a text. It is cheap to clone.
///
/// Neither part need be UTF-8 or printable, so escape them for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Arc<(PathBuf, Vec<Vec<u8>>)>);

impl Name {
    /// The name of the file at `path` itself.
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self(Arc::new((path.into(), Vec::new())))
    }

    /// As given or found.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// The path as the bytes that the system has for it.
    pub fn path_bytes(&self) -> &[u8] {
        self.path().as_os_str().as_encoded_bytes()
    }

    /// Outermost first, as the archives spell them. A layer of compression adds none.
    pub fn members(&self) -> &[Vec<u8>] {
        &self.0.1
    }

    pub(crate) fn len(&self) -> usize {
        self.members().iter().fold(self.path_bytes().len(), |len, member| len + member.len())
    }

    pub(crate) fn with_members(&self, members: &[Vec<u8>]) -> Self {
        Self(Arc::new((self.path().to_owned(), members.to_vec())))
    }
}
