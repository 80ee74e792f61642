//! `utf8scan check`: is it UTF-8, and if not, where and why?
//!
//! [`rules`] says what is wrong in a chunk, [`judge`] places that in its text, [`read`] feeds the
//! judge from each kind of source, and [`print`](mod@print) words the findings.

mod finding;
mod guess;
mod judge;
mod lines;
mod print;
mod read;
mod rules;
mod view;

use std::io;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use utf8scan::{Backend, Scanner};

use self::{
    judge::{Judge, Wanted},
    print::{Printer, Style},
    rules::Rules,
};
use crate::{
    ProfileArgs, Status,
    input::{Name, Sources, Text, Visitor},
    report::{Format, Report},
};

#[derive(clap::Args)]
pub struct Args {
    /// Report every finding, not only the first of each file
    #[arg(long)]
    all: bool,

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
    profile: ProfileArgs,

    /// Whether a byte order mark is a finding, wherever it stands
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true)]
    bom: Bom,

    /// Validate with this kernel, not the best that the CPU has
    #[arg(long, value_name = "NAME", value_parser = backend_parser(), ignore_case = true)]
    backend: Option<Backend>,

    #[command(flatten)]
    sources: Sources,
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
    let backend = args.backend.unwrap_or_else(Backend::best);
    let check = Check {
        rules: Rules {
            scanner: Scanner::new(args.profile.resolve()).with_backend(backend),
            forbid_bom: args.bom == Bom::Forbid,
            forbid_wide: !args.sources.raw,
        },
        wanted: match args {
            _ if args.quiet || args.list || args.invert => Wanted::Verdict,
            _ if args.all => Wanted::All,
            _ => Wanted::First,
        },
        style: Style::new(format),
        listed: match args {
            _ if args.quiet => Listed::None,
            _ if args.invert => Listed::Valid,
            _ if args.list => Listed::Invalid,
            _ => Listed::None,
        },
    };
    let mut report = Report::new(format);
    args.sources.read(&check, &mut report);
    report.summary("checked", "invalid");
    report.finish()
}

struct Check {
    rules: Rules,
    wanted: Wanted,
    style: Style,
    listed: Listed,
}

/// The files whose bare names are printed.
#[derive(Clone, Copy)]
enum Listed {
    None,
    Valid,
    Invalid,
}

impl Visitor for Check {
    fn visit(&self, name: Name<'_>, text: Text<'_>, report: &mut Report<'_>) -> io::Result<()> {
        // The JSON summary counts all bytes, so that it is the same for a pipe as for a file.
        let drain = report.format().json;
        let mut judge =
            Judge::new(&self.rules, self.wanted, Printer::new(self.style, name, report));
        let outcome = match text {
            Text::Bytes(bytes) => {
                read::bytes(bytes, &mut judge);
                Ok(())
            }
            Text::File(file) => read::file(file, &mut judge),
            Text::Stream(stream) => read::stream(stream, drain, &mut judge),
        };
        let (is_valid, len) = (judge.is_valid(), judge.len);
        // A text that was not read to its end is invalid or unknown, but never valid.
        if !is_valid || outcome.is_ok() {
            report.tally().count(len, is_valid);
            match self.listed {
                Listed::Valid if is_valid => report.vouch_for(name),
                Listed::Invalid if !is_valid => report.line(name),
                _ => {}
            }
        }
        outcome
    }
}
