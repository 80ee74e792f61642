//! The arguments that verbs share, and the engine's options that they stand for.

use std::{io, path::PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueHint, value_parser};
use rayon::ThreadPoolBuilder;
use utf8scan_engine::check::{Profile, Records};
use utf8scan_engine::{Filter, Glob, Limits, Run, Source};

use crate::{report::Report, stdio};

#[derive(clap::Args)]
pub struct Inputs {
    /// Files and folders; none or `-` means standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, default_value = stdio::NAME, hide_default_value = true)]
    pub paths: Vec<PathBuf>,
    /// In folders, read only the files that match G; `!G` leaves them out. May be repeated. It
    /// narrows folders only: a named file, and every member of an archive, is always read
    #[arg(long = "glob", value_name = "G")]
    globs: Vec<Glob>,
    /// In folders, leave out what git ignores
    #[arg(long)]
    gitignore: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Inputs {
    /// What the paths stand for, in their order.
    pub fn sources(&self) -> Vec<Source<'static>> {
        let mut stdins = 0;
        let source = |path: &PathBuf| {
            stdins += u32::from(stdio::is_named_by(path));
            let is_again = stdins > 1 && stdio::is_named_by(path);
            let why = || io::Error::other("standard input can be read only once");
            if is_again { Source::unread(path, why()) } else { stdio::source(path) }
        };
        self.paths.iter().map(source).collect()
    }

    pub fn start(&self, report: &mut Report) -> Run {
        let (globs, gitignore) = (self.globs.clone(), self.gitignore);
        self.resources.start(&self.paths, Filter { globs, gitignore, skips_stdout: true }, report)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on archives")]
pub struct Resources {
    /// Use N threads [default: one a core]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = None)]
    threads: Option<u16>,
    /// Open at most N layers of compression and archives inside one another
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Limits::MAX_DEPTH)))]
    max_depth: u32,
    /// Refuse a tar name or PAX record longer than this
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().tar_header)]
    max_tar_header: u64,
    /// Past 1 GiB, refuse an archive that expands to more than N times its size
    #[arg(long, value_name = "N", default_value_t = Limits::default().expansion)]
    max_expansion: u64,
    /// Memory that the threads share for large decompression windows and for decoding ahead
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().window_budget)]
    window_budget: u64,
}

impl Resources {
    /// Sizes the pool and starts the progress bar of `report`, for a run with the options returned.
    pub fn start(&self, paths: &[PathBuf], filter: Filter, report: &mut Report) -> Run {
        // Without the flag, rayon starts its pool at the first need, which a small file never has.
        if let Some(threads) = self.threads {
            let pool = ThreadPoolBuilder::new().num_threads(threads.into());
            let _ = pool.use_current_thread().build_global();
        }
        let Self { max_depth: depth, max_tar_header: tar_header, window_budget, .. } = *self;
        let limits = Limits { depth, tar_header, expansion: self.max_expansion, window_budget };
        Run { control: report.show_progress(paths, &filter), filter, limits, ..Run::default() }
    }
}

#[derive(clap::Args)]
pub struct RecordArgs {
    #[arg(long = "profile", value_name = "NAME,...")]
    #[arg(help = format!("Accept only what these destinations take: {}", Vec::from_iter(Profile::names()).join(", ")))]
    profiles: Vec<String>,
    /// Where records end [default: csv for .csv and .tsv names, otherwise lines]
    #[arg(long = "records", value_name = "FORM", ignore_case = true)]
    #[arg(value_parser = one_of(vec![("lines", Records::Lines), ("csv", Records::Csv)]))]
    pub cut: Option<Records>,
}

impl RecordArgs {
    /// The profile that all uses of the flag add up to. A wrong one ends the process, as any
    /// wrong argument does.
    pub fn profile(&self) -> Profile {
        let parsed = (!self.profiles.is_empty()).then(|| self.profiles.join(",").parse());
        parsed.unwrap_or(Ok(Profile::default())).unwrap_or_else(|error| {
            let message = format!("invalid value for '--profile': {error}\n");
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit()
        })
    }
}

/// Parses the name of one of `choices`.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|it| it.0)).try_map(move |name| {
        let chosen = choices.iter().find(|it| it.0.eq_ignore_ascii_case(&name));
        chosen.map(|it| it.1).ok_or("it is none of the choices")
    })
}
