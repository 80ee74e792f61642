//! Sorts the records of a text into good and bad, byte for byte.

mod open_quote;
mod sorter;

use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use utf8scan_archive::{for_each_piece, sniff};
use utf8scan_detect::wide_encoding;

pub use self::sorter::Sorted;
use self::{open_quote::OpenQuote, sorter::Sorter};
use crate::check::{Check, Finding, Judge, Kind, MAX_STEP, Profile, Recent, Records, Wanted};
use crate::write::{Output, Target};
use crate::{Event, Input, Name, Run, Sink, Source, Summary, Verdict};

/// The options of a split.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// What a good record must meet.
    pub profile: Profile,
    /// How the text is cut into records, if not [by its name](Records::of).
    pub records: Option<Records>,
    /// Report the first finding of each bad record, as a check would. A quote that never closes is
    /// reported in any case, and so is a binary or wide text, which has no records.
    pub explain: bool,
}

impl Split {
    /// Sorts a plain or compressed `source` into two targets. Files appear only if all goes well.
    pub fn run(
        &self,
        mut source: Source<'_>,
        [good, bad]: [&Target; 2],
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> (Summary, Option<Sorted>) {
        let input = source.pin().and_then(|file| [good, bad].into_iter().find(|it| it.is(file)));
        let same = good.collides_with(bad).then_some((bad, "both outputs are the same file"));
        let outputs = match input.map(|it| (it, "it is also the input")).or(same) {
            Some((target, why)) => Err(target.failure(io::Error::other(why))),
            None => good.open().and_then(|good| Ok([good, bad.open()?])),
        };
        let result = OnceLock::new();
        let summary =
            run.for_one_text(source, outputs, sink, |text, input, mut outputs, outlet| {
                let Some(sorted) = self.sort(text.name, input, outputs.each_mut(), outlet)? else {
                    return Ok(Verdict { is_valid: false, size: 0 });
                };
                Output::commit(outputs)?;
                Ok(Verdict { is_valid: result.get_or_init(|| sorted).bad == 0, size: sorted.size })
            });
        (summary, result.into_inner())
    }

    /// Sorts the plain `input` called `name` into any two writers: the good one, then the bad. Gives
    /// nothing if it has no records, or if `sink` breaks.
    pub fn sort(
        &self,
        name: &Name,
        mut input: Input<'_>,
        outputs: [impl Write; 2],
        sink: &mut impl Sink<Event<Finding>>,
    ) -> io::Result<Option<Sorted>> {
        let Self { profile, records, explain } = *self;
        let check = Check { wanted: Wanted::EachRecord, profile, records, ..Check::default() };
        let (check, head) = (check.of(name), input.head()?);
        let (mut judge, mut recent) = (Judge::new(check), Recent::default());
        let mut report = |finding| sink.accept(Event::Found(name.clone(), finding));
        judge.skips_guesses = !explain;
        // Records of UTF-16 or UTF-32 would be cut within a character, and many would pass for good.
        let binary = sniff(&head).map(|format| Kind::Binary(format.name()));
        if let Some(kind) = binary.or_else(|| wide_encoding(&head).map(Kind::Wide)) {
            judge.report_whole(kind, &head);
            let _ = report(judge.findings.remove(0));
            return Ok(None);
        }
        let (mut sorter, mut quote) = (Sorter::new(check.records(), outputs), OpenQuote::default());
        let mut take = |step: Option<&[u8]>| {
            let before = judge.extent;
            // The judge keeps its findings, and so never breaks.
            let _ = match step {
                Some(step) => recent.judge(step, &mut judge),
                None => judge.scan(recent.view(true), judge.len, true),
            };
            let view = recent.view(true);
            judge.extent.advance(view, judge.judged, &check);
            for finding in judge.findings.drain(..) {
                sorter.reject(view, finding.record_start, &judge.extent)?;
                if explain && report(finding).is_break() {
                    return Ok(Break(()));
                }
            }
            if check.records() == Records::Csv {
                quote.follow(view, &before, &judge);
            }
            sorter.accept(view, &judge.extent).map(Continue)
        };
        let flow = for_each_piece(&mut input.reader(), MAX_STEP, |step| take(Some(step)))?;
        if flow.is_break() || take(None)?.is_break() {
            return Ok(None);
        }
        if judge.extent.quotes.is_odd {
            let _ = report(quote.finding(check));
        }
        sorter.finish(&judge.extent).map(|sorted| sink.flush().is_continue().then_some(sorted))
    }
}
