//! `repair`: changes the ill-formed bytes of text that is otherwise UTF-8.

mod evidence;

use std::io::Write;

use utf8scan_detect::Encoding;

use super::files::{self, Destination, Inputs};
use super::transform::{Mended, Mending, mend};
use super::{Fix, Mode, Stop, plain_text};
use crate::Status;
use crate::rewrite::Content;

/// The arguments of `repair`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Read ill-formed bytes in the single-byte encoding ENC, not as U+FFFD
    #[arg(long, value_name = "ENC", value_parser = parse_fallback)]
    fallback: Option<Encoding>,

    /// Turn surrogate pairs (CESU-8) and Java's C0 80 into their characters
    #[arg(long)]
    cesu8: bool,

    #[command(flatten)]
    destination: Destination,
}

fn parse_fallback(label: &str) -> Result<Encoding, String> {
    let encoding = label.parse::<Encoding>().map_err(|error| error.to_string())?;
    if encoding.is_single_byte() {
        return Ok(encoding);
    }
    Err(format!(
        "{encoding} has characters of several bytes, parts of which can pass for UTF-8; \
         `split` the lines, then `convert` the bad ones"
    ))
}

/// Runs `repair`.
pub fn run(args: &Args) -> Status {
    files::run(&Repair::new(args.cesu8, args.fallback), &args.inputs, &args.destination)
}

/// The fix that `repair` applies.
pub struct Repair {
    mending: Mending,
    fallback: Option<Encoding>,
}

impl Fix for Repair {
    fn apply(
        &self,
        content: &mut Content,
        mode: Mode,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Stop> {
        plain_text::refuse_formats(content)?;
        if mode != Mode::Copy && !self.should_replace(content)? {
            return Ok(None);
        }
        let input = content.last_read().map_err(Stop::Read)?;
        let mended =
            plain_text::refuse_data(mode, output, |output| mend(input, &self.mending, output))?;
        Ok((mended.total() > 0).then(|| self.describe(mended)))
    }
}

impl Repair {
    /// As with `--cesu8` and `--fallback`, which must be a single-byte encoding.
    pub fn new(cesu8: bool, fallback: Option<Encoding>) -> Self {
        Self { mending: Mending::new(cesu8, fallback), fallback }
    }

    fn describe(&self, mended: Mended) -> String {
        let read_as = format!("read as {}", self.fallback.map_or("", Encoding::name));
        let ways = [
            (mended.cesu8, "read as CESU-8"),
            (mended.fallback, &read_as),
            (mended.replaced, "replaced by U+FFFD"),
        ];
        let ways = ways.iter().filter(|(count, _)| *count > 0);
        let ways: Vec<_> = ways.map(|(count, way)| format!("{count} {way}")).collect();
        let bytes = if mended.total() == 1 { "byte" } else { "bytes" };
        format!("repaired {} ill-formed {bytes}: {}", mended.total(), ways.join(", "))
    }
}
