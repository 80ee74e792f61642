//! Copies records to their side once the judge has passed their end, in flat memory.

use std::io::{self, BufWriter, Write};
use std::mem;

use utf8scan::parallel::View;
use utf8scan_archive::Spool;

use crate::check::{Extent, Records};

/// Gathers short writes. Longer ones pass through without a copy.
const GATHER_LEN: usize = 64 << 10;
/// The places of the outputs.
const GOOD: usize = 0;
const BAD: usize = 1;

/// What was sorted. A last record counts also without its line break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorted {
    /// What the records were.
    pub records: Records,
    /// How many have no finding.
    pub good: u64,
    /// How many have.
    pub bad: u64,
    /// Whether the first is among those. In CSV, that is the header.
    pub is_first_bad: bool,
    /// Their decompressed size.
    pub size: u64,
}

pub struct Sorter<W: Write> {
    sorted: Sorted,
    outputs: [BufWriter<W>; 2],
    /// All before this offset is written, or is in `undecided`.
    taken: u64,
    /// Whether `taken` is within quotes.
    is_quoted: bool,
    /// Whether the record that goes on at `taken` is bad.
    is_bad: bool,
    /// The start of that record, if it is good so far.
    undecided: Spool,
}

impl<W: Write> Sorter<W> {
    pub fn new(records: Records, outputs: [W; 2]) -> Self {
        let outputs = outputs.map(|output| BufWriter::with_capacity(GATHER_LEN, output));
        let (sorted, undecided) = (Sorted { records, ..Sorted::default() }, Spool::default());
        Self { sorted, outputs, taken: 0, is_quoted: false, is_bad: false, undecided }
    }

    /// Takes the good records before `start`, and counts the one there as bad.
    pub fn reject(&mut self, view: View<'_>, start: u64, judged: &Extent) -> io::Result<()> {
        self.take_until(view, start, judged)?;
        (self.is_bad, self.sorted.bad) = (true, self.sorted.bad + 1);
        self.sorted.is_first_bad |= start == 0;
        self.decide(BAD)
    }

    /// Takes the rest of what has been `judged`, which has no further finding.
    pub fn accept(&mut self, view: View<'_>, judged: &Extent) -> io::Result<()> {
        self.take_until(view, judged.records(self.sorted.records).next_start, judged)?;
        self.undecided.write_all(view.get(self.taken..judged.end))?;
        (self.taken, self.is_quoted) = (judged.end, judged.quotes.is_odd);
        Ok(())
    }

    /// Takes the last record of the `whole` text, which is bad if a quote is left open.
    pub fn finish(mut self, whole: &Extent) -> io::Result<Sorted> {
        self.decide(if whole.quotes.is_odd { BAD } else { GOOD })?;
        self.outputs.iter_mut().try_for_each(Write::flush)?;
        let ended = whole.records(self.sorted.records);
        let bad = self.sorted.bad + u64::from(whole.quotes.is_odd && !self.is_bad);
        let good = ended.count + u64::from(whole.end > ended.next_start) - bad;
        Ok(Sorted { good, bad, size: whole.end, ..self.sorted })
    }

    /// Takes the rest of a bad record, and then good ones up to the record at `start`.
    fn take_until(&mut self, view: View<'_>, start: u64, judged: &Extent) -> io::Result<()> {
        if self.is_bad {
            let bytes = view.get(self.taken..judged.end);
            let rest_len = self.sorted.records.rest_len(bytes, self.is_quoted);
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
