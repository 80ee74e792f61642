//! Sorts the records of a text into good and bad, byte for byte.

mod open_quote;
mod sorter;

use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use utf8scan::parallel::ordered::Sink;
use utf8scan_archive::{Input, sniff};
use utf8scan_detect::wide_encoding;

use self::{open_quote::OpenQuote, sorter::Sorter};
use crate::check::{
    Check, Finding, Judge, Kind, MAX_STEP, Profile, Recent, Records, Rules, Wanted,
};
use crate::event::{Event, Summary, Verdict};
use crate::input::{Source, for_each_piece};
use crate::name::Name;
use crate::run::{Run, Scope};
use crate::write::{Output, Target};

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

/// What was sorted. A last record counts also without its line break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorted {
    /// What the records were.
    pub records: Records,
    /// How many have no finding.
    pub good: u64,
    /// How many have.
    pub bad: u64,
    /// Whether the first is among those. In CSV, that is the header.
    pub is_first_bad: bool,
    /// Their decompressed size.
    pub size: u64,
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
        let is_input = source.pin().and_then(|file| [good, bad].into_iter().find(|it| it.is(file)));
        let mistake = is_input.map(|target| (target, "it is also the input"));
        let mistake =
            mistake.or(good.collides_with(bad).then_some((bad, "both outputs are the same file")));
        if let Some((target, why)) = mistake {
            source = Source::unread(source.name.path(), target.failure(io::Error::other(why)));
        }
        let result = OnceLock::new();
        let summary = run.for_each_text([source], Scope::Stream, sink, &|text, outlet| {
            let (mut good, mut bad) = (good.open()?, bad.open()?);
            let Some(sorted) = self.sort(text.name, text.input, [&mut good, &mut bad], outlet)?
            else {
                return Ok(Verdict { is_valid: false, size: 0 });
            };
            Output::commit([good, bad])?;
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
        let rules = Rules::of(&check);
        let (mut judge, head) = (Judge::new(&check, &rules, name), input.head()?);
        let mut report = |finding| sink.accept(Event::Found(name.clone(), finding));
        judge.guesses = explain;
        // Records of UTF-16 or UTF-32 would be cut within a character, and many would pass for good.
        let binary = sniff(&head).map(|format| Kind::Binary(format.name()));
        if let Some(kind) = binary.or_else(|| wide_encoding(&head).map(Kind::Wide)) {
            judge.report_whole(kind, &head);
            let _ = report(judge.findings.remove(0));
            return Ok(None);
        }
        let (records, mut recent, mut is_first_bad) =
            (judge.tracked.records, Recent::default(), false);
        let (mut sorter, mut quote) = (Sorter::new(records, outputs), OpenQuote::default());
        let mut take = |step: Option<&[u8]>| {
            let before = judge.extent;
            // The judge keeps its findings, and so never breaks.
            let _ = match step {
                Some(step) => recent.judge(step, &mut judge),
                None => judge.scan(recent.view(true), judge.len, true),
            };
            let view = recent.view(true);
            judge.extent.advance(view, judge.judged, judge.tracked);
            for finding in judge.findings.drain(..) {
                is_first_bad |= finding.record_start == 0;
                sorter.reject(view, finding.record_start, &judge.extent)?;
                if explain && report(finding).is_break() {
                    return Ok(Break(()));
                }
            }
            if records == Records::Csv {
                quote.follow(view, &before, &judge.extent);
            }
            sorter.accept(view, &judge.extent).map(Continue)
        };
        let in_steps = |piece: &[u8]| {
            let mut flows = piece.chunks(MAX_STEP).map(|step| take(Some(step)));
            flows.find(|flow| !matches!(flow, Ok(Continue(())))).unwrap_or(Ok(Continue(())))
        };
        if for_each_piece(&mut input.reader(), in_steps)?.is_break() || take(None)?.is_break() {
            return Ok(None);
        }
        let (extent, ended) = (judge.extent, judge.extent.records(records));
        let _ = extent.quotes.is_odd.then(|| report(quote.finding(ended)));
        let bad = sorter.finish(extent.quotes.is_odd)?;
        let good = ended.count + u64::from(extent.end > ended.next_start) - bad;
        let sorted = Sorted { records, good, bad, is_first_bad, size: extent.end };
        Ok(sink.flush().is_continue().then_some(sorted))
    }
}
