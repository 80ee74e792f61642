//! Sorts the records of a text into good and bad, byte for byte.

mod error;
mod open_quote;
mod sorter;

use std::io::{self, BufRead, Write};
use std::ops::ControlFlow::{Break, Continue};

use utf8scan::parallel::ordered::Sink;
use utf8scan_archive::{Format, HEAD_LEN, Opened, Opener, sniff};

pub use self::error::{Error, Side};
use self::{open_quote::OpenQuote, sorter::Sorter};
use crate::check::{
    Check, Finding, Judge, Kind, MAX_STEP, Profile, Recent, Records, Rules, Wanted,
};
use crate::input::{Buffer, Name, Source, for_each_piece};
use crate::{BOM, Event, Run, wide, write::Target};

/// The options of a split.
#[derive(Clone, Debug, Default)]
pub struct Split {
    /// What a good record must meet.
    pub profile: Profile,
    /// How the text is cut into records, if not [by its name](Records::of).
    pub records: Option<Records>,
    /// Report the first finding of each bad record, as a check would. A quote that never closes is
    /// reported in any case.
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
        [good, bad]: [Target; 2],
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Result<Sorted, Error> {
        if let Some(file) = source.handle().map_err(Error::Read)? {
            for (side, target) in [(Side::Good, &good), (Side::Bad, &bad)] {
                if target.is_file(file) {
                    return Err(side.failed(io::Error::other("it is also the input")));
                }
            }
        }
        if good.collides_with(&bad) {
            return Err(Side::Bad.failed(io::Error::other("both outputs are the same file")));
        }
        let (on_good, on_bad) = (|error| Side::Good.failed(error), |error| Side::Bad.failed(error));
        let (mut good, mut bad) = (good.open().map_err(on_good)?, bad.open().map_err(on_bad)?);
        let sorted = self.sort(source, [&mut good, &mut bad], run, sink)?;
        good.prepare().map_err(on_good)?;
        bad.prepare().map_err(on_bad)?;
        good.commit().map_err(on_good)?;
        bad.commit().map_err(on_bad)?;
        Ok(sorted)
    }

    /// As [`run`](Self::run), into any two writers: the good one, then the bad.
    ///
    /// ```
    /// use utf8scan_engine::{Run, Source, fix::split::Split};
    ///
    /// let source = Source::bytes("notes.csv", b"1,\"a\nb\xE9\"\n2,ok\n");
    /// let (mut good, mut bad) = (Vec::new(), Vec::new());
    /// Split::default().sort(source, [&mut good, &mut bad], &Run::default(), &mut Vec::new())?;
    /// assert_eq!((&good[..], &bad[..]), (&b"2,ok\n"[..], &b"1,\"a\nb\xE9\"\n"[..]));
    /// # Ok::<(), utf8scan_engine::fix::split::Error>(())
    /// ```
    pub fn sort(
        &self,
        source: Source<'_>,
        outputs: [&mut dyn Write; 2],
        run: &Run,
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Result<Sorted, Error> {
        let (name, mut buffer) = (source.name.clone(), Buffer::default());
        let input = source.open(&mut buffer, &run.control).map_err(Error::Read)?;
        let sort = |text: &mut dyn BufRead| self.sort_text(&name, text, outputs, sink);
        match Opener::new(run.limits).open(name.path_bytes(), input).map_err(Error::Read)? {
            Opened::Plain(mut input) | Opened::Binary(_, mut input) => sort(&mut input.reader()),
            Opened::Archive(archive) => {
                archive.decompress(sort).map_err(|error| Error::Read(error.into()))?
            }
        }
    }

    fn sort_text(
        &self,
        name: &Name,
        text: &mut dyn BufRead,
        outputs: [&mut dyn Write; 2],
        sink: &mut impl Sink<Event<Finding>>,
    ) -> Result<Sorted, Error> {
        let Self { profile, records, explain } = *self;
        let check = Check { wanted: Wanted::EachRecord, profile, records, ..Check::default() };
        let (rules, mut findings) = (Rules::of(&check), Vec::new());
        let mut judge = Judge::new(&check, &rules, name, &mut findings);
        judge.guesses = explain;
        let start = text.fill_buf().map_err(Error::Read)?;
        if let Some(kind) = without_records(&start[..start.len().min(HEAD_LEN)]) {
            judge.report_whole(kind, start);
            if explain {
                let _ = sink.accept(Event::Found(name.clone(), findings.remove(0)));
            }
            return Err(Error::Refused(kind));
        }
        let records = judge.tracked.records;
        let (mut sorter, mut quote) = (Sorter::new(records, outputs), OpenQuote::default());
        let mut recent = Recent::default();

        let mut is_first_bad = false;
        let mut take = |piece: Option<&[u8]>| {
            let before = judge.extent;
            // The judge's own sink takes all, and so it never breaks.
            let _ = match piece {
                Some(piece) => recent.judge(piece, &mut judge),
                None => judge.scan(recent.view(true), judge.len, true),
            };
            let view = recent.view(true);
            judge.extent.advance(view, judge.judged, judge.tracked);
            for finding in judge.sink.drain(..) {
                is_first_bad |= finding.record_start == 0;
                sorter.reject(view, finding.record_start, &judge.extent)?;
                if explain && sink.accept(Event::Found(name.clone(), finding)).is_break() {
                    return Err(Error::Stopped);
                }
            }
            if records == Records::Csv {
                quote.follow(view, &before, &judge.extent);
            }
            sorter.accept(view, &judge.extent)
        };
        let take_piece = |piece: &[u8]| {
            let taken = piece.chunks(MAX_STEP).try_for_each(|step| take(Some(step)));
            taken.map_or_else(Break, Continue)
        };
        for_each_piece(text, take_piece).map_err(Error::Read)?.break_value().map_or(Ok(()), Err)?;
        take(None)?;

        let (extent, ended) = (judge.extent, judge.extent.records(records));
        if extent.quotes.is_odd
            && sink.accept(Event::Found(name.clone(), quote.finding(ended))).is_break()
        {
            return Err(Error::Stopped);
        }
        let bad = sorter.finish(extent.quotes.is_odd)?;
        let all = ended.count + u64::from(extent.end > ended.next_start);
        Ok(Sorted { records, good: all - bad, bad, is_first_bad, size: extent.end })
    }
}

/// Records of UTF-16 or UTF-32 would be cut within a character, and many would pass for good.
fn without_records(start: &[u8]) -> Option<Kind> {
    if let Some(Format::Binary(format)) = sniff(start) {
        return Some(Kind::Binary(format));
    }
    let unmarked = start.strip_prefix(BOM).unwrap_or(start);
    wide::by_start(unmarked).or_else(|| wide::detected(start)).map(Kind::Wide)
}
