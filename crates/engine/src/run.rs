//! The one way in: takes a verb over the texts of its sources, and its events to the caller's sink.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::ops::ControlFlow::{self, Break};

use utf8scan::parallel::ordered::{self, Sink};
use utf8scan_archive::{AnyPreviews, Archive, Content, Input, Limits, Opened, Opener, Part, sniff};
use utf8scan_detect::binary::starts_as_data;

use crate::event::{Event, Failure, Summary, Verdict};
use crate::input::{Filter, Source, walk};
use crate::{control::Control, name::Name};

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

/// Which texts a verb takes.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    /// All of them, in archives too. The threads that decompress one ahead fill the previews.
    Members(Option<&'a dyn AnyPreviews>),
    /// Each plain file once: fixing one twice, or twice at once, is not what naming it twice means.
    Files,
    /// The one that a plain or compressed source holds.
    Stream,
}

/// One text that a source has led to.
pub(crate) struct Text<'a> {
    pub name: &'a Name,
    pub input: Input<'a>,
    /// Its format, if that is a binary one.
    pub binary: Option<&'static str>,
    pub is_named: bool,
    /// For [`Scope::Files`], the state of the file before it was read.
    pub seen: Option<&'a Metadata>,
}

/// Where the work on one source puts its events.
pub(crate) type Outlet<'a, T> = ordered::Outlet<'a, Event<T>>;

/// What a verb does with one text.
type Work<'a, T> = dyn Fn(Text<'_>, &mut Outlet<'_, T>) -> Result<Verdict, Failure> + Sync + 'a;

impl Run {
    /// Opens `source`, and tells what it is. If it is small, `buffer` holds it.
    pub fn open<'a>(
        &self,
        source: Source<'a>,
        opener: &Opener,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Opened<'a>, Failure> {
        let name = source.name.clone();
        let mut input = source.open(buffer, &self.control)?;
        if self.text_only {
            let head = input.head()?;
            let data = || starts_as_data(&head).then_some("binary data");
            let kind = sniff(&head).map(|format| format.name()).or_else(data);
            kind.map_or(Ok(()), |kind| Err(Failure::NotText(kind)))?;
        }
        Ok(if self.raw { Opened::Plain(input) } else { opener.open(name.path_bytes(), input)? })
    }

    /// Calls `work` for the texts in `scope`, side by side, and reports its verdicts and all else.
    pub(crate) fn for_each_text<'a, T: Send>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        scope: Scope<'_>,
        sink: &mut impl Sink<Event<T>>,
        work: &Work<'_, T>,
    ) -> Summary {
        let sources: Vec<Source<'a>> = sources.into_iter().map(Into::into).collect();
        let names: Vec<_> = sources.iter().map(|source| source.name.clone()).collect();
        let (may_repeat, mut paths) =
            (matches!(scope, Scope::Files) && names.len() > 1, HashSet::new());
        let found = walk(sources, &self.filter).filter(|source| {
            let path = source.path().filter(|_| may_repeat).and_then(|it| it.canonicalize().ok());
            path.is_none_or(|path| paths.insert(path))
        });
        let opener = Opener::new(self.limits);
        let job = |buffer: &mut Vec<u8>, source: Source<'a>, outlet: &mut Outlet<'_, T>| {
            let (name, is_named) = (source.name.clone(), source.is_named);
            let seen = source.path().filter(|_| matches!(scope, Scope::Files)).map(fs::metadata);
            let seen = seen.and_then(Result::ok);
            let visit = Visit { name: &name, is_named, seen: seen.as_ref(), scope, work };
            let event =
                match self.open(source, &opener, buffer).and_then(|it| visit.open(it, outlet)) {
                    Ok(()) => return,
                    Err(Failure::NotText(kind)) if !is_named || self.text_only => {
                        Event::Skipped(name, kind)
                    }
                    Err(Failure::Write(to, error)) => {
                        Event::Failed(to.clone(), Failure::Write(to, error))
                    }
                    Err(failure) => Event::Failed(name, failure),
                };
            let _ = outlet.accept(event);
        };
        let mut counter = Counter { sink, summary: Summary::default(), control: &self.control };
        let mut flow = ordered::for_each(found, job, &mut counter);
        let Summary { files, failed, .. } = counter.summary;
        if files + failed == 0 && flow.is_continue() && !self.text_only {
            flow = names
                .into_iter()
                .try_for_each(|it| counter.accept(Event::Failed(it, Failure::NoText)));
        }
        Summary { is_stopped: flow.is_break(), ..counter.summary }
    }
}

/// Takes the work to the texts of one source.
struct Visit<'a, T> {
    name: &'a Name,
    is_named: bool,
    seen: Option<&'a Metadata>,
    scope: Scope<'a>,
    work: &'a Work<'a, T>,
}

impl<T: Send> Visit<'_, T> {
    fn open(&self, opened: Opened<'_>, outlet: &mut Outlet<'_, T>) -> Result<(), Failure> {
        match (opened, self.scope) {
            (Opened::Binary(format, _), Scope::Members(_)) if !self.is_named => {
                Err(Failure::NotText(format))
            }
            (Opened::Binary(format, input), _) => self.text(self.name, input, Some(format), outlet),
            (Opened::Plain(input), _) => self.text(self.name, input, None, outlet),
            (Opened::Archive(archive), Scope::Files) => {
                Err(Failure::NotText(archive.format().name()))
            }
            (Opened::Archive(archive), Scope::Stream) => archive.decompress(|stream| {
                self.open(Opener::default().open(b"", Input::Stream(Box::new(stream)))?, outlet)
            })?,
            (Opened::Archive(archive), Scope::Members(previews)) => {
                let _ = match archive.into_parts() {
                    Ok(parts) => outlet.for_each(parts, |(): &mut (), part: Part, outlet| {
                        let _ = self.members(part.into(), outlet);
                    }),
                    Err(whole) => self.members(whole.with_previews(previews), outlet),
                };
                Ok(())
            }
        }
    }

    fn members(&self, archive: Archive<'_>, outlet: &mut Outlet<'_, T>) -> ControlFlow<()> {
        archive.visit(outlet.turn(), &mut |member| {
            let name = self.name.with_members(member.names);
            let is_named = self.is_named && member.names.is_empty();
            let (stream, binary) = match member.content {
                Content::Stream(stream) => (stream, None),
                Content::Binary(format, stream) if is_named => (stream, Some(format)),
                Content::Binary(kind, _) | Content::Special(kind) => {
                    return outlet.accept(Event::Skipped(name, kind));
                }
                Content::Failure(error) => {
                    return outlet.accept(Event::Failed(name, error.clone().into()));
                }
            };
            // The archive follows an error in reading with a failure that says more.
            let _ = self.text(&name, Input::Stream(Box::new(stream)), binary, outlet);
            outlet.flow()
        })
    }

    fn text<'a>(
        &'a self,
        name: &'a Name,
        input: Input<'a>,
        binary: Option<&'static str>,
        outlet: &mut Outlet<'_, T>,
    ) -> Result<(), Failure> {
        let text = Text { name, input, binary, is_named: self.is_named, seen: self.seen };
        (self.work)(text, outlet)
            .map(|verdict| _ = outlet.accept(Event::Judged(name.clone(), verdict)))
    }
}

/// Sums up the events on their way to the caller, who gets none after cancelling.
struct Counter<'a, K> {
    sink: &'a mut K,
    summary: Summary,
    control: &'a Control,
}

impl<T, K: Sink<Event<T>>> Sink<Event<T>> for Counter<'_, K> {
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
