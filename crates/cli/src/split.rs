//! `utf8scan split`: good records to one file, bad records to another.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::slice;

use clap::ValueHint;
use utf8scan_engine::check::{Counts, Finding, Kind, Records};
use utf8scan_engine::fix::split::{Error, Side, Sorted, Split};
use utf8scan_engine::{Event, Name, Run, Summary, write::Target};

use crate::args::{LimitArgs, RecordArgs, Threads};
use crate::findings::{self, NotText, Wording};
use crate::report::json::SummaryRecord;
use crate::report::{Format, Report, describe};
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
    threads: Threads,

    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: &Args) -> Status {
    let mut report = Report::new(Format::default());
    let (mut totals, name) = (Counts::default(), Name::of(&args.path));
    let mut summary = Summary::default();
    let sorted = split(args, &mut totals, &mut report);
    match &sorted {
        Ok(sorted) => {
            summary =
                Summary { files: 1, invalid: sorted.bad.min(1), bytes: sorted.size, ..summary };
        }
        Err(Error::Refused(_)) => summary = Summary { files: 1, invalid: 1, ..summary },
        Err(_) => summary.failed = 1,
    }
    report.raise(if summary.invalid > 0 { Status::Finding } else { Status::Fine });
    let sorted = sorted.map_err(|error| explain(error, args, &name, &mut report)).ok();
    if report.format.json {
        report.record(&SummaryRecord::new(&summary).with_counts(&totals).with_sorted(sorted));
    }
    if let Some(Sorted { records, good, bad, is_first_bad, .. }) = sorted {
        if is_first_bad && records == Records::Csv {
            let name = escape::name(&name);
            report
                .note(format_args!("{name}: record 1 is bad, so the good records have no header"));
        }
        let unit = if records == Records::Csv { "record" } else { "line" };
        let (all, plural) = (good + bad, if good + bad == 1 { "" } else { "s" });
        report.counts(format_args!("{all} {unit}{plural}: {good} good, {bad} bad"), &[]);
    }
    report.finish()
}

fn split(args: &Args, totals: &mut Counts, report: &mut Report) -> Result<Sorted, Error> {
    let target = |side, path: &Path| match stdio::target(path) {
        Ok(target) if args.json && target.collides_with(&Target::Stdout) => {
            Err(Error::Write(side, io::Error::other("--json needs standard output for itself")))
        }
        target => target.map_err(|error| Error::Write(side, error)),
    };
    let targets: [Target; 2] = [target(Side::Good, &args.good)?, target(Side::Bad, &args.bad)?];
    // Standard input has no name to go by.
    let by_output = || stdio::is_named_by(&args.path).then(|| Records::of(&Name::of(&args.good)));
    let records = args.records.cut.or_else(by_output);
    let split = Split { profile: args.records.profile(), records, explain: args.json };
    signals::watch();
    args.threads.apply();
    report.format.json = args.json;
    let control = report.show_progress(slice::from_ref(&args.path), &Default::default());
    let run = Run { limits: args.limits.resolve(), control, ..Run::default() };
    let wording = Wording::new(report.format);
    let word = |report: &mut Report, event: &Event<Finding>| {
        let Event::Found(name, finding) = event else { return };
        if args.json {
            wording.word(name, slice::from_ref(finding)).print(totals, report);
        }
        if finding.kind == Kind::UnclosedQuote {
            report.note(findings::line(name, finding));
        }
    };
    split.run(stdio::source(&args.path), targets, &run, &mut report.sink(word))
}

fn explain(error: Error, args: &Args, name: &Name, report: &mut Report) {
    let shown = escape::name(name);
    match error {
        Error::Read(error) => report.failure(name, describe(&error.into())),
        // A reader that has seen enough, such as `head`, is no cause for a message.
        Error::Write(_, error) if error.kind() == ErrorKind::BrokenPipe => {
            report.raise(Status::Failure);
        }
        Error::Write(Side::Good, _) => report.failure(&Name::of(&args.good), error),
        Error::Write(Side::Bad, _) => report.failure(&Name::of(&args.bad), error),
        Error::Refused(Kind::Binary(format)) => {
            report.note(format_args!("{shown}: {}; {error}", NotText(format)));
        }
        Error::Refused(_) => report.note(format_args!("{shown}: {error}")),
        Error::Stopped => report.raise(Status::Failure),
    }
}
