//! What a run tells its caller.

use std::io;

use crate::name::Name;

/// One step of a run. `T` is what the verb finds.
#[derive(Debug)]
pub enum Event<T> {
    /// Something in or about a text.
    Found(Name, T),
    /// A text has been judged. For a member, a [`Failure`] of its archive may still follow, since
    /// the checksum comes last.
    Judged(Name, Verdict),
    /// It was left unread on purpose, being the named binary format or kind of special file.
    Skipped(Name, &'static str),
    /// It could not be read to its end, or written. The run goes on.
    Failed(Name, Failure),
}

impl<T> Event<T> {
    /// The event for a `failure` of the source called `name`, or of its output.
    pub fn failed(name: Name, failure: Failure) -> Self {
        let name = if let Failure::Write(output, _) = &failure { output.clone() } else { name };
        Self::Failed(name, failure)
    }

    /// What it is about.
    pub fn name(&self) -> &Name {
        let (Self::Found(name, _)
        | Self::Judged(name, _)
        | Self::Skipped(name, _)
        | Self::Failed(name, _)) = self;
        name
    }
}

/// What became of one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether it has no finding, has an encoding, or was not refused, as the verb goes.
    pub is_valid: bool,
    /// Its decompressed size, as far as it was read.
    pub size: u64,
}

/// Why something could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Opening, listing or reading failed.
    #[error(transparent)]
    Read(io::Error),
    /// An archive is damaged, unsupported or past a limit.
    #[error(transparent)]
    Archive(#[from] utf8scan_archive::Error),
    /// This output could not be written.
    #[error("not written: {1}")]
    Write(Name, io::Error),
    /// It is no text that can be fixed, but this: "tar archive", "PNG image".
    #[error("{0}: only plain text is rewritten")]
    NotText(&'static str),
    /// All that the sources led to was skipped or filtered out.
    #[error("there is no file to check")]
    NoText,
}

/// Outputs and archives pass their own failures through `Read` and `Write`.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error.downcast().or_else(|it| it.downcast().map(Self::Archive)).unwrap_or_else(Self::Read)
    }
}

/// What the events of a run add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Files and members that were judged.
    pub files: u64,
    /// Those of them that are not valid.
    pub invalid: u64,
    /// Files and members left unread on purpose.
    pub skipped: u64,
    /// Failures.
    pub failed: u64,
    /// The decompressed size of what was judged.
    pub bytes: u64,
    /// Whether the run was cancelled, or ended by its sink.
    pub is_stopped: bool,
}

impl Summary {
    /// Whether everything was read to its end and is valid, apart from the skips.
    pub fn is_fine(&self) -> bool {
        self.invalid == 0 && self.failed == 0 && !self.is_stopped
    }

    /// Takes in `event`.
    #[inline]
    pub fn count<T>(&mut self, event: &Event<T>) {
        match event {
            Event::Found(..) => {}
            Event::Judged(_, Verdict { is_valid, size }) => {
                self.files += 1;
                self.invalid += u64::from(!is_valid);
                self.bytes += size;
            }
            Event::Skipped(..) => self.skipped += 1,
            Event::Failed(..) => self.failed += 1,
        }
    }
}
