//! The exit status.

/// How a run ended. Of two outcomes, the greater wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Everything was read to its end and is fine, or the rewrite was done.
    #[default]
    Fine = 0,
    /// Some text is not as it should be.
    Finding = 1,
    /// Something could not be read or written, or the call was wrong.
    Failure = 2,
}

impl Status {
    pub(crate) const HELP: &str = "\
Exit status:
  0  Everything was read to its end and is fine, or the rewrite was done
  1  A finding
  2  Something could not be read or written, no file was there, or the call was wrong";
}
