//! Takes a fix over its inputs: to standard output, to one file, or to each file in place.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clap::ValueHint;
use utf8scan_archive::Buffer;

use super::Stop;
use super::writer::{Original, Output, Target, watch_interrupts};
use crate::input::{self, Content, Entry, Filter, Input, Name};
use crate::report::{Format, Report, Tally};
use crate::{Status, Threads};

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

/// The inputs of a verb.
#[derive(clap::Args)]
pub struct Inputs {
    /// Files or folders; none, or `-`, is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    filter: Filter,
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
        report.failure(Name::of(second), "several inputs need --write, which replaces each");
    } else if !input.is_stdin() && input.path.is_dir() {
        report.failure(input.name(), "a folder needs --write, which replaces each file in it");
    } else {
        match write_one(fix, &input, output) {
            Ok(Some(done)) => report.note(format_args!("{}: {done}", input.name())),
            Ok(None) => {}
            Err(stop) => stop.report(&input, Name::of(output), &mut report),
        }
    }
    report.finish()
}

fn write_one(fix: &impl Fix, input: &Input, output: &Path) -> Result<Option<String>, Stop> {
    let file = input.open().map_err(Stop::Read)?;
    let original = Original::of(&file).map_err(Stop::Read)?;
    let buffer = &mut Buffer::new();
    let target = Target::resolve(output).map_err(Stop::Write)?;
    if matches!(target, Target::File { .. }) {
        watch_interrupts();
    }
    if original.is(&target) {
        return match target {
            Target::File { path, .. } => replace(fix, input, file, buffer, &path),
            _ => Err(Stop::Read(io::Error::other(
                "the output is redirected onto this input; use --write to replace a file",
            ))),
        };
    }
    let mut output = target.open().map_err(Stop::Write)?;
    let done = fix.apply(&mut read(input, file, buffer)?, Mode::Copy, &mut output)?;
    original.not_shrunk().map_err(Stop::Read)?;
    output.commit().map_err(Stop::Write)?;
    Ok(done)
}

/// Replaces each of `inputs` that `fix` changes.
pub fn replace_each(fix: &impl Fix, inputs: &Inputs) -> Status {
    watch_interrupts();
    for_each(inputs, "rewritten", |input, buffer, _| {
        // Asked before opening, which for a FIFO would wait.
        if input.is_stdin()
            || input.named && !fs::metadata(&input.path).map_err(Stop::Read)?.is_file()
        {
            return Err(Stop::Read(io::Error::other("--write replaces only regular files")));
        }
        let done = replace(fix, input, input.open().map_err(Stop::Read)?, buffer, &input.path)?;
        Ok(done.map(|done| format!("{}: {done}", input.name())))
    })
}

/// Calls `work` for each file, prints the line that it may give, and closes with a count of them.
pub fn for_each(
    inputs: &Inputs,
    counted_as: &str,
    work: impl Fn(&Input, &mut Buffer, &mut Report<'_>) -> Result<Option<String>, Stop> + Sync,
) -> Status {
    let mut report = Report::new(Format { verbose: true, ..Format::default() });
    let (listed, fine, refused) = (AtomicU64::new(0), AtomicU64::new(0), AtomicU64::new(0));
    report.in_order(&Threads::default(), inputs.each_once(), |entry, buffer, report| match entry {
        Entry::Skipped(path, what) => report.skipped(Name::of(&path), what),
        Entry::Failed(path, cause) => report.failure(Name::of(&path), cause),
        Entry::Input(input) => match work(&input, buffer, report) {
            Ok(line) => {
                if line.is_some() { &listed } else { &fine }.fetch_add(1, Relaxed);
                line.into_iter().for_each(|line| report.line(line));
            }
            Err(stop) => {
                fine.fetch_add(matches!(stop, Stop::Doubtful(_)).into(), Relaxed);
                refused.fetch_add(matches!(stop, Stop::Refused(_)).into(), Relaxed);
                stop.report(&input, input.name(), report);
            }
        },
    });
    let [listed, fine, refused] = [listed, fine, refused].map(AtomicU64::into_inner);
    let Tally { failed, skipped, .. } = *report.tally();
    if listed + fine + refused + failed == 0 {
        report.failure(Name::of(&inputs.paths[0]), "no text file was found");
    } else {
        report.counts(
            format_args!("{listed} {counted_as}"),
            &[(fine, "fine"), (refused, "refused"), (failed, "failed"), (skipped, "skipped")],
        );
    }
    report.finish()
}

impl Inputs {
    /// The walk, less the files that an earlier path has already led to: fixing a file twice, or
    /// twice at once, is not what naming it twice means.
    fn each_once(&self) -> impl Iterator<Item = Entry> + Send {
        let mut seen = HashSet::new();
        input::walk(&self.paths, &self.filter).filter(move |entry| match entry {
            Entry::Input(input) if self.paths.len() > 1 => {
                fs::canonicalize(&input.path).map_or(true, |path| seen.insert(path))
            }
            _ => true,
        })
    }
}

/// The content of the `file` that `input` has opened.
pub fn read<'b>(input: &Input, file: File, buffer: &'b mut Buffer) -> Result<Content<'b>, Stop> {
    input.raw(file, buffer).and_then(Content::new).map_err(Stop::Read)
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
    let mut output = OnDemand { path, seen, output: None };
    let done = fix.apply(&mut read(input, file, buffer)?, mode, &mut output)?;
    if done.is_some() {
        output.take().and_then(Output::commit).map_err(Stop::Write)?;
    }
    Ok(done)
}

/// A replacement that starts with its first byte, so that a clean file need not be writable.
struct OnDemand<'a> {
    path: &'a Path,
    seen: Metadata,
    output: Option<Output>,
}

impl OnDemand<'_> {
    fn take(&mut self) -> io::Result<Output> {
        let start = || Target::in_place(self.path, self.seen.clone())?.open();
        self.output.take().map_or_else(start, Ok)
    }
}

impl Write for OnDemand<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let output = self.take()?;
        self.output.insert(output).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
