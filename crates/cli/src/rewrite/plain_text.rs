//! Keeps fixes away from what is not text, which any of them would ruin.

use std::io::{self, Write};

use utf8scan_engine::archive::sniff;

use super::{Mode, Stop};
use crate::rewrite::Content;

/// Refuses archives and the binary formats that have a name.
pub fn refuse_formats(content: &Content) -> Result<(), Stop> {
    sniff(content.head()).map_or(Ok(()), |format| Err(Stop::NotText(format.to_string())))
}

/// Runs `fix`, and refuses its output if that would replace what looks like binary data.
///
/// It is the output that is judged, because UTF-16 text is itself full of control bytes.
pub fn refuse_data<T>(
    mode: Mode,
    output: &mut dyn Write,
    fix: impl FnOnce(&mut dyn Write) -> Result<T, Stop>,
) -> Result<T, Stop> {
    if mode == Mode::Copy {
        return fix(output);
    }
    let mut census = Census { output, bytes: 0, runs: 0 };
    let fixed = fix(&mut census)?;
    let way_out = match mode {
        Mode::ReplaceFound if census.is_dense() => return Err(Stop::NotText("binary data".into())),
        Mode::ReplaceFound if census.runs > 0 => "name it on the command line",
        _ if census.is_dense() => "write a fixed copy with -o",
        _ => return Ok(fixed),
    };
    Err(Stop::Refused(format!("its control bytes suggest binary data; if it is text, {way_out}")))
}

/// Counts the runs of control bytes on their way to `output`.
struct Census<'a> {
    output: &'a mut dyn Write,
    bytes: u64,
    runs: u64,
}

impl Census<'_> {
    /// Whether there are more than damaged text has, such as the NULs that a crash leaves in a log.
    fn is_dense(&self) -> bool {
        self.runs >= 3 && self.runs * 100 > self.bytes
    }
}

impl Write for Census<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write_all(bytes)?;
        self.bytes += bytes.len() as u64;
        // Without an early exit, this test becomes vector code.
        if bytes.iter().fold(false, |any, &byte| any | is_foreign_to_text(byte)) {
            let runs = bytes.split(|&byte| !is_foreign_to_text(byte)).filter(|run| !run.is_empty());
            self.runs += runs.count() as u64;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// The controls that are neither layout, terminal codes, DOS's end mark nor field separators.
fn is_foreign_to_text(byte: u8) -> bool {
    matches!(byte, 0x00 | 0x02..=0x06 | 0x10..=0x19)
}
