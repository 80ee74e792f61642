//! Feeds the judge from each form of input. Only chunks with a fault are looked at twice.

use std::io::{self, BufRead};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::parallel::{Chunker, Span, View};
use utf8scan_archive::{Previews, for_each_piece};
use utf8scan_detect::ascii_utf16;

use super::judge::{Judge, MARGIN};
use super::stream::{MAX_STEP, Recent, preview};
use super::{Check, Ends, Extent, Finding, Kind, Wanted};
use crate::{Event, Input, Name, Positioned, Run, Sink, Source, Summary, Verdict, run::Scope};

/// How reading ended: with `Break`, before the text did.
type Flow = io::Result<ControlFlow<()>>;

/// The weight of a full batch of findings.
const FULL: usize = 128;
/// A finding weighs one more for each so many bytes of its name, which a digest may repeat.
const NAME_UNIT: usize = 256;

impl Check {
    /// Checks every text that `sources` lead to, in folders and archives too.
    pub fn run<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Summary {
        self.run_in_batches(sources, run, sink, |_, findings| findings.to_vec())
    }

    /// As [`run`](Self::run), but `sink` gets what `digest` makes of each batch of a text's
    /// findings. That runs on the thread that found them, so wording millions takes all cores.
    pub fn run_in_batches<'a, T: Send>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<T>>,
        digest: impl Fn(&Name, &[Finding]) -> Vec<T> + Sync,
    ) -> Summary {
        let preview = |piece: &[u8]| preview(self, piece);
        let previews = Previews::new(&preview);
        let scope = Scope::Members(Some(&previews));
        run.for_each_text(sources, scope, sink, &|text, mut input, outlet| {
            let (name, weight) = (text.name, 1 + text.name.len() / NAME_UNIT);
            let mut deliver = |findings: &mut Vec<Finding>, is_pause: bool| {
                let digests = if findings.is_empty() { Vec::new() } else { digest(name, findings) };
                let each = findings.drain(..).len() * weight / digests.len().max(1);
                let mut events = digests.into_iter().map(|it| Event::Found(name.clone(), it));
                events.try_for_each(|event| outlet.accept_weighing(event, each))?;
                if is_pause { outlet.flush() } else { Continue(()) }
            };
            let mut judge = Judge::new(self.of(name));
            (judge.batch_len, judge.deliver) = (FULL / weight, Some(&mut deliver as _));
            let outcome = judge.read(&mut input, text.binary, run.raw, &previews);
            let (is_valid, size) = (judge.is_valid(), input.size().unwrap_or(judge.len));
            let _ = judge.offer(false);
            // A text that was not read to its end is invalid or unknown, but never valid.
            if outcome.is_err() && !is_valid {
                let _ = outlet.accept(Event::Judged(name.clone(), Verdict { is_valid, size }));
            }
            Ok(outcome.map(|_| Verdict { is_valid, size })?)
        })
    }

    /// The findings of one value in memory as it is, such as a cell, on the calling thread.
    pub fn value(&self, value: &[u8]) -> Vec<Finding> {
        let mut judge = Judge::new(Self { records: None, ..*self });
        let _ = judge.read_whole(value);
        judge.findings
    }
}

impl Judge<'_> {
    fn read(
        &mut self,
        input: &mut Input<'_>,
        binary: Option<&'static str>,
        is_raw: bool,
        previews: &Previews<'_, Ends>,
    ) -> Flow {
        let head = input.head()?;
        if let Some(format) = binary {
            self.report_whole(Kind::Binary(format), &head);
        }
        let wide_head = ascii_utf16(&head, 0).filter(|_| !is_raw).map(|_| head.to_vec());
        let flow = match &mut *input {
            _ if binary.is_some() => Break(()),
            Input::Bytes(bytes) => self.read_whole(bytes),
            Input::Positioned(input) => self.read_positioned(input)?,
            Input::Stream(input) => self.read_stream(input, previews)?,
        };
        if flow.is_continue() {
            self.finish(&wide_head.unwrap_or_default());
        } else if let Input::Stream(rest) = input
            && self.offer(true).is_continue()
            && self.check.read_to_end
        {
            return for_each_piece(rest, usize::MAX, |piece| {
                self.len += piece.len() as u64;
                Ok(self.offer(true))
            });
        }
        Ok(flow)
    }

    fn read_whole(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        self.len = bytes.len() as u64;
        for end in (0..self.len).step_by(MAX_STEP).skip(1) {
            self.scan(View::closed(bytes, 0), end, false)?;
            self.offer(true)?;
        }
        self.scan(View::closed(bytes, 0), self.len, true)
    }

    fn read_positioned(&mut self, input: &Positioned) -> Flow {
        // This pass counts no lines and no records, which a valid text never needs.
        let (check, mut suspect) = (self.check, None);
        let is_clean = |view: View<'_>, span| check.accepts(view, span);
        let merge = |span: Span, is_clean: bool| {
            (self.len, suspect) = (span.end, (!is_clean).then_some(span.start));
            Ok(if is_clean { self.offer(true) } else { Break(()) })
        };
        let flow = Chunker::new().run_views(input, 0..u64::MAX, check.reach(), is_clean, merge)?;
        // Only backslashes can make a chunk suspect that is not faulty.
        if check.wanted == Wanted::Verdict && !check.profile.json {
            self.last_fault = suspect.take();
        }
        suspect.map_or(Ok(flow), |start| self.read_range(input, 0..u64::MAX, start))
    }

    /// Reads `range`, knowing that the chunks before offset `suspect` are clean.
    pub fn read_range(&mut self, input: &Positioned, range: Range<u64>, suspect: u64) -> Flow {
        let (check, mut buffer) = (self.check, Vec::new());
        let extent_if_clean = |view: View<'_>, span: Span| {
            let is_clean = span.start < suspect || check.accepts(view, span);
            is_clean.then(|| Extent::of(view, span, &check))
        };
        Chunker::new().run_views(input, range, check.reach(), extent_if_clean, |span, extent| {
            self.len = span.end;
            if let Some(extent) = extent {
                self.skip(&extent);
                return Ok(self.offer(true));
            }
            let flow = self.scan(span.read(input, MARGIN, &mut buffer)?, span.end, span.is_last);
            Ok(if flow.is_break() { flow } else { self.offer(true) })
        })
    }

    fn read_stream(&mut self, stream: &mut dyn BufRead, previews: &Previews<'_, Ends>) -> Flow {
        let mut recent = Recent::default();
        let outcome = for_each_piece(stream, usize::MAX, |piece| {
            let is_first = self.len == 0;
            let flow = recent.take(piece, previews.take(piece), self);
            // Most members of an archive come in one piece, and need not be handed on one by one.
            Ok(if flow.is_break() || is_first && self.is_valid() { flow } else { self.offer(true) })
        });
        if matches!(outcome, Ok(Break(()))) {
            return outcome;
        }
        // What came before an error still counts, but its end is not the text's.
        let flow = self.scan(recent.view(true), self.len, outcome.is_ok());
        outcome.map(|_| flow)
    }
}
