//! `utf8scan check`: is it UTF-8, and if not, where and why?

mod held;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use utf8scan_engine::check::{Check, Counts, Finding, Wanted};
use utf8scan_engine::{Backend, Event, Name, Run};

use self::held::ValidNames;
use crate::args::{Inputs, RecordArgs};
use crate::findings::{Worded, Wording, print_totals};
use crate::report::{Format, Report, json::SummaryRecord};
use crate::{escape, status::Status};

#[derive(clap::Args)]
pub struct Args {
    /// Report every finding, not only the first of each file
    #[arg(long)]
    all: bool,

    /// Report the first finding of each record, and count them by kind and by encoding
    #[arg(long, conflicts_with = "all")]
    each_record: bool,

    /// Write one JSON object a line
    #[arg(long, conflicts_with_all = ["list", "invert"])]
    json: bool,

    /// Print only the names of the files with a finding
    #[arg(short, long)]
    list: bool,

    /// Print only the names of the files without a finding
    #[arg(short, long)]
    invert: bool,

    /// Print nothing but failures
    #[arg(short, long)]
    quiet: bool,

    /// Show the text around each finding, and list what is skipped
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    records: RecordArgs,

    /// Whether a byte order mark is a finding, wherever it stands
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true)]
    bom: Bom,

    /// Validate with this kernel, not the best that the CPU has
    #[arg(long, value_name = "NAME", value_parser = backend_parser(), ignore_case = true)]
    backend: Option<Backend>,

    /// Take the bytes as they are: open no archive and skip no binary format
    #[arg(long)]
    raw: bool,

    /// Skip archives and all binary data, in named files too. UTF-16 is text
    #[arg(long, conflicts_with = "raw")]
    text_only: bool,

    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Bom {
    #[default]
    Allow,
    Forbid,
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::available().map(Backend::name)).try_map(|name| {
        let named = |backend: &Backend| backend.name().eq_ignore_ascii_case(&name);
        Backend::available().find(named).ok_or("this CPU has no such kernel")
    })
}

pub fn run(args: &Args) -> Status {
    let format = Format {
        json: args.json && !args.quiet,
        verbose: args.verbose && !args.quiet,
        quiet: args.quiet,
    };
    let check = Check {
        wanted: match args {
            _ if args.quiet || args.list || args.invert => Wanted::Verdict,
            _ if args.each_record => Wanted::EachRecord,
            _ if args.all => Wanted::All,
            _ => Wanted::First,
        },
        profile: args.records.profile(),
        records: args.records.cut,
        forbid_bom: args.bom == Bom::Forbid,
        context: format.verbose,
        backend: args.backend,
        // The JSON summary counts all bytes, so that it is the same for a pipe as for a file.
        read_to_end: format.json,
    };
    let mut report = Report::new(format);
    let run = Run { raw: args.raw, text_only: args.text_only, ..args.inputs.start(&mut report) };
    let (wording, mut totals) = (Wording::new(format), Counts::default());
    let mut valid_names = ValidNames::default();
    let print = |report: &mut Report, event: &Event<Worded>| match event {
        Event::Found(_, worded) => worded.print(&mut totals, report),
        _ if args.quiet => {}
        _ if args.invert => valid_names.take(event, report),
        Event::Judged(name, verdict) if args.list && !verdict.is_valid => {
            report.line(escape::name(name));
        }
        _ => {}
    };
    let word = |name: &Name, findings: &[Finding]| wording.word(name, findings);
    let summary = check.run_in_batches(args.inputs.sources(), &run, word, &mut report.sink(print));
    valid_names.release(&mut report);
    if format.json {
        report.record(&SummaryRecord::new(&summary).with_counts(&totals));
    } else if args.each_record {
        print_totals(totals, &mut report);
    }
    report.summary(&summary, "checked", "invalid");
    report.finish()
}
