//! Takes a verb over its sources, in the caller's pool, and its events to the caller's sink.

use std::io;
use std::ops::ControlFlow::{self, Break};

use utf8scan::parallel::ordered::{self, Sink};
use utf8scan_archive::{Archive, Content, Input, Limits, Member, Opened, Opener, Part, Previews};

use crate::binary;
use crate::control::Control;
use crate::event::{Event, Failure, Summary};
use crate::input::{Buffer, Entry, Filter, Name, Source, walk};

/// The options that all verbs share.
///
/// Work runs in the current rayon pool: call the verb within `ThreadPool::install` to choose one.
#[derive(Clone, Default)]
pub struct Run {
    /// What to leave out of folders.
    pub filter: Filter,
    /// What an archive may cost.
    pub limits: Limits,
    /// Take the bytes as they are: open no archive and skip no binary format.
    pub raw: bool,
    /// Skip archives and all binary data, named or not, and let that be all there is.
    pub text_only: bool,
    /// Progress and cancellation.
    pub control: Control,
}

/// One text that a source has led to.
pub(crate) struct Text<'a> {
    pub name: &'a Name,
    pub input: Input<'a>,
    /// Its binary format, if it is read only because the caller named it.
    pub binary: Option<&'static str>,
}

/// Where the work on one source puts its events.
pub(crate) type Outlet<'a, T> = ordered::Outlet<'a, Event<T>>;

impl Run {
    /// What `input` is, if [`text_only`](Self::text_only) has it skipped.
    pub fn passes_over(&self, input: &mut Input<'_>) -> io::Result<Option<&'static str>> {
        Ok(if self.text_only { binary::kind_of(&input.head()?) } else { None })
    }

    /// Calls `work` for the sources among `entries`, side by side, and reports the rest itself, as
    /// it does an error that `work` returns.
    pub(crate) fn for_each_source<'a, T: Send>(
        &self,
        entries: impl Iterator<Item = Entry<'a>> + Send,
        work: impl Fn(Source<'a>, &mut Buffer, &mut Outlet<'_, T>) -> io::Result<()> + Sync,
        sink: &mut impl Sink<Event<T>>,
    ) -> Summary {
        let work = |buffer: &mut Buffer, entry, outlet: &mut Outlet<'_, T>| {
            let event = match entry {
                Entry::Source(source) => {
                    let name = source.name.clone();
                    let Err(error) = work(source, buffer, outlet) else { return };
                    Event::Failed(name, error.into())
                }
                Entry::Skipped(name, kind) => Event::Skipped(name, kind),
                Entry::Failed(name, error) => Event::Failed(name, error.into()),
            };
            let _ = outlet.accept(event);
        };
        let mut counter = Counter { sink, summary: Summary::default(), control: &self.control };
        let is_stopped = ordered::for_each(entries, work, &mut counter).is_break();
        Summary { is_stopped, ..counter.summary }
    }

    /// Calls `work` for every text that `sources` lead to, in folders and archives too.
    /// The threads that decompress a text ahead of it fill `previews`.
    pub(crate) fn for_each_text<'a, T: Send, P: Send>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        previews: Option<&Previews<'_, P>>,
        work: impl Fn(Text<'_>, &mut Outlet<'_, T>) -> io::Result<()> + Sync,
        sink: &mut impl Sink<Event<T>>,
    ) -> Summary {
        let sources: Vec<Source<'a>> = sources.into_iter().map(Into::into).collect();
        let names: Vec<_> = sources.iter().map(|source| source.name.clone()).collect();
        let opener = Opener::new(self.limits);
        let read = |source: Source<'a>, buffer: &mut Buffer, outlet: &mut Outlet<'_, T>| {
            let (name, is_named) = (source.name.clone(), source.is_named);
            let mut input = source.open(buffer, &self.control)?;
            if let Some(kind) = self.passes_over(&mut input)? {
                let _ = outlet.accept(Event::Skipped(name, kind));
                return Ok(());
            }
            if self.raw {
                return work(Text { name: &name, input, binary: None }, outlet);
            }
            let visit = |archive: Archive<'_>, outlet: &mut Outlet<'_, T>| {
                visit_members(archive, &name, is_named, &work, outlet);
            };
            match opener.open(name.path_bytes(), input)? {
                Opened::Binary(format, _) if !is_named => {
                    let _ = outlet.accept(Event::Skipped(name.clone(), format));
                }
                Opened::Binary(format, input) => {
                    work(Text { name: &name, input, binary: Some(format) }, outlet)?
                }
                Opened::Plain(input) => work(Text { name: &name, input, binary: None }, outlet)?,
                Opened::Archive(archive) => match archive.into_parts() {
                    Ok(parts) => {
                        let _ = outlet.for_each(parts, |(): &mut (), part: Part, outlet| {
                            visit(part.into(), outlet);
                        });
                    }
                    Err(whole) => match previews {
                        Some(previews) => visit(whole.with_previews(previews), outlet),
                        None => visit(whole, outlet),
                    },
                },
            }
            Ok(())
        };
        let mut summary = self.for_each_source(walk(sources, &self.filter), read, sink);
        if summary.files + summary.failed == 0 && !summary.is_stopped && !self.text_only {
            summary.failed = names.len() as u64;
            let mut failures = names.into_iter().map(|name| Event::Failed(name, Failure::NoText));
            summary.is_stopped = failures.try_for_each(|event| sink.accept(event)).is_break();
        }
        summary
    }
}

fn visit_members<T: Send>(
    archive: Archive<'_>,
    name: &Name,
    is_named: bool,
    work: &impl Fn(Text<'_>, &mut Outlet<'_, T>) -> io::Result<()>,
    outlet: &mut Outlet<'_, T>,
) {
    let _ = archive.visit(outlet.turn(), &mut |Member { names, content }| {
        let name = name.with_members(names);
        let (stream, binary) = match content {
            Content::Stream(stream) => (stream, None),
            Content::Binary(format, stream) if is_named && names.is_empty() => {
                (stream, Some(format))
            }
            Content::Binary(kind, _) | Content::Special(kind) => {
                return outlet.accept(Event::Skipped(name, kind));
            }
            Content::Failure(error) => {
                return outlet.accept(Event::Failed(name, Failure::Archive(error.clone())));
            }
        };
        // The archive follows an error in reading with a failure that says more.
        let _ = work(Text { name: &name, input: Input::Stream(Box::new(stream)), binary }, outlet);
        outlet.flow()
    });
}

/// Sums up the events on their way to the caller, who gets none after cancelling.
struct Counter<'a, K> {
    sink: &'a mut K,
    summary: Summary,
    control: &'a Control,
}

impl<T, K: Sink<Event<T>>> Sink<Event<T>> for Counter<'_, K> {
    #[inline]
    fn accept(&mut self, event: Event<T>) -> ControlFlow<()> {
        if self.control.is_cancelled() {
            return Break(());
        }
        self.summary.count(&event);
        self.sink.accept(event)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        if self.control.is_cancelled() { Break(()) } else { self.sink.flush() }
    }
}
