//! Copies records to their side once the judge has passed their end, in flat memory.

use std::io::{self, BufWriter, Write};
use std::mem;

use utf8scan_archive::Spool;

use crate::check::{Extent, Records};
use crate::input::View;

/// Gathers short writes. Longer ones pass through without a copy.
const GATHER_LEN: usize = 64 << 10;
/// The places of the outputs.
const GOOD: usize = 0;
const BAD: usize = 1;

pub struct Sorter<W: Write> {
    records: Records,
    outputs: [BufWriter<W>; 2],
    /// All before this offset is written, or is in `undecided`.
    taken: u64,
    /// Whether `taken` is within quotes.
    is_quoted: bool,
    /// Whether the record that goes on at `taken` is bad.
    is_bad: bool,
    /// The start of that record, if it is good so far.
    undecided: Spool,
    bad_count: u64,
}

impl<W: Write> Sorter<W> {
    pub fn new(records: Records, outputs: [W; 2]) -> Self {
        let outputs = outputs.map(|output| BufWriter::with_capacity(GATHER_LEN, output));
        let (taken, is_quoted, is_bad, undecided, bad_count) = Default::default();
        Self { records, outputs, taken, is_quoted, is_bad, undecided, bad_count }
    }

    /// Takes the good records before `start`, and counts the one there as bad.
    pub fn reject(&mut self, view: View<'_>, start: u64, judged: &Extent) -> io::Result<()> {
        self.take_until(view, start, judged)?;
        (self.is_bad, self.bad_count) = (true, self.bad_count + 1);
        self.decide(BAD)
    }

    /// Takes the rest of what has been `judged`, which has no further finding.
    pub fn accept(&mut self, view: View<'_>, judged: &Extent) -> io::Result<()> {
        self.take_until(view, judged.records(self.records).next_start, judged)?;
        self.undecided.write_all(view.get(self.taken..judged.end))?;
        (self.taken, self.is_quoted) = (judged.end, judged.quotes.is_odd);
        Ok(())
    }

    /// Takes the last record, which is bad if it `is_unclosed`, and returns how many were.
    pub fn finish(mut self, is_unclosed: bool) -> io::Result<u64> {
        self.decide(if is_unclosed { BAD } else { GOOD })?;
        self.outputs.iter_mut().try_for_each(Write::flush)?;
        Ok(self.bad_count + u64::from(is_unclosed && !self.is_bad))
    }

    /// Takes the rest of a bad record, and then good ones up to the record at `start`.
    fn take_until(&mut self, view: View<'_>, start: u64, judged: &Extent) -> io::Result<()> {
        if self.is_bad {
            let bytes = view.get(self.taken..judged.end);
            let rest_len = self.records.rest_len(bytes, self.is_quoted);
            self.is_bad = rest_len.is_none();
            self.take(BAD, &bytes[..rest_len.unwrap_or(bytes.len())])?;
        }
        if start > self.taken {
            self.decide(GOOD)?;
            self.take(GOOD, view.get(self.taken..start))?;
        }
        Ok(())
    }

    fn take(&mut self, side: usize, bytes: &[u8]) -> io::Result<()> {
        (self.taken, self.is_quoted) = (self.taken + bytes.len() as u64, false);
        self.outputs[side].write_all(bytes)
    }

    fn decide(&mut self, side: usize) -> io::Result<()> {
        if self.undecided.size() > 0 {
            let mut start = mem::take(&mut self.undecided).finish().reader_from(0);
            io::copy(&mut start, &mut self.outputs[side])?;
        }
        Ok(())
    }
}
