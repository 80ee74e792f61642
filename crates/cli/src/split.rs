//! `utf8scan split`: good records to one file, bad records to another.

use std::path::PathBuf;
use std::{io, slice};

use clap::ValueHint;
use utf8scan_engine::check::{Finding, Kind, Records};
use utf8scan_engine::fix::split::{Sorted, Split};
use utf8scan_engine::{Event, Filter, Name, write::Target};

use crate::args::{RecordArgs, Resources};
use crate::findings::{Wording, reason};
use crate::report::{Flags, Report, counted, json::count_fields};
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
    let targets = [&args.good, &args.bad].map(|path| stdio::target(path));
    if let Some(it) = targets.iter().find(|it| args.json && it.collides_with(&Target::Stdout)) {
        let why = io::Error::other("--json needs standard output for itself");
        return Report::default().fail(&args.path, it.failure(why));
    }
    let mut report = Report::new(Flags { json: args.json, ..Flags::default() });
    // Standard input has no name to go by.
    let by_output = || stdio::is_named_by(&args.path).then(|| Records::of(&Name::of(&args.good)));
    let records = args.records.cut.or_else(by_output);
    let split = Split { profile: args.records.profile(), records, explain: args.json };
    let run = args.resources.start(slice::from_ref(&args.path), Filter::default(), &mut report);
    let (wording, source) = (Wording::new(report.flags, true), stdio::source(&args.path));
    let shown = escape::name(&source.name);
    let word = |report: &mut Report, event: &Event<Finding>| {
        let Event::Found(name, finding) = event else { return };
        let line = |wording: &Wording| wording.word(name, slice::from_ref(finding));
        if args.json {
            report.findings(&line(&wording));
        }
        report.note(match finding.kind {
            Kind::Binary(_) => format!("{shown}: {}; only text can be split", reason(finding)),
            Kind::Wide(it) => {
                format!("{shown}: this is {it}, whose lines cannot be split; convert it first")
            }
            Kind::UnclosedQuote => {
                String::from_utf8_lossy(line(&Wording::default()).trim_ascii_end()).into()
            }
            _ => return,
        });
    };
    signals::watch();
    let (summary, sorted) = split.run(source, targets.each_ref(), &run, &mut report.sink(word));
    if summary.is_stopped {
        // Nothing has been written, which a mere finding would hide.
        report.raise(Status::Failure);
    }
    let own = sorted.iter().flat_map(|it| [("good", it.good.into()), ("bad", it.bad.into())]);
    report.summary(&summary, own.chain(count_fields(&wording.totals())));
    if let Some(Sorted { records, good, bad, is_first_bad, .. }) = sorted {
        if is_first_bad && records == Records::Csv {
            report.note(shown + ": record 1 is bad, so the good records have no header");
        }
        let all = counted(good + bad, if records == Records::Csv { "record" } else { "line" });
        report.note(format_args!("{all}: {good} good, {bad} bad"));
    }
    report.finish()
}
