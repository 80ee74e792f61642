//! From old bytes to new, in flat memory. Nothing here knows of paths or decides anything.

mod lines;

use std::io::{BufRead, Write};
use std::ops::ControlFlow::{Break, Continue};

pub use lines::{LineCounts, sort_lines};

use utf8scan_engine::input;

use super::Stop;

/// Copies `input` to `output`, and tells a failed read from a failed write.
pub fn copy(input: impl BufRead, output: &mut dyn Write) -> Result<(), Stop> {
    for_each_piece(input, |piece| output.write_all(piece).map_err(Stop::Write))
}

pub(super) fn for_each_piece(
    mut input: impl BufRead,
    mut take: impl FnMut(&[u8]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let flow = input::for_each_piece(&mut input, |piece| take(piece).map_or_else(Break, Continue));
    flow.map_err(Stop::Read)?.break_value().map_or(Ok(()), Err)
}

/// Gathers short writes. Longer ones pass through without a copy.
const GATHER_LEN: usize = 32 << 10;
