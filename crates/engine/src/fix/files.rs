//! Takes a fix over sources: one to a target, or each in place.

use std::{fs, io};

use utf8scan::parallel::ordered::Sink;

use super::options::{Fix, Mode};
use super::outcome::{Error, Fixed};
use super::refusal::Refusal;
use crate::event::{Event, Failure, Summary, Verdict};
use crate::input::Source;
use crate::run::{Outlet, Run, Scope, Text};
use crate::write::{Output, Target};

/// What is found of a text that needs a fix. One that is refused is judged as not valid.
pub type Outcome = Result<Fixed, Refusal>;

impl Fix {
    /// Writes the fixed `source`, which may be compressed, to `target`. A file appears there only
    /// if all went well. If that is the source itself, this is as [`replace`](Self::replace).
    pub fn copy(
        &self,
        mut source: Source<'_>,
        target: &Target,
        run: &Run,
        sink: &mut impl Sink<Event<Outcome>>,
    ) -> Summary {
        if source.pin().is_some_and(|file| target.is(file)) {
            let Some(path) = target.own_path() else {
                let why = io::Error::other("the output is redirected onto this input");
                return self.replace([Source::unread(source.name.path(), why)], run, sink);
            };
            return self.replace([path], run, sink);
        }
        run.for_each_text([source], Scope::Stream, sink, &|text, outlet| {
            self.write(text, Mode::Copy, target.open()?, outlet)
        })
    }

    /// Replaces each plain file that `sources` lead to, if it needs the fix.
    pub fn replace<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Outcome>>,
    ) -> Summary {
        let irregular = || io::Error::other("only regular files are replaced");
        // Asked before opening, which for a FIFO would wait.
        let sources = sources.into_iter().map(Into::into).map(|source| {
            match source.path().map(fs::metadata) {
                Some(Ok(it)) if !it.is_file() && !it.is_dir() => {
                    Source::unread(source.name.path(), irregular())
                }
                _ => source,
            }
        });
        run.for_each_text(sources, Scope::Files, sink, &|text, outlet| {
            let mode = if text.is_named { Mode::ReplaceNamed } else { Mode::ReplaceFound };
            let output = Output::replacing(text.name, text.seen.ok_or_else(irregular)?.clone());
            self.write(text, mode, output, outlet)
        })
    }

    fn write(
        &self,
        text: Text<'_>,
        mode: Mode,
        mut output: Output,
        outlet: &mut Outlet<'_, Outcome>,
    ) -> Result<Verdict, Failure> {
        // An image and the like simply have no BOM.
        if let Some(format) = text.binary.filter(|_| *self != Self::StripBom) {
            return Err(Failure::NotText(format));
        }
        let outcome = match self.apply(text.input, mode, &mut output) {
            Ok(fixed) if fixed.is_change() || mode == Mode::Copy => {
                Output::commit([output]).map(|()| Ok(fixed))?
            }
            Ok(fixed) => Ok(fixed),
            Err(Error::Refused(refusal)) => Err(refusal),
            Err(Error::Failed(failure)) => return Err(failure),
        };
        let verdict =
            Verdict { is_valid: outcome.is_ok(), size: outcome.as_ref().map_or(0, |it| it.size) };
        if !outcome.as_ref().is_ok_and(|fixed| !fixed.is_change() && fixed.warning.is_none()) {
            let _ = outlet.accept(Event::Found(text.name.clone(), outcome));
        }
        Ok(verdict)
    }
}
