//! `utf8scan convert`, `repair` and `strip-bom`.

mod advice;
mod words;

use std::io::{self, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use utf8scan_engine::Label;
use utf8scan_engine::fix::{self, Convert, Error, Fallback, Fix, Outcome, Repair};
use utf8scan_engine::write::Target;
use utf8scan_engine::{Encoding, Event, Name, Summary};

use self::advice::Destination;
use crate::args::Inputs;
use crate::report::{Format, Report, describe};
use crate::{escape, signals, status::Status, stdio};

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
    let mut report = Report::new(Format { verbose: true, ..Format::default() });
    if *write {
        replace_each(&Fix::StripBom, inputs, &mut report);
        return report.finish();
    }
    let run = inputs.start(&mut report);
    let list = |report: &mut Report, event: &Event<()>| {
        if let Event::Found(name, ()) = event {
            report.line(escape::name(name));
        }
    };
    let Summary { files, invalid, failed, skipped, .. } =
        fix::find_boms(inputs.sources(), &run, &mut report.sink(list));
    let others = [(files - invalid, "fine"), (failed, "failed"), (skipped, "skipped")];
    report.counts(format_args!("{invalid} with a BOM"), &others);
    report.finish()
}

impl Files {
    fn run(&self, fix: &Fix, lossy: bool) -> Status {
        let mut report = Report::new(Format { json: self.json, verbose: true, quiet: false });
        let output = self.output.as_deref().unwrap_or(Path::new(stdio::NAME));
        let paths = &self.inputs.paths;
        let folder = paths.iter().find(|path| !stdio::is_named_by(path) && path.is_dir());
        let mistake = match (self.write, folder, paths.get(1)) {
            (true, Some(folder), _) if lossy => {
                Some((&**folder, "--lossy --write erases bytes, so it takes files, not folders"))
            }
            (true, ..) => None,
            (_, _, Some(second)) => {
                Some((&**second, "several inputs need --write, which replaces each"))
            }
            (_, Some(folder), _) => {
                Some((&**folder, "a folder needs --write, which replaces each file in it"))
            }
            _ if self.json && stdio::is_named_by(output) => {
                Some((output, "the text and --json cannot share standard output"))
            }
            _ => None,
        };
        match mistake {
            Some((path, message)) => report.failure(&Name::of(path), message),
            None if self.write => replace_each(fix, &self.inputs, &mut report),
            None => copy(fix, &self.inputs, output, &mut report),
        }
        report.finish()
    }
}

fn replace_each(fix: &Fix, inputs: &Inputs, report: &mut Report) {
    signals::watch();
    let (run, mut rewritten) = (inputs.start(report), 0);
    let word = |report: &mut Report, event: &Event<Outcome>| match event {
        Event::Found(name, Outcome::Fixed(fixed)) => {
            rewritten += 1;
            words::fixed(name, fixed, fix, Destination::InPlace, report);
        }
        Event::Found(name, Outcome::Refused(refusal)) => {
            words::refused(name, refusal, fix, Destination::InPlace, report);
        }
        _ => {}
    };
    let summary = fix.replace(inputs.sources(), &run, &mut report.sink(word));
    words::summary(&summary, rewritten, report);
    let Summary { files, invalid, failed, skipped, .. } = summary;
    let fine = (files - invalid).saturating_sub(rewritten);
    let others = [(fine, "fine"), (invalid, "refused"), (failed, "failed"), (skipped, "skipped")];
    report.counts(format_args!("{rewritten} rewritten"), &others);
}

fn copy(fix: &Fix, inputs: &Inputs, output: &Path, report: &mut Report) {
    let target = stdio::target(output);
    if target.as_ref().is_ok_and(|target| target.path().is_some()) {
        signals::watch();
    }
    // The bar would be drawn over text on the same terminal.
    report.format.quiet = matches!(target, Ok(Target::Stdout)) && io::stdout().is_terminal();
    let run = inputs.start(report);
    let source = inputs.sources().remove(0);
    let (name, to) = (source.name.clone(), Destination::Copy(output));
    let mut summary = Summary::default();
    let mut rewritten = 0;
    match target.map_err(Error::Write).and_then(|target| fix.copy(source, target, &run)) {
        Ok(fixed) => {
            (summary.files, summary.bytes, rewritten) = (1, fixed.size, fixed.is_change().into());
            words::fixed(&name, &fixed, fix, to, report);
        }
        Err(Error::Refused(refusal)) => {
            (summary.files, summary.invalid) = (1, 1);
            words::refused(&name, &refusal, fix, to, report);
        }
        Err(error) => {
            summary.failed = 1;
            match error {
                // A reader that has seen enough, such as `head`, is no cause for a message.
                Error::Write(error) if error.kind() == ErrorKind::BrokenPipe => {
                    report.raise(Status::Failure);
                }
                Error::Write(_) => report.failure(&Name::of(output), error),
                Error::Read(error) => report.failure(&name, describe(&error.into())),
                _ => report.failure(&name, error),
            }
        }
    }
    words::summary(&summary, rewritten, report);
}
