//! Quicker ways to some of the reference's answers. Their tables are built from it.

pub mod branchless;
pub(crate) mod sequence;
pub(crate) mod tail;
pub(crate) mod walk;
