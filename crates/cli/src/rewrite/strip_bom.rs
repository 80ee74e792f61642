//! `strip-bom`: lists the files that start with a UTF-8 BOM, or removes it.

use std::io::{Read, Write};

use utf8scan_engine::archive::{Format, sniff};

use super::files::{self, Inputs};
use super::{Fix, Mode, Stop, transform};
use crate::rewrite::Content;
use crate::{BOM, Status};

/// The arguments of `strip-bom`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Remove the BOM, also a repeated one
    #[arg(long)]
    write: bool,
}

/// Runs `strip-bom`.
pub fn run(args: &Args) -> Status {
    if args.write {
        return files::replace_each(&StripBom, &args.inputs);
    }
    files::for_each(&args.inputs, "with a BOM", |input, buffer, report| {
        let has_bom = has_bom(&files::read(input, input.open().map_err(Stop::Read)?, buffer)?)?;
        report.raise(if has_bom { Status::Finding } else { Status::Fine });
        Ok(has_bom.then(|| crate::escape::name(&input.name()).to_string()))
    })
}

/// An image and the like simply have none, but an archive may hold files that do.
fn has_bom(content: &Content) -> Result<bool, Stop> {
    match sniff(content.head()) {
        None => Ok(content.head().starts_with(BOM)),
        Some(Format::Binary(_)) => Ok(false),
        Some(archive) => Err(Stop::NotText(archive.to_string())),
    }
}

struct StripBom;

impl Fix for StripBom {
    fn apply(
        &self,
        content: &mut Content,
        _: Mode,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Stop> {
        if !has_bom(content)? {
            return Ok(None);
        }
        let mut input = content.last_read().map_err(Stop::Read)?;
        let mut next = Vec::new();
        let mut removed = 0;
        loop {
            (&mut input).take(BOM.len() as u64).read_to_end(&mut next).map_err(Stop::Read)?;
            if next != BOM {
                break;
            }
            next.clear();
            removed += 1;
        }
        transform::copy(next.chain(input), output)?;
        Ok(Some(if removed == 1 {
            "removed the BOM".into()
        } else {
            format!("removed {removed} BOMs")
        }))
    }
}
