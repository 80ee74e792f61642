//! Why an input was not rewritten.

use std::io::{self, ErrorKind};

use utf8scan_engine::Name;

use super::files::Input;
use crate::report::{Report, describe};
use crate::{Status, escape};

/// Why an input was not rewritten.
#[derive(Debug)]
pub enum Stop {
    /// The input could not be read.
    Read(io::Error),
    /// The output could not be written.
    Write(io::Error),
    /// The input is not text, but this: "gzip stream", "PNG image".
    NotText(String),
    /// Going on might lose text. The reason is already escaped, and may have several lines.
    Refused(String),
    /// It seems to need no fix, but that is worth a look. The reason is as for a refusal.
    Doubtful(String),
}

impl Stop {
    /// Reports this, for an `input` that was being written to `output`.
    pub(super) fn report(self, input: &Input, output: &Name, report: &mut Report) {
        let name = &input.name();
        match self {
            Self::Read(error) => report.failure(name, describe(&error.into())),
            // A reader that has seen enough, such as `head`, is no cause for a message.
            Self::Write(error) if error.kind() == ErrorKind::BrokenPipe => {
                report.raise(Status::Failure);
            }
            Self::Write(error) => report.failure(output, format_args!("not written: {error}")),
            Self::NotText(what) if input.named => {
                report.failure(name, format_args!("{what}: only plain text is rewritten"));
            }
            Self::NotText(what) => report.skipped(name, &what),
            Self::Doubtful(reason) => report.note(format_args!("{}: {reason}", escape::name(name))),
            Self::Refused(reason) => {
                report.raise(Status::Finding);
                report.note(format_args!("{}: {reason}", escape::name(name)));
            }
        }
    }
}
