//! The driving loop: it decides which bytes need checking, and leaves the checking to a kernel.
//!
//! - `groups` is the plain way: it takes any input, and says where an error is.
//! - `medium` tries the narrow checks first, on inputs under [`LONG`] bytes.
//! - `long` aligns the blocks of the others, and `planned` avoids branches by a first look.

pub(crate) mod ascii;
mod groups;
pub(crate) mod long;
pub(crate) mod medium;
pub(crate) mod planned;
mod strategy;
pub(crate) mod stretch;

use crate::edges::Edges;
use crate::kernel::Kernel;

/// The least length that repays aligned blocks and plans: a little over a page.
pub(crate) const LONG: usize = medium::LONGEST + 1;

/// `None` if `bytes` is right between its `edges`. Otherwise a position with only good ones before
/// it: the first bad one, or from the portable kernel one up to a few blocks earlier.
#[inline(always)]
pub(crate) fn first_suspect<K: Kernel>(kernel: K, edges: Edges, bytes: &[u8]) -> Option<usize> {
    if bytes.len() >= LONG {
        kernel.call(
            bytes,
            #[inline(always)]
            move |bytes| long::first_suspect(kernel, edges, bytes),
        )
    } else if K::HAS_NARROW_CHECKS {
        medium::first_suspect(kernel, edges, bytes)
    } else {
        groups::first_suspect(kernel, edges, bytes)
    }
}
