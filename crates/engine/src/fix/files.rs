//! Takes a fix over sources: one to a target, or each in place.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use utf8scan::parallel::ordered::Sink;
use utf8scan_archive::{Format, Opened, Opener, sniff};

use super::options::{Fix, Mode};
use super::outcome::{Error, Fixed, Outcome};
use crate::BOM;
use crate::event::{Event, Failure, Summary, Verdict};
use crate::input::{Buffer, Entry, Source, walk};
use crate::run::{Outlet, Run};
use crate::write::{Output, Target};

impl Fix {
    /// Writes the fixed `source`, which may be compressed, to `target`. A file appears there only
    /// if all went well. If that is the source itself, this is as [`replace`](Self::replace).
    pub fn copy(&self, mut source: Source<'_>, target: Target, run: &Run) -> Result<Fixed, Error> {
        let buffer = &mut Buffer::default();
        if source.handle().map_err(Error::Read)?.is_some_and(|file| target.is_file(file)) {
            let redirected = || io::Error::other("the output is redirected onto this input");
            let path = target.path().ok_or_else(redirected).map_err(Error::Read)?;
            return self.replace_at(path, source, buffer, run);
        }
        let name = source.name.clone();
        let input = source.open(buffer, &run.control).map_err(Error::Read)?;
        let opened = Opener::new(run.limits).open(name.path_bytes(), input).map_err(Error::Read)?;
        let write = |mut input: crate::Input<'_>| {
            refuse_formats(sniff(&input.head().map_err(Error::Read)?))?;
            let mut output = target.open().map_err(Error::Write)?;
            let fixed = self.apply(input, Mode::Copy, &mut output)?;
            output.commit().map(|()| fixed).map_err(Error::Write)
        };
        match opened {
            Opened::Archive(archive) if matches!(archive.format(), Format::Compressed(_)) => {
                archive
                    .decompress(|stream| write(crate::Input::Stream(Box::new(stream))))
                    .map_err(|error| Error::Read(error.into()))?
            }
            Opened::Archive(archive) => Err(Error::NotText(archive.format().name())),
            Opened::Plain(input) | Opened::Binary(_, input) => write(input),
        }
    }

    /// Replaces each plain file that `sources` lead to, if it needs the fix. One that is refused is
    /// judged as not valid.
    pub fn replace<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Outcome>>,
    ) -> Summary {
        let replace = |source: Source<'_>, buffer: &mut Buffer| {
            let irregular = || Error::Read(io::Error::other("only regular files are replaced"));
            let path = source.path().ok_or_else(irregular)?.to_owned();
            // Asked before opening, which for a FIFO would wait.
            if source.is_named && !fs::metadata(&path).map_err(Error::Read)?.is_file() {
                return Err(irregular());
            }
            let (size, is_valid, outcome) = match self.replace_at(&path, source, buffer, run) {
                Ok(fixed) => (fixed.size, true, fixed.is_change().then_some(Outcome::Fixed(fixed))),
                Err(Error::Refused(refusal)) => (0, false, Some(Outcome::Refused(refusal))),
                Err(error) => return Err(error),
            };
            Ok((outcome, Verdict { is_valid, size }))
        };
        for_each_file(sources, run, replace, sink)
    }

    fn replace_at(
        &self,
        path: &Path,
        mut source: Source<'_>,
        buffer: &mut Buffer,
        run: &Run,
    ) -> Result<Fixed, Error> {
        let mode = if source.is_named { Mode::ReplaceNamed } else { Mode::ReplaceFound };
        let file = source.handle().map_err(Error::Read)?.expect("it is a regular file");
        let mut output = Output::replacing(path, file.metadata().map_err(Error::Read)?);
        let mut input = source.open(buffer, &run.control).map_err(Error::Read)?;
        match sniff(&input.head().map_err(Error::Read)?) {
            // An image and the like simply have no BOM, but an archive may hold files that do.
            Some(Format::Binary(_)) if *self == Self::StripBom => {}
            format => refuse_formats(format)?,
        }
        let fixed = self.apply(input, mode, &mut output)?;
        if fixed.is_change() {
            output.commit().map_err(Error::Write)?;
        }
        Ok(fixed)
    }
}

/// Finds each plain file that `sources` lead to and that starts with UTF-8's byte order mark, and
/// judges it as not valid.
pub fn find_boms<'a>(
    sources: impl IntoIterator<Item: Into<Source<'a>>>,
    run: &Run,
    sink: &mut impl Sink<Event<()>>,
) -> Summary {
    let find = |source: Source<'_>, buffer: &mut Buffer| {
        let mut input = source.open(buffer, &run.control).map_err(Error::Read)?;
        let head = input.head().map_err(Error::Read)?;
        refuse_formats(sniff(&head).filter(|format| !matches!(format, Format::Binary(_))))?;
        let has_bom = head.starts_with(BOM);
        Ok((has_bom.then_some(()), Verdict { is_valid: !has_bom, size: head.len() as u64 }))
    };
    for_each_file(sources, run, find, sink)
}

fn refuse_formats(format: Option<Format>) -> Result<(), Error> {
    format.map_or(Ok(()), |format| Err(Error::NotText(format.name())))
}

/// Calls `work` once for each file, however many of `sources` lead to it: fixing a file twice, or
/// twice at once, is not what naming it twice means.
fn for_each_file<'a, T: Send>(
    sources: impl IntoIterator<Item: Into<Source<'a>>>,
    run: &Run,
    work: impl Fn(Source<'_>, &mut Buffer) -> Result<(Option<T>, Verdict), Error> + Sync,
    sink: &mut impl Sink<Event<T>>,
) -> Summary {
    let sources: Vec<Source<'a>> = sources.into_iter().map(Into::into).collect();
    let first = sources.first().map(|source| source.name.clone());
    let (may_overlap, mut seen) = (sources.len() > 1, HashSet::new());
    let entries = walk(sources, &run.filter).filter(move |entry| match entry {
        Entry::Source(source) if may_overlap => {
            let path = source.path().and_then(|path| fs::canonicalize(path).ok());
            path.is_none_or(|path| seen.insert(path))
        }
        _ => true,
    });
    let report = |source: Source<'a>, buffer: &mut Buffer, outlet: &mut Outlet<'_, T>| {
        let (name, is_named) = (source.name.clone(), source.is_named);
        let event = match work(source, buffer) {
            Ok((found, verdict)) => {
                let _ = found.map(|found| outlet.accept(Event::Found(name.clone(), found)));
                Event::Judged(name, verdict)
            }
            Err(Error::NotText(what)) if !is_named => Event::Skipped(name, what),
            Err(Error::Read(error)) => return Err(error),
            Err(error) => return Err(io::Error::other(error)),
        };
        let _ = outlet.accept(event);
        Ok(())
    };
    let mut summary = run.for_each_source(entries, report, sink);
    if let Some(name) = first.filter(|_| summary.files + summary.failed == 0 && !summary.is_stopped)
    {
        summary.failed = 1;
        let failure = Failure::Io(io::Error::other("no text file was found"));
        summary.is_stopped = sink.accept(Event::Failed(name, failure)).is_break();
    }
    summary
}
