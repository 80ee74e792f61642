//! What a text or an output is called.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A path, and the archive members that lead from it to a text. It is cheap to clone.
///
/// Neither part need be UTF-8 or printable, so escape them for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(Arc<Path>, Option<Arc<[Vec<u8>]>>);

impl Name {
    /// The name of the file at `path` itself.
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self(path.into().into(), None)
    }

    /// As given or found.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path as the bytes that the system has for it.
    pub fn path_bytes(&self) -> &[u8] {
        self.path().as_os_str().as_encoded_bytes()
    }

    /// Outermost first, as the archives spell them. A layer of compression adds none.
    pub fn members(&self) -> &[Vec<u8>] {
        self.1.as_deref().unwrap_or_default()
    }

    pub(crate) fn len(&self) -> usize {
        self.members().iter().fold(self.path_bytes().len(), |len, member| len + member.len())
    }

    pub(crate) fn with_members(&self, members: &[Vec<u8>]) -> Self {
        Self(self.0.clone(), (!members.is_empty()).then(|| members.into()))
    }
}
