//! The one way in: takes a verb over the texts of its sources, and its events to the caller's sink.

use std::ops::ControlFlow::{self, Break};
use std::{collections::HashSet, fs::Metadata, io, sync::Mutex};

use utf8scan::parallel::ordered::{self, Sink};
use utf8scan_archive::{AnyPreviews, Archive, Content, Member, Opened, Opener, Part, sniff};
use utf8scan_detect::binary::starts_as_data;

use crate::{
    Buffer, Control, Event, Failure, Filter, Input, Limits, Name, Source, Summary, Verdict,
};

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
        buffer: &'a mut Buffer,
    ) -> Result<Opened<'a>, Failure> {
        let (name, mut input) = (source.name.clone(), source.open(buffer, &self.control)?);
        if self.text_only {
            let head = input.head()?;
            let data = || starts_as_data(&head).then_some("binary data");
            if let Some(kind) = sniff(&head).map(|format| format.name()).or_else(data) {
                return Err(Failure::NotText(kind));
            }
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
        let job = |buffer: &mut Buffer, source: Source<'a>, outlet: &mut Outlet<'_, T>| {
            let (name, is_named) = (source.name.clone(), source.is_named);
            let seen = source.path().filter(|_| is_files).and_then(|path| path.metadata().ok());
            let text = Text { name: &name, binary: None, is_named, seen: seen.as_ref() };
            let opened = self.open(source, &opener, buffer);
            let Err(failure) = opened.and_then(|it| visit.enter(text, it, outlet)) else { return };
            let _ = outlet.accept(match failure {
                Failure::NotText(kind) if !is_named || self.text_only => Event::Skipped(name, kind),
                Failure::Archive(_) if is_files && !is_named => Event::Skipped(name, "cut archive"),
                _ => Event::failed(name, failure),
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

    /// As [`for_each_text`](Self::for_each_text), for the one text that goes to `outputs`. They are
    /// opened first, so that a wrong one is refused at once and the reader of a FIFO sees its end.
    pub(crate) fn for_one_text<T: Send, O: Send>(
        &self,
        source: Source<'_>,
        outputs: io::Result<O>,
        sink: &mut impl Sink<Event<T>>,
        work: impl Fn(Text<'_>, Input<'_>, O, &mut Outlet<'_, T>) -> Result<Verdict, Failure> + Sync,
    ) -> Summary {
        let (source, outputs) = match outputs {
            Ok(outputs) => (source, Mutex::new(Some(outputs))),
            Err(error) => (Source::unread(source.name.path(), error), Mutex::new(None)),
        };
        self.for_each_text([source], Scope::Stream, sink, &|text, input, outlet| {
            let outputs = outputs.lock().ok().and_then(|mut outputs| outputs.take());
            work(text, input, outputs.expect("a stream is one text"), outlet)
        })
    }
}

/// Takes the work to the texts of a source.
struct Visit<'a, T> {
    scope: Scope<'a>,
    work: &'a Work<'a, T>,
}

impl<T: Send> Visit<'_, T> {
    fn enter(&self, text: Text, opened: Opened, outlet: &mut Outlet<T>) -> Result<(), Failure> {
        let (binary, input) = match opened {
            Opened::Plain(input) => (None, input),
            Opened::Binary(format, _) if !text.is_named && !matches!(self.scope, Scope::Files) => {
                return Err(Failure::NotText(format));
            }
            Opened::Binary(format, input) => (Some(format), input),
            Opened::Archive(archive) => return self.unpack(text, archive, outlet),
        };
        let verdict = (self.work)(Text { binary, ..text }, input, outlet)?;
        let _ = outlet.accept(Event::Judged(text.name.clone(), verdict));
        Ok(())
    }

    fn unpack(&self, text: Text, archive: Archive, outlet: &mut Outlet<T>) -> Result<(), Failure> {
        let of_part =
            |(): &mut (), part: Part, to: &mut Outlet<T>| self.members(text, part.into(), to);
        match self.scope {
            Scope::Files => return Err(Failure::NotText(archive.format().name())),
            Scope::Stream => archive.decompress(|stream| {
                let inner = Opener::default().open(b"", Input::Stream(Box::new(stream)))?;
                self.enter(text, inner, outlet)
            })??,
            Scope::Members(previews) => match archive.into_parts() {
                Ok(parts) => _ = outlet.for_each(parts, of_part),
                Err(whole) => self.members(text, whole.with_previews(previews), outlet),
            },
        }
        Ok(())
    }

    fn members(&self, outer: Text, archive: Archive, outlet: &mut Outlet<T>) {
        let _ = archive.visit(outlet.turn(), &mut |Member { names, content }| {
            let name = outer.name.with_members(names);
            let opened = match content {
                Content::Stream(stream) => Opened::Plain(Input::Stream(Box::new(stream))),
                Content::Binary(format, stream) if outer.is_named && names.is_empty() => {
                    Opened::Binary(format, Input::Stream(Box::new(stream)))
                }
                Content::Binary(kind, _) | Content::Special(kind) => {
                    return outlet.accept(Event::Skipped(name, kind));
                }
                Content::Failure(error) => {
                    return outlet.accept(Event::Failed(name, error.clone().into()));
                }
            };
            // The archive follows an error in reading with a failure that says more.
            let _ = self.enter(Text { name: &name, ..outer }, opened, outlet);
            outlet.flow()
        });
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
