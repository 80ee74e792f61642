//! `utf8scan split`: good records to one file, bad records to another.

use std::path::PathBuf;
use std::{io, slice};

use clap::ValueHint;
use utf8scan_engine::check::{Counts, Finding, Kind, Records};
use utf8scan_engine::fix::split::{Sorted, Split};
use utf8scan_engine::{Event, Filter, Name, Source, write::Target};

use crate::args::{RecordArgs, Resources};
use crate::findings::{Wording, reason};
use crate::report::{Flags, Report, counted};
use crate::{escape, signals, status::Status, stdio};

#[derive(clap::Args)]
pub struct Args {
    /// A plain or compressed file; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath, default_value = stdio::NAME)]
    path: PathBuf,
    /// Where the good records go; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    good: PathBuf,
    /// Where the bad records go; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    bad: PathBuf,
    /// Write the first finding of each bad record, and their totals, as one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: &Args) -> Status {
    let (mut report, mut totals) =
        (Report::new(Flags { json: args.json, ..Flags::default() }), Counts::default());
    let targets = [&stdio::target(&args.good), &stdio::target(&args.bad)];
    let mut source = stdio::source(&args.path);
    if let Some(it) = targets.iter().find(|it| args.json && it.collides_with(&Target::Stdout)) {
        let why = it.failure(io::Error::other("--json needs standard output for itself"));
        (source, report.flags.json) = (Source::unread(&args.path, why), false);
    }
    // Standard input has no name to go by.
    let by_output = || stdio::is_named_by(&args.path).then(|| Records::of(&Name::of(&args.good)));
    let records = args.records.cut.or_else(by_output);
    let split = Split { profile: args.records.profile(), records, explain: args.json };
    let run = args.resources.start(slice::from_ref(&args.path), Filter::default(), &mut report);
    let (wording, shown) = (Wording::new(report.flags), escape::name(&source.name));
    let word = |report: &mut Report, event: &Event<Finding>| {
        let Event::Found(name, finding) = event else { return };
        if args.json {
            wording.word(name, slice::from_ref(finding)).print(&mut totals, report);
        }
        match finding.kind {
            Kind::Binary(_) => {
                report.note(format_args!("{shown}: {}; only text can be split", reason(finding)))
            }
            Kind::Wide(it) => report.note(format_args!(
                "{shown}: this is {it}, whose lines cannot be split; convert it first"
            )),
            Kind::UnclosedQuote => {
                let line = Wording::default().word(name, slice::from_ref(finding)).lines;
                report.note(String::from_utf8_lossy(line.trim_ascii_end()));
            }
            _ => {}
        }
    };
    signals::watch();
    let (summary, sorted) = split.run(source, targets, &run, &mut report.sink(word));
    let own = Vec::from_iter(sorted.iter().flat_map(|it| [("good", it.good), ("bad", it.bad)]));
    report.summary(&summary, &own, Some(&totals));
    if let Some(Sorted { records, good, bad, is_first_bad, .. }) = sorted {
        if is_first_bad && records == Records::Csv {
            report.note(shown + ": record 1 is bad, so the good records have no header");
        }
        let all = counted(good + bad, if records == Records::Csv { "record" } else { "line" });
        report.note(format_args!("{all}: {good} good, {bad} bad"));
    }
    report.finish()
}
