//! Takes a fix over its inputs: to standard output, to one file, or to each file in place.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use utf8scan_engine::input::{Buffer, Entry, walk};
use utf8scan_engine::{Control, Name, Source};

use super::Stop;
pub use crate::args::Inputs;
use crate::report::{Format, Report};
use crate::rewrite::Content;
use crate::{Status, escape, stdio};
use utf8scan_engine::write::Output;

/// A file to read, or standard input.
pub struct Input {
    pub path: PathBuf,
    pub named: bool,
}

impl Input {
    pub fn named(path: Option<&Path>) -> Self {
        Self { path: path.unwrap_or(Path::new(stdio::NAME)).to_owned(), named: true }
    }

    pub fn is_stdin(&self) -> bool {
        stdio::is_named_by(&self.path)
    }

    pub fn name(&self) -> Name {
        Name::of(&self.path)
    }

    pub fn open(&self) -> io::Result<File> {
        if self.is_stdin() { stdio::stdin() } else { File::open(&self.path) }
    }
}

/// What a verb does to one input.
pub trait Fix: Sync {
    /// Writes the fixed `content` to `output` and says what was done. `None` means that there was
    /// nothing to do: a copy has then been written only if the mode is [`Mode::Copy`].
    fn apply(
        &self,
        content: &mut Content,
        mode: Mode,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Stop>;
}

/// What becomes of the original, and so how sure a fix must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It stays.
    Copy,
    /// It is replaced, and the command line names it.
    ReplaceNamed,
    /// It is replaced, though it was only found in a folder.
    ReplaceFound,
}

/// Where the fixed text goes.
#[derive(clap::Args)]
pub struct Destination {
    /// Write the one input to FILE, not to standard output
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Replace each file that needs it
    #[arg(long, conflicts_with = "output")]
    write: bool,
}

/// Applies `fix` to `inputs`, as `destination` asks.
pub fn run(fix: &impl Fix, inputs: &Inputs, destination: &Destination) -> Status {
    if destination.write {
        return replace_each(fix, inputs);
    }
    let mut report = Report::new(Format::default());
    let input = Input::named(inputs.paths.first().map(PathBuf::as_path));
    let output = destination.output.as_deref().unwrap_or(Path::new("-"));
    if let Some(second) = inputs.paths.get(1) {
        report.failure(&Name::of(second), "several inputs need --write, which replaces each");
    } else if !input.is_stdin() && input.path.is_dir() {
        report.failure(&input.name(), "a folder needs --write, which replaces each file in it");
    } else {
        match write_one(fix, &input, output) {
            Ok(Some(done)) => report.note(format_args!("{}: {done}", escape::name(&input.name()))),
            Ok(None) => {}
            Err(stop) => stop.report(&input, &Name::of(output), &mut report),
        }
    }
    report.finish()
}

fn write_one(fix: &impl Fix, input: &Input, output: &Path) -> Result<Option<String>, Stop> {
    let file = input.open().map_err(Stop::Read)?;
    let buffer = &mut Buffer::default();
    let target = stdio::target(output).map_err(Stop::Write)?;
    if target.path().is_some() {
        crate::signals::watch();
    }
    if target.is_file(&file) {
        return match target.path() {
            Some(path) => replace(fix, input, file, buffer, path),
            _ => Err(Stop::Read(io::Error::other(
                "the output is redirected onto this input; use --write to replace a file",
            ))),
        };
    }
    let mut output = target.open().map_err(Stop::Write)?;
    let done = fix.apply(&mut read(input, file, buffer)?, Mode::Copy, &mut output)?;
    output.commit().map_err(Stop::Write)?;
    Ok(done)
}

/// Replaces each of `inputs` that `fix` changes.
pub fn replace_each(fix: &impl Fix, inputs: &Inputs) -> Status {
    crate::signals::watch();
    for_each(inputs, "rewritten", |input, buffer, _| {
        // Asked before opening, which for a FIFO would wait.
        if input.is_stdin()
            || input.named && !fs::metadata(&input.path).map_err(Stop::Read)?.is_file()
        {
            return Err(Stop::Read(io::Error::other("--write replaces only regular files")));
        }
        let done = replace(fix, input, input.open().map_err(Stop::Read)?, buffer, &input.path)?;
        Ok(done.map(|done| format!("{}: {done}", escape::name(&input.name()))))
    })
}

/// Calls `work` for each file, prints the line that it may give, and closes with a count of them.
pub fn for_each(
    inputs: &Inputs,
    counted_as: &str,
    work: impl Fn(&Input, &mut Buffer, &mut Report) -> Result<Option<String>, Stop> + Sync,
) -> Status {
    let mut report = Report::new(Format { verbose: true, ..Format::default() });
    let (mut listed, mut fine, mut refused, mut failed, mut skipped) = (0, 0, 0, 0, 0);
    let (mut seen, buffer) = (HashSet::new(), &mut Buffer::default());
    for entry in walk(inputs.sources(), &inputs.start(&mut report).filter) {
        let input = match entry {
            Entry::Skipped(name, what) => {
                skipped += 1;
                report.skipped(&name, what);
                continue;
            }
            Entry::Failed(name, cause) => {
                failed += 1;
                report.failure(&name, cause);
                continue;
            }
            Entry::Source(found) => Input { path: found.name.path().into(), named: found.is_named },
        };
        if inputs.paths.len() > 1 && fs::canonicalize(&input.path).is_ok_and(|it| !seen.insert(it))
        {
            continue;
        }
        match work(&input, buffer, &mut report) {
            Ok(Some(line)) => {
                listed += 1;
                report.line(line);
            }
            Ok(None) => fine += 1,
            Err(stop) => {
                *match stop {
                    Stop::Doubtful(_) => &mut fine,
                    Stop::Refused(_) => &mut refused,
                    Stop::NotText(_) if !input.named => &mut skipped,
                    _ => &mut failed,
                } += 1;
                stop.report(&input, &input.name(), &mut report);
            }
        }
    }
    if listed + fine + refused + failed == 0 {
        report.failure(&Name::of(&inputs.paths[0]), "no text file was found");
    } else {
        report.counts(
            format_args!("{listed} {counted_as}"),
            &[(fine, "fine"), (refused, "refused"), (failed, "failed"), (skipped, "skipped")],
        );
    }
    report.finish()
}

/// The content of the `file` that `input` has opened.
pub fn read<'b>(input: &Input, file: File, buffer: &'b mut Buffer) -> Result<Content<'b>, Stop> {
    Source::file(&input.path, file)
        .open(buffer, &Control::default())
        .and_then(Content::new)
        .map_err(Stop::Read)
}

fn replace(
    fix: &impl Fix,
    input: &Input,
    file: File,
    buffer: &mut Buffer,
    path: &Path,
) -> Result<Option<String>, Stop> {
    let mode = if input.named { Mode::ReplaceNamed } else { Mode::ReplaceFound };
    let seen = file.metadata().map_err(Stop::Read)?;
    let mut output = Output::replacing(path, seen);
    let done = fix.apply(&mut read(input, file, buffer)?, mode, &mut output)?;
    if done.is_some() {
        output.commit().map_err(Stop::Write)?;
    }
    Ok(done)
}
