//! Removes UTF-8's byte order mark, however often it is repeated.

use std::io::{Read, Write};
use std::ops::ControlFlow::{Break, Continue};

use utf8scan_archive::Input;

use super::options::Mode;
use super::outcome::{Error, Fixed};
use crate::BOM;
use crate::input::for_each_piece;

pub(super) fn strip_bom(
    input: &mut Input<'_>,
    mode: Mode,
    output: &mut dyn Write,
) -> Result<Fixed, Error> {
    let (mut reader, mut next, mut fixed) = (input.reader(), Vec::new(), Fixed::default());
    loop {
        (&mut reader).take(BOM.len() as u64).read_to_end(&mut next).map_err(Error::Read)?;
        if next != BOM {
            break;
        }
        next.clear();
        fixed.boms += 1;
        fixed.size += BOM.len() as u64;
    }
    if fixed.boms == 0 && mode != Mode::Copy {
        return Ok(fixed);
    }
    let flow = for_each_piece(&mut next.chain(reader), |piece| {
        fixed.size += piece.len() as u64;
        output.write_all(piece).map_or_else(Break, Continue)
    });
    flow.map_err(Error::Read)?.break_value().map_or(Ok(fixed), |error| Err(Error::Write(error)))
}
