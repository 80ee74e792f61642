//! Sorts lines into good and bad.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use memchr::{memchr, memchr_iter, memrchr};
use utf8scan::{Piece, Profile, Scanner};
use utf8scan_scalar::walk;

use super::{GATHER_LEN, Stop, copy, for_each_piece};

/// How much of an unfinished line is kept in memory.
const SPILL_LEN: usize = 1 << 20;

/// How many steps of [`walk`] are near the start of a line.
const NEAR: usize = 16;

/// How many lines went each way. A last line counts also without its LF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    /// Lines that the profile accepts.
    pub good: u64,
    /// The others.
    pub bad: u64,
}

/// Copies each line of `input`, byte for byte, to `good` if `profile` accepts it, or else to `bad`.
pub fn sort_lines<'a>(
    input: impl BufRead,
    profile: Profile,
    good: &'a mut dyn Write,
    bad: &'a mut dyn Write,
) -> Result<LineCounts, Stop> {
    let mut sorter = Sorter {
        good: BufWriter::with_capacity(GATHER_LEN, good),
        bad: BufWriter::with_capacity(GATHER_LEN, bad),
        undecided: Undecided::default(),
        in_bad_line: false,
        counts: LineCounts::default(),
    };
    let (mut scanner, mut scanned) = (Scanner::new(profile), 0);
    for_each_piece(input, |mut bytes| {
        // The rest of a bad line needs no scan, so a new one starts after it.
        while let Some(bad) = sorter.take_until_bad(&mut scanner, scanned, bytes)? {
            let end = memchr(b'\n', &bytes[bad..]).map_or(bytes.len(), |at| bad + at + 1);
            sorter.take_bad(&bytes[bad..end])?;
            (scanner, scanned, bytes) = (Scanner::new(profile), 0, &bytes[end..]);
            if matches!(profile, Profile::Strict(_)) {
                bytes = sorter.take_ill_formed_lines(bytes)?;
            }
        }
        scanned += bytes.len() as u64;
        Ok(())
    })?;
    scanner.finish().or_else(|finding| sorter.take_bad(finding.bytes()))?;
    sorter.finish()
}

struct Sorter<'a> {
    good: BufWriter<&'a mut dyn Write>,
    bad: BufWriter<&'a mut dyn Write>,
    undecided: Undecided,
    in_bad_line: bool,
    counts: LineCounts,
}

impl Sorter<'_> {
    /// Takes `bytes` up to the first finding that starts in them, and says where that is. The
    /// scanner has had `scanned` bytes before.
    fn take_until_bad(
        &mut self,
        scanner: &mut Scanner,
        scanned: u64,
        bytes: &[u8],
    ) -> Result<Option<usize>, Stop> {
        enum Halt {
            BadAt(usize),
            Failed(Stop),
        }
        let pushed = scanner.push(bytes, |piece| match piece {
            Piece::Valid(valid) => self.pass(valid).map_err(Halt::Failed),
            Piece::Invalid(finding) => match finding.offset().checked_sub(scanned) {
                Some(at) => Err(Halt::BadAt(at as usize)),
                None => self.take_bad(finding.bytes()).map_err(Halt::Failed),
            },
        });
        match pushed {
            Ok(()) => Ok(None),
            Err(Halt::BadAt(at)) => Ok(Some(at)),
            Err(Halt::Failed(stop)) => Err(stop),
        }
    }

    /// Takes the whole lines that `bytes` start with, for as long as each has an error near its
    /// start, and returns the rest. Bad lines come in runs, and this is quicker than a scan of each.
    fn take_ill_formed_lines<'b>(&mut self, bytes: &'b [u8]) -> Result<&'b [u8], Stop> {
        let mut taken = 0;
        for end in memchr_iter(b'\n', bytes) {
            if walk(&bytes[taken..=end], NEAR).is_ok() {
                break;
            }
            taken = end + 1;
            self.counts.bad += 1;
        }
        self.bad.write_all(&bytes[..taken]).map_err(Stop::Write)?;
        Ok(&bytes[taken..])
    }

    /// Takes bytes that make their line bad.
    fn take_bad(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        if !self.in_bad_line {
            self.in_bad_line = true;
            self.counts.bad += 1;
            self.undecided.drain_into(&mut self.bad)?;
        }
        self.pass(bytes)
    }

    /// Takes bytes that do not change the verdict on their lines.
    #[inline]
    fn pass(&mut self, mut bytes: &[u8]) -> Result<(), Stop> {
        if self.in_bad_line {
            let Some(end) = memchr(b'\n', bytes) else {
                return self.bad.write_all(bytes).map_err(Stop::Write);
            };
            self.bad.write_all(&bytes[..=end]).map_err(Stop::Write)?;
            self.in_bad_line = false;
            bytes = &bytes[end + 1..];
        }
        if let Some(end) = memrchr(b'\n', bytes) {
            self.undecided.drain_into(&mut self.good)?;
            self.good.write_all(&bytes[..=end]).map_err(Stop::Write)?;
            self.counts.good += memchr_iter(b'\n', bytes).count() as u64;
            bytes = &bytes[end + 1..];
        }
        self.undecided.push(bytes).map_err(Stop::Read)
    }

    fn finish(mut self) -> Result<LineCounts, Stop> {
        self.counts.good += u64::from(!self.undecided.recent.is_empty());
        self.undecided.drain_into(&mut self.good)?;
        self.good.flush().and_then(|()| self.bad.flush()).map_err(Stop::Write)?;
        Ok(self.counts)
    }
}

/// The start of a line that is good so far.
#[derive(Default)]
struct Undecided {
    spilled: Option<File>,
    /// What follows `spilled`. It is empty only if the line is.
    recent: Vec<u8>,
}

impl Undecided {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.recent.len() >= SPILL_LEN && !bytes.is_empty() {
            let file = self.spilled.take().map_or_else(tempfile::tempfile, Ok)?;
            self.spilled.insert(file).write_all(&self.recent)?;
            self.recent.clear();
        }
        self.recent.extend_from_slice(bytes);
        Ok(())
    }

    fn drain_into(&mut self, output: &mut impl Write) -> Result<(), Stop> {
        if let Some(mut file) = self.spilled.take() {
            file.rewind().map_err(Stop::Read)?;
            copy(BufReader::with_capacity(SPILL_LEN, file), output)?;
        }
        output.write_all(&self.recent).map_err(Stop::Write)?;
        self.recent.clear();
        Ok(())
    }
}
