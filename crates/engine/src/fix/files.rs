//! Takes a fix over sources: one to a target, or each in place.

use std::io;

use super::{Error, Fix, Mode, Outcome};
use crate::run::{Outlet, Scope, Text};
use crate::write::{Output, Target};
use crate::{Event, Failure, Input, Run, Sink, Source, Summary, Verdict};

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
        let output = match (source.pin().is_some_and(|file| target.is(file)), target.own_path()) {
            (false, _) => target.open(),
            (true, Some(path)) => return self.replace([path], run, sink),
            (true, None) => Err(io::Error::other("the output is redirected onto this input")),
        };
        run.for_one_text(source, output, sink, |text, input, output, outlet| {
            self.write(text, input, Mode::Copy, output, outlet)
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
        // Asked before opening and reading, which for a FIFO or a terminal would wait.
        let sources = sources.into_iter().map(Into::into).map(|source| match source.path() {
            Some(path) if path.is_file() || path.is_dir() || !path.exists() => source,
            _ => Source::unread(source.name.path(), irregular()),
        });
        run.for_each_text(sources, Scope::Files, sink, &|text, input, outlet| {
            let mode = if text.is_named { Mode::ReplaceNamed } else { Mode::ReplaceFound };
            let output = Output::replacing(text.name, text.seen.ok_or_else(irregular)?.clone());
            self.write(text, input, mode, output, outlet)
        })
    }

    fn write(
        &self,
        text: Text<'_>,
        input: Input<'_>,
        mode: Mode,
        mut output: Output,
        outlet: &mut Outlet<'_, Outcome>,
    ) -> Result<Verdict, Failure> {
        // An image and the like simply have no BOM.
        if let Some(format) = text.binary.filter(|_| *self != Self::StripBom) {
            return Err(Failure::NotText(format));
        }
        let outcome = match self.apply(input, mode, &mut output) {
            Ok(fixed) if mode != Mode::Copy && !fixed.is_change() => Ok(fixed),
            Ok(fixed) => Output::commit([output]).map(|()| Ok(fixed))?,
            Err(Error::Refused(refusal)) => Err(refusal),
            Err(Error::Failed(failure)) => return Err(failure),
        };
        let (is_valid, size) = (outcome.is_ok(), outcome.as_ref().map_or(0, |fixed| fixed.size));
        let _ = outlet.accept(Event::Found(text.name.clone(), outcome));
        Ok(Verdict { is_valid, size })
    }
}
