//! Feeds the judge from each form of input. Only chunks with a fault are looked at twice.

use std::io::{self, BufRead};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::{Input, Previews};

use super::judge::{Judge, MARGIN};
use super::options::{Check, Wanted};
use super::records::{Ends, Records};
use super::stream::{MAX_STEP, Recent, preview};
use super::{extent::Extent, finding::Finding, kind::Kind, rules::Rules};
use crate::event::{Event, Summary, Verdict};
use crate::input::{Source, Span, View, for_each_chunk, for_each_piece};
use crate::name::Name;
use crate::run::{Outlet, Run, Scope, Text};

/// The weight of a full batch of findings.
const FULL: usize = 64;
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
        let rules = Rules::of(self);
        let preview = |piece: &[u8]| preview(&rules, piece);
        let previews = Previews::new(&preview);
        run.for_each_text(sources, Scope::Members(Some(&previews)), sink, &|mut text, outlet| {
            let name = text.name;
            let name_len =
                name.path_bytes().len() + name.members().iter().map(Vec::len).sum::<usize>();
            let weight = 1 + name_len / NAME_UNIT;
            let put_out = |findings: &mut Vec<Finding>, outlet: &mut Outlet<'_, T>| {
                let digests = if findings.is_empty() { Vec::new() } else { digest(name, findings) };
                let each = findings.drain(..).len() * weight / digests.len().max(1);
                let mut events = digests.into_iter().map(|it| Event::Found(name.clone(), it));
                events.try_for_each(|event| outlet.accept_weighing(event, each))
            };
            let mut deliver = |findings: &mut Vec<Finding>, is_pause: bool| {
                if is_pause || findings.len() * weight >= FULL {
                    put_out(findings, outlet)?;
                }
                if is_pause { outlet.flush() } else { Continue(()) }
            };
            let mut judge = Judge::new(self, &rules, name);
            judge.deliver = Some(&mut deliver);
            let outcome = self.feed(&mut judge, &mut text, &previews, run);
            let verdict = Verdict {
                is_valid: judge.is_valid(),
                size: text.input.size().unwrap_or(judge.len),
            };
            let _ = put_out(&mut { judge.findings }, outlet);
            // A text that was not read to its end is invalid or unknown, but never valid.
            if outcome.is_err() && !verdict.is_valid {
                let _ = outlet.accept(Event::Judged(name.clone(), verdict));
            }
            Ok(outcome.map(|()| verdict)?)
        })
    }

    /// A function that checks one value in memory as it is, such as a cell, on the calling thread.
    pub fn for_values(&self) -> impl Fn(&[u8]) -> Vec<Finding> + Sync + use<> {
        let check = Self { records: Some(Records::Lines), ..self.clone() };
        let (rules, name) = (Rules::of(self), Name::of(""));
        move |value| {
            let mut judge = Judge::new(&check, &rules, &name);
            let _ = whole(value, &mut judge);
            judge.findings
        }
    }

    fn feed(
        &self,
        judge: &mut Judge<'_>,
        text: &mut Text<'_>,
        previews: &Previews<'_, Ends>,
        run: &Run,
    ) -> io::Result<()> {
        let head = text.input.head()?.into_owned();
        let flow = match (text.binary, &mut text.input) {
            (Some(format), _) => Break(judge.report_whole(Kind::Binary(format), &head)),
            (None, Input::Bytes(bytes)) => whole(bytes, judge),
            (None, Input::Positioned(input)) => self.positioned(input, judge)?,
            (None, Input::Stream(input)) => stream(input, previews, judge)?,
        };
        match (flow, &mut text.input) {
            (Continue(()), _) if !run.raw => judge.finish(&head),
            (Break(()), Input::Stream(rest))
                if judge.offer(true).is_continue() && self.read_to_end =>
            {
                let _ = for_each_piece(rest, |piece| {
                    judge.len += piece.len() as u64;
                    Ok(judge.offer(true))
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn positioned(&self, input: &Positioned, judge: &mut Judge<'_>) -> io::Result<ControlFlow<()>> {
        // This pass counts no lines and no records, which a valid text never needs.
        let (rules, mut suspect) = (judge.rules, None);
        let is_clean = |view: View<'_>, span| rules.accept(view, span);
        let flow =
            for_each_chunk(input, 0..u64::MAX, rules.reach(), is_clean, |span, is_clean| {
                (judge.len, suspect) = (span.end, (!is_clean).then_some(span.start));
                Ok(if is_clean { judge.offer(true) } else { Break(()) })
            })?;
        match suspect {
            None => Ok(flow),
            // Only backslashes can make a chunk suspect that is not faulty.
            Some(_) if self.wanted == Wanted::Verdict && !judge.tracked.backslashes => {
                judge.last_fault = suspect;
                Ok(flow)
            }
            Some(start) => locate_faults(input, 0..u64::MAX, start, judge),
        }
    }
}

fn whole(bytes: &[u8], judge: &mut Judge<'_>) -> ControlFlow<()> {
    judge.len = bytes.len() as u64;
    for end in (0..judge.len).step_by(MAX_STEP).skip(1) {
        judge.scan(View::closed(bytes, 0), end, false)?;
        judge.offer(true)?;
    }
    judge.scan(View::closed(bytes, 0), judge.len, true)
}

/// Reads `range`, knowing that the chunks before offset `suspect` are clean.
pub fn locate_faults(
    input: &Positioned,
    range: Range<u64>,
    suspect: u64,
    judge: &mut Judge<'_>,
) -> io::Result<ControlFlow<()>> {
    let (rules, tracked, mut buffer) = (judge.rules, judge.tracked, Vec::new());
    let extent_if_clean = |view: View<'_>, span: Span| {
        (span.start < suspect || rules.accept(view, span)).then(|| Extent::of(view, span, tracked))
    };
    for_each_chunk(input, range, rules.reach(), extent_if_clean, |span, extent| {
        judge.len = span.end;
        let flow = match extent {
            Some(extent) => Continue(judge.skip(&extent)),
            None => judge.scan(span.read(input, MARGIN, &mut buffer)?, span.end, span.is_last),
        };
        Ok(if flow.is_break() { flow } else { judge.offer(true) })
    })
}

fn stream(
    stream: &mut dyn BufRead,
    previews: &Previews<'_, Ends>,
    judge: &mut Judge<'_>,
) -> io::Result<ControlFlow<()>> {
    let mut recent = Recent::default();
    let outcome = for_each_piece(stream, |piece| {
        let is_first = judge.len == 0;
        let flow = recent.judge_or_skip(piece, previews.take(piece), judge);
        // Most members of an archive come in one piece, and need not be handed on one by one.
        Ok(if flow.is_break() || is_first && judge.is_valid() { flow } else { judge.offer(true) })
    });
    if matches!(outcome, Ok(Break(()))) {
        return outcome;
    }
    // What came before an error still counts, but its end is not the text's.
    let flow = judge.scan(recent.view(true), judge.len, outcome.is_ok());
    outcome.map(|_| flow)
}
