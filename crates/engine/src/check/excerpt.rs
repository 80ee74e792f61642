//! The bytes of a finding, and those around it.

use std::fmt;

/// How many bytes on either side of a finding are its context.
pub const CONTEXT: usize = 40;
/// Holds the longest finding, a double-encoded character, and the byte after it.
const HEAD_LEN: usize = 16;

/// The bytes of a finding and the next one or, [on request](super::Check::context), up to
/// [`CONTEXT`] of its line on either side.
#[derive(Clone)]
pub struct Excerpt {
    head: [u8; HEAD_LEN],
    len: u8,
    has_next: bool,
    /// There may be millions of findings, and most callers have no use for this.
    context: Option<Box<[Vec<u8>; 2]>>,
}

impl Excerpt {
    /// For the `len` bytes that `onward` starts with.
    #[inline(always)]
    pub(crate) fn new(onward: &[u8], len: usize) -> Self {
        // A copy of a fixed length is the quickest.
        let head = onward.first_chunk().copied().unwrap_or_else(|| {
            std::array::from_fn(|at| onward.get(at).copied().unwrap_or_default())
        });
        Self { head, len: len as u8, has_next: onward.len() > len, context: None }
    }

    /// Keeps the start of its line, `before`, and what `after` has of the rest.
    pub(super) fn add_context(&mut self, before: &[u8], after: &[u8]) {
        let after = &after[..after.len().min(CONTEXT)];
        let line = after.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        self.context = Some(Box::new([before.into(), line.into()]));
    }

    /// The bytes before the finding.
    pub fn before(&self) -> &[u8] {
        self.context.as_ref().map_or(&[], |context| &context[0])
    }

    /// The finding's own bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.head[..self.len.into()]
    }

    /// The bytes after the finding, with the LF if that is among them.
    #[inline]
    pub fn after(&self) -> &[u8] {
        let next = &self.head[self.len.into()..][..self.has_next.into()];
        self.context.as_ref().map_or(next, |context| &context[1])
    }

    fn parts(&self) -> [&[u8]; 3] {
        [self.before(), self.bytes(), self.after()]
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, bytes, after] = self.parts().map(<[u8]>::escape_ascii);
        write!(f, "\"{before}[{bytes}]{after}\"")
    }
}
