//! `split`: good lines to one file, bad lines to another.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use utf8scan_detect::Encoding;
use utf8scan_engine::archive::{Opened, Opener};
use utf8scan_engine::{Control, Name, Source, input::Buffer, wide};

use super::Stop;
use super::files::Input;
use super::transform::{LineCounts, sort_lines};
use crate::Status;
use crate::args::{LimitArgs, ProfileArgs};
use crate::report::{Format, Report};
use utf8scan_engine::write::Output;

/// The arguments of `split`.
#[derive(clap::Args)]
pub struct Args {
    /// A plain or compressed file; none, or `-`, is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    path: Option<PathBuf>,

    /// Where the good lines go; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    good: PathBuf,

    /// Where the bad lines go; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    bad: PathBuf,

    #[command(flatten)]
    profile: ProfileArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

/// Runs `split`.
pub fn run(args: &Args) -> Status {
    let mut report = Report::new(Format::default());
    let input = Input::named(args.path.as_deref());
    match split(args, &input) {
        Ok(LineCounts { good, bad }) => {
            report.raise(if bad > 0 { Status::Finding } else { Status::Fine });
            let lines = if good + bad == 1 { "line" } else { "lines" };
            report.note(format_args!("{} {lines}: {good} good, {bad} bad", good + bad));
        }
        Err((stop, output)) => stop.report(&input, &Name::of(output), &mut report),
    }
    report.finish()
}

/// A stop, and the output that is to blame if it is a failed write.
type Blamed<'a> = (Stop, &'a Path);

fn split<'a>(args: &'a Args, input: &'a Input) -> Result<LineCounts, Blamed<'a>> {
    let profile = args.profile.resolve();
    let unread = |error| (Stop::Read(error), &*input.path);
    let file = input.open().map_err(unread)?;
    let resolve = |path| match crate::stdio::target(path) {
        Ok(target) if !target.is_file(&file) => Ok(target),
        Ok(_) => Err(unwritten(path)(io::Error::other("it is also the input"))),
        Err(error) => Err(unwritten(path)(error)),
    };
    let (good, bad) = (resolve(&args.good)?, resolve(&args.bad)?);
    if good.collides_with(&bad) {
        return Err(unwritten(&args.bad)(io::Error::other("--good and --bad are the same file")));
    }
    if [&good, &bad].iter().any(|target| target.path().is_some()) {
        crate::signals::watch();
    }
    let mut good = good.open().map_err(unwritten(&args.good))?;
    let output = bad.open().map_err(unwritten(&args.bad))?;
    let mut bad = Watched { output, failed: false };

    let mut sort = |lines: &mut dyn BufRead| {
        refuse_wide(lines.fill_buf().map_err(Stop::Read)?)?;
        sort_lines(lines, profile, &mut good, &mut bad)
    };
    let mut buffer = Buffer::default();
    let source = Source::file(&input.path, file).open(&mut buffer, &Control::default());
    let opener = Opener::new(args.limits.resolve());
    let sorted =
        match opener.open(input.name().path_bytes(), source.map_err(unread)?).map_err(unread)? {
            Opened::Plain(mut source) | Opened::Binary(_, mut source) => sort(&mut source.reader()),
            Opened::Archive(archive) => {
                archive.decompress(sort).map_err(|error| unread(error.into()))?
            }
        };
    let counts =
        sorted.map_err(|stop| (stop, &**if bad.failed { &args.bad } else { &args.good }))?;

    good.prepare().map_err(unwritten(&args.good))?;
    bad.output.prepare().map_err(unwritten(&args.bad))?;
    good.commit().map_err(unwritten(&args.good))?;
    bad.output.commit().map_err(unwritten(&args.bad))?;
    Ok(counts)
}

/// Lines of UTF-16 or UTF-32 would be cut within a character, and many would pass for good.
fn refuse_wide(start: &[u8]) -> Result<(), Stop> {
    let wide = match Encoding::for_bom(start) {
        // Without the NUL that any line end would have, the mark is only two bad bytes.
        Some((marked, _)) if marked != Encoding::UTF_8 && start.contains(&0) => Some(marked),
        bom => wide::by_start(&start[bom.map_or(0, |(_, len)| len)..]),
    };
    wide.map_or(Ok(()), |wide| {
        Err(Stop::Refused(format!("this is {wide}, whose lines cannot be split; convert it first")))
    })
}

fn unwritten<'a>(path: &'a Path) -> impl Fn(io::Error) -> Blamed<'a> {
    move |error| (Stop::Write(error), path)
}

/// An output that remembers whether it was the one to fail.
struct Watched {
    output: Output,
    failed: bool,
}

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect_err(|_| self.failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush().inspect_err(|_| self.failed = true)
    }
}
