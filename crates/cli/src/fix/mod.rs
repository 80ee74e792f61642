//! `utf8scan convert`, `repair` and `strip-bom`.

mod advice;
mod words;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use utf8scan_engine::fix::{self, Convert, Fallback, Fix, Outcome, Repair};
use utf8scan_engine::{Encoding, Event, Label, Summary, write::Target};

use self::words::Words;
use crate::report::{Flags, Report};
use crate::{args::Inputs, escape, signals, status::Status, stdio};

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// The encoding of what is not UTF-8 yet [default: detect it]
    #[arg(long, value_name = "ENC")]
    from: Option<Label>,
    /// Detect among these encodings only
    #[arg(long, value_name = "ENC,...", value_delimiter = ',', conflicts_with = "from")]
    among: Vec<Encoding>,
    /// Replace the bytes that cannot be decoded by U+FFFD, and count them
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
pub struct RepairArgs {
    /// Read ill-formed lines in the encoding ENC, but for any real UTF-8 in them
    #[arg(long, value_name = "ENC")]
    fallback: Option<Fallback>,
    /// Turn surrogate pairs (CESU-8) and Java's C0 80 into their characters
    #[arg(long)]
    cesu8: bool,
    /// Let --write replace the other ill-formed bytes by U+FFFD, as a copy does
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
pub struct StripBomArgs {
    /// Remove the BOM, also a repeated one
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").args(["output", "write"]))]
struct Files {
    /// Write the one input to FILE, not to standard output; a .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Replace each file that needs it
    #[arg(long)]
    write: bool,
    /// Say what was done in one JSON object a line; the text needs -o or --write
    #[arg(long, requires = "destination")]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn convert(args: &ConvertArgs) -> Status {
    let ConvertArgs { from, lossy, .. } = *args;
    args.files.run(&Fix::Convert(Convert { from, among: args.among.clone(), lossy }), lossy)
}

pub fn repair(args: &RepairArgs) -> Status {
    let RepairArgs { fallback, cesu8, lossy, .. } = *args;
    args.files.run(&Fix::Repair(Repair { fallback, cesu8, lossy }), lossy)
}

pub fn strip_bom(StripBomArgs { write, inputs }: &StripBomArgs) -> Status {
    let mut report = Report::new(Flags { verbose: true, ..Flags::default() });
    if *write {
        return apply(&Fix::StripBom, inputs, None, report);
    }
    let list = |report: &mut Report, event: &Event<()>| match event {
        Event::Judged(name, verdict) if !verdict.is_valid => report.line(escape::name(name)),
        _ => {}
    };
    let run = inputs.start(&mut report);
    let Summary { files, invalid, failed, skipped, .. } =
        fix::find_boms(inputs.sources(), &run, &mut report.sink(list));
    let others = [(files - invalid, "fine"), (failed, "failed"), (skipped, "skipped")];
    report.counts(format!("{invalid} with a BOM"), &others);
    report.finish()
}

impl Files {
    fn run(&self, fix: &Fix, lossy: bool) -> Status {
        let report = Report::new(Flags { json: self.json, verbose: true, quiet: false });
        let output = self.output.as_deref().unwrap_or(Path::new(stdio::NAME));
        let mut paths = self.inputs.paths.iter().map(PathBuf::as_path);
        let folder = paths.clone().find(|path| !stdio::is_named_by(path) && path.is_dir());
        let is_shared = self.json && stdio::target(output).collides_with(&Target::Stdout);
        let (path, why) = match (self.write, folder, paths.nth(1)) {
            (true, Some(it), _) if lossy => {
                (it, "--lossy --write erases, so name files, not folders")
            }
            (true, ..) => return apply(fix, &self.inputs, None, report),
            (_, _, Some(second)) => (second, "several inputs need --write, which replaces each"),
            (_, Some(it), _) => (it, "a folder needs --write, which replaces each file in it"),
            _ if is_shared => (output, "the text and --json cannot share standard output"),
            _ => return apply(fix, &self.inputs, Some(output), report),
        };
        report.fail(path, io::Error::other(why))
    }
}

/// Writes the one input to `output` or, without that, replaces each.
fn apply(fix: &Fix, inputs: &Inputs, output: Option<&Path>, mut report: Report) -> Status {
    let target = output.map(stdio::target);
    // The bar would be drawn over text on the same terminal.
    let is_stdout = |target: &Target| target.collides_with(&Target::Stdout);
    report.flags.quiet = io::stdout().is_terminal() && target.as_ref().is_some_and(is_stdout);
    signals::watch();
    let (run, mut rewritten) = (inputs.start(&mut report), 0);
    let word = |report: &mut Report, event: &Event<Outcome>| {
        let Event::Found(name, outcome) = event else { return };
        rewritten += u64::from(outcome.as_ref().is_ok_and(|fixed| fixed.is_change()));
        Words { name, fix, output, report }.print(outcome);
    };
    let summary = match &target {
        Some(it) => fix.copy(inputs.sources().remove(0), it, &run, &mut report.sink(word)),
        None => fix.replace(inputs.sources(), &run, &mut report.sink(word)),
    };
    report.summary(&summary, [("rewritten", rewritten.into())]);
    let Summary { files, invalid, failed, skipped, .. } = summary;
    let fine = (files - invalid).saturating_sub(rewritten);
    let others = [(fine, "fine"), (invalid, "refused"), (failed, "failed"), (skipped, "skipped")];
    if output.is_none() {
        report.counts(format!("{rewritten} rewritten"), &others);
    }
    report.finish()
}
