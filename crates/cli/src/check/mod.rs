//! `utf8scan check`: is it UTF-8, and if not, where and why?

mod held;

use utf8scan_engine::check::{Check, Finding, Wanted};
use utf8scan_engine::{Backend, Event, Name, Run};

use self::held::ValidNames;
use crate::args::{Inputs, RecordArgs, one_of};
use crate::findings::{Wording, print_totals};
use crate::report::{Flags, Report, json::count_fields};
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
    #[arg(long, value_name = "RULE", value_parser = ["allow", "forbid"], default_value = "allow", ignore_case = true)]
    bom: String,
    /// Validate with this kernel, not the best that the CPU has
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Backend::available().map(|it| (it.name(), it)).collect()))]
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

pub fn run(args: &Args) -> Status {
    let Args { json, verbose, quiet, .. } = *args;
    let flags = Flags { json: json && !quiet, verbose: verbose && !quiet, quiet };
    let check = Check {
        wanted: match args {
            _ if args.quiet || args.list || args.invert => Wanted::Verdict,
            _ if args.each_record => Wanted::EachRecord,
            _ if args.all => Wanted::All,
            _ => Wanted::First,
        },
        profile: args.records.profile(),
        records: args.records.cut,
        forbid_bom: args.bom.eq_ignore_ascii_case("forbid"),
        context: flags.verbose,
        backend: args.backend,
        // The JSON summary counts all bytes, so that it is the same for a pipe as for a file.
        read_to_end: flags.json,
    };
    let mut report = Report::new(flags);
    let run = Run { raw: args.raw, text_only: args.text_only, ..args.inputs.start(&mut report) };
    let wording = Wording::new(flags, json || args.each_record);
    let mut valid_names = ValidNames::default();
    let print = |report: &mut Report, event: &Event<Vec<u8>>| match event {
        Event::Found(_, lines) => report.findings(lines),
        _ if args.quiet => {}
        _ if args.invert => valid_names.take(event, report),
        Event::Judged(name, verdict) if args.list && !verdict.is_valid => {
            report.line(escape::name(name));
        }
        _ => {}
    };
    let word = |name: &Name, findings: &[Finding]| vec![wording.word(name, findings)];
    let summary = check.run_in_batches(args.inputs.sources(), &run, &mut report.sink(print), word);
    valid_names.release(&mut report);
    let totals = wording.totals();
    report.summary(&summary, count_fields(&totals));
    if args.each_record && !json {
        print_totals(totals, &mut report);
    }
    if !quiet {
        report.count_files(&summary, "checked", "invalid");
    }
    report.finish()
}
