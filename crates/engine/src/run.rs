//! The one way in: takes a verb over the texts of its sources, and its events to the caller's sink.

use std::collections::HashSet;
use std::fs::Metadata;
use std::ops::ControlFlow::{self, Break};

use utf8scan::parallel::ordered::{self, Sink};
use utf8scan_archive::{AnyPreviews, Archive, Content, Member, Opened, Opener, Part, sniff};
use utf8scan_detect::binary::starts_as_data;

use crate::{Control, Event, Failure, Filter, Input, Limits, Name, Room, Source, Summary, Verdict};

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
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    pub name: &'a Name,
    /// Its format, if that is a binary one.
    pub binary: Option<&'static str>,
    pub is_named: bool,
    /// For [`Scope::Files`], the state of the file before it was read.
    pub seen: Option<&'a Metadata>,
}

/// Where the work on one source puts its events.
pub(crate) type Outlet<'a, T> = ordered::Outlet<'a, Event<T>>;

/// What a verb does with one text.
type Work<'a, T> =
    dyn Fn(Text<'_>, Input<'_>, &mut Outlet<'_, T>) -> Result<Verdict, Failure> + Sync + 'a;

impl Run {
    /// Opens `source`, and tells what it is.
    pub fn open<'a>(
        &self,
        source: Source<'a>,
        opener: &Opener,
        room: &'a mut Room,
    ) -> Result<Opened<'a>, Failure> {
        let (name, mut input) = (source.name.clone(), source.open(room, &self.control)?);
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
        let (is_files, mut paths) = (matches!(scope, Scope::Files), HashSet::new());
        let found = crate::walk(sources, &self.filter).filter(|source| {
            let path = source.path().filter(|_| is_files && names.len() > 1);
            path.and_then(|path| path.canonicalize().ok()).is_none_or(|path| paths.insert(path))
        });
        let (opener, visit) = (Opener::new(self.limits), Visit { scope, work });
        let job = |room: &mut Room, source: Source<'a>, outlet: &mut Outlet<'_, T>| {
            let (name, is_named) = (source.name.clone(), source.is_named);
            let seen = source.path().filter(|_| is_files).and_then(|path| path.metadata().ok());
            let text = Text { name: &name, binary: None, is_named, seen: seen.as_ref() };
            let done = self.open(source, &opener, room).and_then(|it| visit.open(text, it, outlet));
            let Err(failure) = done else { return };
            let _ = outlet.accept(match failure {
                Failure::NotText(kind) if !is_named || self.text_only => Event::Skipped(name, kind),
                Failure::Write(ref output, _) => Event::Failed(output.clone(), failure),
                _ => Event::Failed(name, failure),
            });
        };
        let mut counter = Counter { sink, summary: Summary::default(), control: &self.control };
        let mut flow = ordered::for_each(found, job, &mut counter);
        let Summary { files, failed, .. } = counter.summary;
        if files + failed == 0 && flow.is_continue() && !self.text_only {
            let mut failures = names.into_iter().map(|name| Event::Failed(name, Failure::NoText));
            flow = failures.try_for_each(|event| counter.accept(event));
        }
        Summary { is_stopped: flow.is_break(), ..counter.summary }
    }
}

/// Takes the work to the texts of a source.
struct Visit<'a, T> {
    scope: Scope<'a>,
    work: &'a Work<'a, T>,
}

impl<T: Send> Visit<'_, T> {
    fn open(&self, text: Text<'_>, it: Opened<'_>, to: &mut Outlet<'_, T>) -> Result<(), Failure> {
        let (binary, input) = match (it, self.scope) {
            (Opened::Plain(input), _) => (None, input),
            (Opened::Binary(format, _), Scope::Members(_)) if !text.is_named => {
                return Err(Failure::NotText(format));
            }
            (Opened::Binary(format, input), _) => (Some(format), input),
            (Opened::Archive(it), Scope::Files) => Err(Failure::NotText(it.format().name()))?,
            (Opened::Archive(archive), Scope::Stream) => {
                return archive.decompress(|stream| {
                    let inner = Opener::default().open(b"", Input::Stream(Box::new(stream)))?;
                    self.open(text, inner, to)
                })?;
            }
            (Opened::Archive(archive), Scope::Members(previews)) => {
                let _ = match archive.into_parts() {
                    Ok(parts) => to.for_each(parts, |(): &mut (), part: Part, to| {
                        let _ = self.members(text, part.into(), to);
                    }),
                    Err(whole) => self.members(text, whole.with_previews(previews), to),
                };
                return Ok(());
            }
        };
        let verdict = (self.work)(Text { binary, ..text }, input, to)?;
        let _ = to.accept(Event::Judged(text.name.clone(), verdict));
        Ok(())
    }

    fn members(&self, outer: Text<'_>, of: Archive<'_>, to: &mut Outlet<'_, T>) -> ControlFlow<()> {
        of.visit(to.turn(), &mut |Member { names, content }| {
            let name = outer.name.with_members(names);
            let opened = match content {
                Content::Stream(stream) => Opened::Plain(Input::Stream(Box::new(stream))),
                Content::Binary(format, stream) if outer.is_named && names.is_empty() => {
                    Opened::Binary(format, Input::Stream(Box::new(stream)))
                }
                Content::Binary(kind, _) | Content::Special(kind) => {
                    return to.accept(Event::Skipped(name, kind));
                }
                Content::Failure(why) => return to.accept(Event::Failed(name, why.clone().into())),
            };
            // The archive follows an error in reading with a failure that says more.
            let _ = self.open(Text { name: &name, ..outer }, opened, to);
            to.flow()
        })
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
