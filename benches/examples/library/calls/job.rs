//! What a row of the table times.

/// Does a job on a buffer that it leaves as it was, and returns a number that all must agree on.
pub type Call = fn(&mut Vec<u8>) -> usize;

/// A call of ours, and the ways that others have to do the same.
pub struct Job {
    pub name: &'static str,
    pub ours: Call,
    pub rivals: &'static [Call],
}
