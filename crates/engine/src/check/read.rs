//! Feeds the judge from each form of input. Only chunks with a fault are looked at twice.

use std::{
    io::{self, BufRead},
    ops::ControlFlow::{self, Break, Continue},
    ops::Range,
};

use utf8scan::Chunk;
use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan_archive::{Input, Previews};

use super::{
    finding::Finding,
    judge::{Judge, MARGIN},
    lines::Lines,
    options::{Check, Wanted},
    rules::Rules,
    view::View,
};
use crate::event::{Event, Summary, Verdict};
use crate::input::{Name, Source, for_each_chunk, for_each_piece};
use crate::run::{Outlet, Run};

/// The start of a piece, which only the bytes before it can judge: more than a cut character.
const SEAM: usize = 8;

/// A sink for the events of a check.
pub trait Findings: Sink<Event<Finding>> {}
impl<K: Sink<Event<Finding>>> Findings for K {}

impl Check {
    /// Checks every text that `sources` lead to, in folders and archives too.
    pub fn run<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Summary {
        let rules = Rules::of(self);
        let lines_if_clean_after_seam = |piece: &[u8]| {
            let rest = Chunk { is_last: false, ..Chunk::of(piece, SEAM..piece.len()) };
            rules.accept(rest).then(|| Lines::of(piece, 0))
        };
        let previews = Previews::new(&lines_if_clean_after_seam);
        let check = |name: &Name, mut input: Input<'_>, outlet: &mut Outlet<'_, Finding>| {
            let mut judge = Judge::new(&rules, self.wanted, name, outlet);
            if !run.raw {
                judge.inspect_head(&input.head()?);
            }
            let outcome = match input {
                Input::Bytes(bytes) => Ok(whole(bytes, &mut judge)),
                Input::Positioned(input) => positioned(&input, &mut judge),
                Input::Stream(mut input) => {
                    stream(&mut input, &previews, self.read_to_end, &mut judge)
                }
            };
            if let Ok(Continue(())) = outcome {
                judge.finish();
            }
            // A text that was not read to its end is invalid or unknown, but never valid.
            let verdict = Verdict { is_valid: judge.is_valid, size: judge.len };
            if !verdict.is_valid || matches!(outcome, Ok(Continue(()))) {
                let _ = outlet.accept(Event::Judged(name.clone(), verdict));
            }
            outcome.map(drop)
        };
        run.for_each_text(sources, Some(&previews), check, sink)
    }
}

fn whole(bytes: &[u8], judge: &mut Judge<'_, impl Findings>) -> ControlFlow<()> {
    judge.len = bytes.len() as u64;
    judge.scan(View { bytes, start: 0, is_final: true }, judge.len, true)
}

fn positioned(
    input: &Positioned,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<ControlFlow<()>> {
    let rules = judge.rules;
    // This pass counts no lines, which a valid text never needs.
    let first_faulty = for_each_chunk(
        input,
        0..u64::MAX,
        |chunk| rules.accept(chunk),
        |span, is_clean| {
            Ok(if is_clean {
                judge.sink.flush().map_break(|()| None)
            } else {
                Break(Some(span.range.start))
            })
        },
    );
    let outcome = first_faulty.and_then(|found| match found {
        Break(Some(faulty)) if judge.wanted != Wanted::Verdict => {
            locate_faults(input, 0..u64::MAX, faulty, judge)
        }
        found => {
            judge.is_valid = !matches!(found, Break(Some(_)));
            Ok(found.map_break(drop))
        }
    });
    judge.len = input.size();
    outcome
}

/// Reads `range`, knowing that the chunks before offset `faulty` are clean.
pub fn locate_faults(
    input: &Positioned,
    range: Range<u64>,
    faulty: u64,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<ControlFlow<()>> {
    let rules = judge.rules;
    let lines_if_clean = |chunk: Chunk<'_>| {
        (chunk.offset < faulty || rules.accept(chunk)).then(|| Lines::of(chunk.bytes, chunk.offset))
    };
    let mut buffer = Vec::new();
    for_each_chunk(input, range, lines_if_clean, |span, lines| {
        match lines {
            Some(lines) => judge.skip(lines),
            None => {
                let start = span.read(MARGIN, &mut buffer)?;
                let view = View { bytes: &buffer, start, is_final: true };
                if judge.scan(view, span.range.end, span.is_last).is_break() {
                    return Ok(Break(()));
                }
            }
        }
        Ok(judge.sink.flush())
    })
}

/// With `read_to_end`, it reads on after the last wanted finding, to learn the length.
fn stream(
    stream: &mut dyn BufRead,
    previews: &Previews<'_, Lines>,
    read_to_end: bool,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<ControlFlow<()>> {
    let mut recent = Recent::default();
    match for_each_piece(stream, |piece| recent.judge(piece, previews.take(piece), judge)) {
        Ok(Continue(())) => Ok(judge.scan(recent.view(true), judge.len, true)),
        Ok(Break(())) => {
            if judge.sink.flush().is_continue() && read_to_end {
                let _ = for_each_piece(stream, |piece| {
                    judge.len += piece.len() as u64;
                    judge.sink.flush()
                })?;
            }
            Ok(Break(()))
        }
        Err(error) => {
            // What came before the error still counts, but its end is not the text's.
            let _ = judge.scan(recent.view(true), judge.len, false);
            Err(error)
        }
    }
}

/// The end of what a stream has given: all that is not yet judged, and a margin before that.
#[derive(Default)]
struct Recent {
    bytes: Vec<u8>,
    start: u64,
}

impl Recent {
    fn view(&self, is_final: bool) -> View<'_> {
        View { bytes: &self.bytes, start: self.start, is_final }
    }

    /// `preview` has the lines of a piece that is known to be clean after its seam.
    fn judge(
        &mut self,
        piece: &[u8],
        preview: Option<Lines>,
        judge: &mut Judge<'_, impl Findings>,
    ) -> ControlFlow<()> {
        let offset = judge.len;
        judge.len += piece.len() as u64;
        let unknown = if preview.is_some() { &piece[..SEAM] } else { piece };
        if judge.judged == offset
            && judge.rules.accept(self.view(false).chunk(offset, unknown, false))
        {
            judge.skip(
                preview.map_or_else(|| Lines::of(piece, offset), |lines| lines.moved(offset)),
            );
            self.append(piece, judge.judged);
            // Most members of an archive come in one piece, and need not be handed on one by one.
            return if offset == 0 { Continue(()) } else { judge.sink.flush() };
        }
        self.append(piece, judge.judged);
        judge.scan(self.view(false), judge.len, false)?;
        judge.sink.flush()
    }

    /// Adds `piece`, and lets go of what is more than a margin before `judged`.
    fn append(&mut self, piece: &[u8], judged: u64) {
        let spare = (judged - self.start).saturating_sub(MARGIN as u64) as usize;
        // Dropping less would move the same bytes over and over for a stream of tiny pieces.
        let spare = if spare < MARGIN { 0 } else { spare };
        let old = spare.min(self.bytes.len());
        self.bytes.drain(..old);
        self.bytes.extend_from_slice(&piece[spare - old..]);
        self.start += spare as u64;
    }
}
