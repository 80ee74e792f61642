//! Feeds the judge from each form of input. Only chunks with a fault are looked at twice.

use std::io::{self, BufRead};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::{Input, Previews};

use super::{
    batches::{Batches, Singly},
    extent::Extent,
    finding::Finding,
    judge::{Judge, MARGIN},
    kind::Kind,
    options::{Check, Wanted},
    records::{Ends, Records},
    rules::Rules,
    stream::{MAX_STEP, Recent, preview},
};
use crate::event::{Event, Summary, Verdict};
use crate::input::{Name, Source, Span, View, for_each_chunk, for_each_piece};
use crate::run::{Outlet, Run, Text};

impl Check {
    /// Checks every text that `sources` lead to, in folders and archives too.
    pub fn run<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Summary {
        self.run_in_batches(sources, run, |_, findings| findings.to_vec(), &mut Singly(sink))
    }

    /// As [`run`](Self::run), but `sink` gets what `digest` makes of each batch of a text's
    /// findings. That runs on the thread that found them, so wording millions takes all cores.
    pub fn run_in_batches<'a, T: Send>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        digest: impl Fn(&Name, &[Finding]) -> T + Sync,
        sink: &mut impl Sink<Event<T>>,
    ) -> Summary {
        let rules = Rules::of(self);
        let preview = |piece: &[u8]| preview(&rules, piece);
        let previews = Previews::new(&preview);
        let check = |Text { name, mut input, binary }: Text<'_>, outlet: &mut Outlet<'_, _>| {
            let mut batches = Batches::new(name, &digest, outlet);
            let mut judge = Judge::new(self, &rules, name, &mut batches);
            if !run.raw {
                judge.inspect_head(&input.head()?);
            }
            let outcome = match (binary, &mut input) {
                (Some(format), input) => not_text(format, input, self.read_to_end, &mut judge),
                (None, Input::Bytes(bytes)) => Ok(whole(bytes, &mut judge)),
                (None, Input::Positioned(input)) => positioned(input, &mut judge),
                (None, Input::Stream(input)) => {
                    stream(input, &previews, self.read_to_end, &mut judge)
                }
            };
            if let Ok(Continue(())) = outcome {
                judge.finish();
            }
            // A text that was not read to its end is invalid or unknown, but never valid.
            let verdict = Verdict { is_valid: judge.is_valid(), size: judge.len };
            let _ = batches.put_out();
            if !verdict.is_valid || matches!(outcome, Ok(Continue(()))) {
                let _ = outlet.accept(Event::Judged(name.clone(), verdict));
            }
            outcome.map(drop)
        };
        run.for_each_text(sources, Some(&previews), check, sink)
    }

    /// A function that checks one value in memory as it is, such as a cell, on the calling thread.
    pub fn for_values(&self) -> impl Fn(&[u8]) -> Vec<Finding> + Sync + use<> {
        let check = Self { records: Some(Records::Lines), ..self.clone() };
        let (rules, name) = (Rules::of(self), Name::of(""));
        move |value| {
            let mut findings = Vec::new();
            let _ = whole(value, &mut Judge::new(&check, &rules, &name, &mut findings));
            findings
        }
    }
}

fn not_text(
    format: &'static str,
    input: &mut Input<'_>,
    read_to_end: bool,
    judge: &mut Judge<'_, impl Sink<Finding>>,
) -> io::Result<ControlFlow<()>> {
    judge.report_whole(Kind::Binary(format), &input.head()?);
    match input {
        Input::Bytes(bytes) => judge.len = bytes.len() as u64,
        Input::Positioned(input) => judge.len = input.size(),
        Input::Stream(input) => return pass_over(input, read_to_end, judge),
    }
    Ok(Break(()))
}

fn whole(bytes: &[u8], judge: &mut Judge<'_, impl Sink<Finding>>) -> ControlFlow<()> {
    judge.len = bytes.len() as u64;
    let view = View { bytes, start: 0, is_final: true };
    for end in (0..judge.len).step_by(MAX_STEP).skip(1) {
        judge.scan(view, end, false)?;
        judge.sink.flush()?;
    }
    judge.scan(view, judge.len, true)
}

fn positioned(
    input: &Positioned,
    judge: &mut Judge<'_, impl Sink<Finding>>,
) -> io::Result<ControlFlow<()>> {
    // This pass counts no lines and no records, which a valid text never needs.
    let rules = judge.rules;
    let is_clean = |view: View<'_>, span: &Span<'_>| rules.accept(view, span.range(), span.is_last);
    let first_suspect =
        for_each_chunk(input, 0..u64::MAX, rules.reach(), is_clean, |span, is_clean| {
            Ok(if is_clean {
                judge.sink.flush().map_break(|()| None)
            } else {
                Break(Some(span.start))
            })
        });
    let outcome = first_suspect.and_then(|found| match found {
        // Only backslashes can make a chunk suspect that is not faulty.
        Break(Some(start)) if judge.wanted == Wanted::Verdict && !judge.tracked.backslashes => {
            judge.last_fault = Some(start);
            Ok(Break(()))
        }
        Break(Some(start)) => locate_faults(input, 0..u64::MAX, start, judge),
        found => Ok(found.map_break(drop)),
    });
    judge.len = input.size();
    outcome
}

/// Reads `range`, knowing that the chunks before offset `suspect` are clean.
pub fn locate_faults(
    input: &Positioned,
    range: Range<u64>,
    suspect: u64,
    judge: &mut Judge<'_, impl Sink<Finding>>,
) -> io::Result<ControlFlow<()>> {
    let (rules, tracked) = (judge.rules, judge.tracked);
    let extent_if_clean = |view: View<'_>, span: &Span<'_>| {
        let is_clean = span.start < suspect || rules.accept(view, span.range(), span.is_last);
        is_clean.then(|| Extent::of(view, span.range(), tracked))
    };
    let mut buffer = Vec::new();
    for_each_chunk(input, range, rules.reach(), extent_if_clean, |span, extent| {
        match extent {
            Some(extent) => judge.skip(&extent),
            None => {
                if judge.scan(span.read(MARGIN, &mut buffer)?, span.end, span.is_last).is_break() {
                    return Ok(Break(()));
                }
            }
        }
        Ok(judge.sink.flush())
    })
}

fn stream(
    stream: &mut dyn BufRead,
    previews: &Previews<'_, Ends>,
    read_to_end: bool,
    judge: &mut Judge<'_, impl Sink<Finding>>,
) -> io::Result<ControlFlow<()>> {
    let mut recent = Recent::default();
    let judge_piece = |piece: &[u8]| {
        let is_first = judge.len == 0;
        recent.judge_or_skip(piece, previews.take(piece), judge)?;
        // Most members of an archive come in one piece, and need not be handed on one by one.
        if is_first && judge.is_valid() { Continue(()) } else { judge.sink.flush() }
    };
    match for_each_piece(stream, judge_piece) {
        Ok(Continue(())) => Ok(judge.scan(recent.view(true), judge.len, true)),
        Ok(Break(())) => pass_over(stream, read_to_end, judge),
        Err(error) => {
            // What came before the error still counts, but its end is not the text's.
            let _ = judge.scan(recent.view(true), judge.len, false);
            Err(error)
        }
    }
}

/// Ends a stream after its last wanted finding. With `read_to_end`, that learns its length.
fn pass_over(
    stream: &mut dyn BufRead,
    read_to_end: bool,
    judge: &mut Judge<'_, impl Sink<Finding>>,
) -> io::Result<ControlFlow<()>> {
    if judge.sink.flush().is_continue() && read_to_end {
        let _ = for_each_piece(stream, |piece| {
            judge.len += piece.len() as u64;
            judge.sink.flush()
        })?;
    }
    Ok(Break(()))
}
