//! Holds every way to check or split a text against the others and the model. A fuzzer uses it too.

use std::io::{self, Read};

use utf8scan_engine::check::{Check, Finding, Kind, RangeSummary, Records, Wanted};
use utf8scan_engine::fix::split::Split;
use utf8scan_engine::{Event, Input, Name, Positioned, Run, Source, archive::HEAD_LEN};

use super::model;

/// Texts are made of these, so that most of their bytes mean something to some rule.
pub const PARTS: [&[u8]; 32] = [
    b"word ",
    b"the rest of a longer sentence, with no surprise in it ",
    "Größe ".as_bytes(),
    "水".as_bytes(),
    "🌲".as_bytes(),
    b",",
    b"\"",
    b"\"\"",
    b"\"a\nb\"",
    b"\n",
    b"\n",
    b"\r",
    b"\r\n",
    b"\\",
    b"\\\\",
    b"u",
    br"\ud83c",
    br"\uDF32",
    br"\uD83C\udf32",
    br"\u0000",
    br"\u00e9",
    b"\0",
    b"\xEF\xBB\xBF",
    b"caf\xE9",
    b"\xE6\xB0",
    b"\xD3\xAA\xD2\xB5\xB6\xEE",
    b"\x80",
    " cafÃ© ".as_bytes(),
    "itâ€™s ".as_bytes(),
    "Ã\u{89}tat ".as_bytes(),
    "\u{FFFD}".as_bytes(),
    "\u{85}".as_bytes(),
];

pub const PROFILES: [&str; 4] = ["", "jsonb", "intact", "jsonb,intact,mysql-utf8mb3"];

pub struct Case<'a> {
    pub text: &'a [u8],
    pub profile: &'static str,
    pub records: Records,
    /// The lengths, in turn, of the pieces of a stream and of the ranges.
    pub cuts: &'a [usize],
}

impl Case<'_> {
    pub fn verify(&self) {
        let all = self.agreed_findings(Wanted::All);
        let (records, is_unclosed) = model::records(self.text, self.records);
        self.verify_places(&all, &records);

        let place = |finding: &Finding| (finding.offset, finding.kind, finding.record);
        let first = self.agreed_findings(Wanted::First);
        assert_eq!(first, all[..all.len().min(1)]);
        let (each, mut expected) = (self.agreed_findings(Wanted::EachRecord), all);
        expected.dedup_by_key(|finding| finding.record_start);
        assert!(each.iter().map(place).eq(expected.iter().map(place)), "{each:?} {expected:?}");

        let is_bad = |record: &std::ops::Range<usize>| {
            each.binary_search_by_key(&(record.start as u64), |it| it.record_start).is_ok()
                || is_unclosed && record.end == self.text.len()
        };
        let (bad, good): (Vec<_>, Vec<_>) = records.into_iter().partition(is_bad);
        let mut buffer = [0; HEAD_LEN];
        let stream = Input::stream(self.pieces(), &mut buffer).unwrap();
        let [whole, cut] = [Input::Bytes(self.text), stream].map(|input| {
            let Check { profile, records, .. } = self.check(Wanted::EachRecord);
            let (mut outputs, mut events) = ([Vec::new(), Vec::new()], Vec::new());
            let [good_bytes, bad_bytes] = &mut outputs;
            let split = Split { profile, records, explain: true };
            let sorted = split.sort(&Name::of(""), input, [good_bytes, bad_bytes], &mut events);
            let sorted = sorted.unwrap().unwrap();
            assert_eq!([sorted.good, sorted.bad], [good.len() as u64, bad.len() as u64]);
            for (output, records) in outputs.iter().zip([&good, &bad]) {
                assert!(output.iter().eq(records.iter().flat_map(|it| &self.text[it.clone()])));
            }
            findings(events)
        });
        assert_eq!(whole, cut);
        let (explained, quote) = whole.split_at(whole.len() - usize::from(is_unclosed));
        assert_eq!(explained, each);
        for quote in quote {
            assert_eq!((quote.kind, self.text[quote.offset as usize]), (Kind::UnclosedQuote, b'"'));
            assert!(bad.last().unwrap().contains(&(quote.offset as usize)));
        }
    }

    fn verify_places(&self, all: &[Finding], records: &[std::ops::Range<usize>]) {
        if matches!(self.profile, "" | "jsonb") {
            let found = all.iter().map(|it| (it.offset as usize, it.excerpt.bytes().len()));
            assert_eq!(Vec::from_iter(found), model::faults(self.text, self.profile == "jsonb"));
        }
        let (lines, _) = model::records(self.text, Records::Lines);
        for finding in all {
            let offset = finding.offset as usize;
            let [line, record] =
                [&lines, records].map(|all| all.partition_point(|it| it.end <= offset));
            let column = offset - lines[line].start + 1;
            assert_eq!([finding.line, finding.column], [line as u64 + 1, column as u64]);
            assert_eq!(finding.record_start, records[record].start as u64);
            assert_eq!(finding.record, (self.records == Records::Csv).then_some(record as u64 + 1));
        }
    }

    fn agreed_findings(&self, wanted: Wanted) -> Vec<Finding> {
        let check = self.check(wanted);
        let run = |source| {
            let mut events = Vec::new();
            check.run([source], &Run::default(), &mut events);
            findings(events)
        };
        let size = self.text.len() as u64;
        let expected = run(Source::bytes("", self.text));
        assert_eq!(run(Source::stream("", self.pieces())), expected, "stream, {wanted:?}");
        assert_eq!(run(Source::positioned("", self.text.to_vec(), size)), expected, "{wanted:?}");

        let (name, input) = (Name::of(""), Positioned::new(self.text.to_vec(), size));
        let (mut before, mut events) = (RangeSummary::default(), Vec::new());
        for &len in self.cuts.iter().cycle() {
            let range = before.extent.end..size.min(before.extent.end + len as u64);
            let summary = check.summarise_range(&name, &input, range.clone()).unwrap();
            if summary.fault.is_some() {
                check.report_range(&name, &input, &before, range.end, &mut events).unwrap();
            }
            before = before.merge(summary).unwrap();
            if range.end == size {
                break;
            }
        }
        assert_eq!(before.fault.is_none(), expected.is_empty());
        assert_eq!(findings(events), expected, "ranges, {wanted:?}");
        expected
    }

    fn check(&self, wanted: Wanted) -> Check {
        let profile = if self.profile.is_empty() {
            Default::default()
        } else {
            self.profile.parse().unwrap()
        };
        Check {
            wanted,
            profile,
            records: Some(self.records),
            context: wanted != Wanted::EachRecord,
            ..Check::default()
        }
    }

    fn pieces(&self) -> impl Read + Send {
        Pieces(self.text, self.cuts.iter().copied().cycle())
    }
}

pub fn findings(events: Vec<Event<Finding>>) -> Vec<Finding> {
    let found = |event| match event {
        Event::Found(_, finding) => Some(finding),
        Event::Judged(..) => None,
        other => panic!("{other:?}"),
    };
    events.into_iter().filter_map(found).collect()
}

struct Pieces<'a, I>(&'a [u8], I);

impl<I: Iterator<Item = usize>> Read for Pieces<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1.next().unwrap());
        self.0.read(&mut buffer[..len])
    }
}
