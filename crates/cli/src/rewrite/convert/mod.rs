//! `convert`: turns a whole file into UTF-8.

mod choose;

use std::io::{Read, Write};

use utf8scan_detect::{Encoding, declarations};

use super::files::{self, Destination, Inputs};
use super::survey::Count;
use super::transform::{self, Relabel, Undecodable};
use super::{Fix, Mode, Stop, plain_text};
use crate::rewrite::Content;
use crate::{Status, escape};

/// The arguments of `convert`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    convert: Convert,

    #[command(flatten)]
    destination: Destination,
}

/// Runs `convert`.
pub fn run(args: &Args) -> Status {
    files::run(&args.convert, &args.inputs, &args.destination)
}

/// The fix that `convert` applies.
#[derive(clap::Args, Default)]
pub struct Convert {
    /// The encoding of what is not UTF-8 yet [default: detect it]
    #[arg(long, value_name = "ENC")]
    pub from: Option<Encoding>,

    /// Detect among these encodings only
    #[arg(long, value_name = "ENC,...", value_delimiter = ',', conflicts_with = "from")]
    pub among: Vec<Encoding>,
}

impl Fix for Convert {
    fn apply(
        &self,
        content: &mut Content,
        mode: Mode,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Stop> {
        plain_text::refuse_formats(content)?;
        let bom = Encoding::for_bom(content.head());
        let encoding = self.choose(content, bom, mode)?;
        if encoding == Encoding::UTF_8 {
            return self.keep_utf8(content, mode, output);
        }
        plain_text::refuse_data(mode, output, |output| {
            let mut output = Relabel::new(output);
            // An editor put it in front of legacy text. From now on it is true.
            if let Some((Encoding::UTF_8, len)) = bom {
                output.write_all(&content.head()[..len]).map_err(Stop::Write)?;
            }
            decode(content, encoding, &mut output)?;
            output.finish().map_err(Stop::Write)
        })?;
        Ok(Some(format!("converted from {encoding}")))
    }
}

impl Convert {
    /// The text stays. A declaration that belies it is corrected in a copy, but in the file itself
    /// only on request: it is evidence, and the bytes may be well-formed by accident.
    fn keep_utf8(
        &self,
        content: &mut Content,
        mode: Mode,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Stop> {
        let label = misleading_label(content)?;
        match &label {
            None if mode == Mode::Copy => {
                transform::copy(content.last_read().map_err(Stop::Read)?, output)?;
            }
            None => {}
            Some(label) if mode != Mode::Copy && self.from != Some(Encoding::UTF_8) => {
                return Err(Stop::Refused(format!(
                    "this is UTF-8, but it declares {label}; --from utf-8 corrects that"
                )));
            }
            Some(_) => {
                let mut output = Relabel::new(output);
                transform::copy(content.last_read().map_err(Stop::Read)?, &mut output)?;
                output.finish().map_err(Stop::Write)?;
            }
        }
        Ok(label.map(|label| format!("corrected the declaration from {label} to UTF-8")))
    }
}

/// A declared label under which a parser would misread `content`, which is UTF-8. It is escaped.
fn misleading_label(content: &mut Content) -> Result<Option<String>, Stop> {
    let mut head = Vec::new();
    let mut input = content.reread().map_err(Stop::Read)?;
    (&mut input)
        .take(transform::DECLARATION_SPAN as u64)
        .read_to_end(&mut head)
        .map_err(Stop::Read)?;
    let Some(other) =
        declarations(&head).find(|found| found.encoding().is_some_and(|e| e != Encoding::UTF_8))
    else {
        return Ok(None);
    };
    let reads_ascii = other.encoding().is_some_and(Encoding::is_ascii_compatible);
    let is_harmless = reads_ascii && Count::of(head.chain(input))?.characters == 0;
    Ok((!is_harmless).then(|| escape::text(other.label().as_bytes()).to_string()))
}

/// Writes what follows the BOM, if any, as UTF-8.
fn decode(content: &mut Content, encoding: Encoding, output: &mut dyn Write) -> Result<(), Stop> {
    let skip = Encoding::for_bom(content.head()).map_or(0, |(_, len)| len);
    let Err(Undecodable { bytes, line }) = transform::decode(content, skip, encoding, output)?
    else {
        return Ok(());
    };
    let shown = content.bytes_at(bytes.clone()).map_err(Stop::Read)?;
    Err(Stop::Refused(format!(
        "line {line}, byte {}: {} cannot be decoded as {encoding}",
        bytes.start,
        escape::hex(&shown)
    )))
}
