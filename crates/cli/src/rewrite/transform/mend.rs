//! Makes bytes well-formed by changing only those that are not.

use std::io::{self, BufRead, BufWriter, Write};

use utf8scan::{Piece, Profile, Scanner};
use utf8scan_detect::Encoding;
use utf8scan_scalar::is_continuation;

use super::fallback::Fallback;
use super::pairs::PairJoiner;
use super::{GATHER_LEN, Stop, for_each_piece};

const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

const MAX_CONTINUATIONS: usize = 3;

/// With an error in every so many bytes of its start, a piece is mended in bulk.
const CROWDED: usize = 32;
const START_LEN: usize = 2048;

/// What to try before an ill-formed sequence becomes U+FFFD.
#[derive(Clone, Debug, Default)]
pub struct Mending {
    cesu8: bool,
    fallback: Option<Fallback>,
}

impl Mending {
    /// With `cesu8`, surrogate pairs and `C0 80` become their characters. Other ill-formed bytes
    /// are read one by one in `fallback`, so that must be a single-byte encoding.
    pub fn new(cesu8: bool, fallback: Option<Encoding>) -> Self {
        Self {
            cesu8,
            fallback: fallback.and_then(Encoding::single_byte_characters).map(Fallback::new),
        }
    }
}

/// How many ill-formed bytes went each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mended {
    /// Read as CESU-8.
    pub cesu8: u64,
    /// Read in the fallback encoding.
    pub fallback: u64,
    /// Lost to U+FFFD.
    pub replaced: u64,
}

impl Mended {
    /// How many bytes were ill-formed.
    pub fn total(&self) -> u64 {
        self.cesu8 + self.fallback + self.replaced
    }
}

/// Copies `input` to `output`, which is always well-formed.
pub fn mend<'a>(
    input: impl BufRead,
    how: &'a Mending,
    output: &'a mut dyn Write,
) -> Result<Mended, Stop> {
    let mut mender = Mender {
        fallback: how.fallback.as_ref(),
        output: BufWriter::with_capacity(GATHER_LEN, output),
        mended: Mended::default(),
    };
    let mut scanner = Scanner::new(Profile::default());
    let mut pairs = PairJoiner::default();
    for_each_piece(input, |bytes| {
        let bytes = if how.cesu8 { pairs.push(bytes) } else { bytes };
        let start = &bytes[..bytes.len().min(START_LEN)];
        let taken = match utf8scan::errors(start).nth(start.len() / CROWDED) {
            Some(_) => mender.take_crowd(&mut scanner, bytes),
            None => mender.scan(&mut scanner, bytes),
        };
        // What comes slowly down a pipe goes on at once.
        taken.and_then(|()| mender.output.flush()).map_err(Stop::Write)
    })?;
    mender
        .scan(&mut scanner, pairs.rest())
        .and_then(|()| mender.take_cut(&mut scanner))
        .and_then(|()| mender.output.flush())
        .map_err(Stop::Write)?;
    Ok(Mended { cesu8: pairs.bytes_read, ..mender.mended })
}

struct Mender<'a> {
    fallback: Option<&'a Fallback>,
    output: BufWriter<&'a mut dyn Write>,
    mended: Mended,
}

impl Mender<'_> {
    fn scan(&mut self, scanner: &mut Scanner, bytes: &[u8]) -> io::Result<()> {
        scanner.push(bytes, |piece| match piece {
            Piece::Valid(bytes) => self.output.write_all(bytes),
            Piece::Invalid(finding) => self.replace(finding.bytes()),
        })
    }

    fn take_cut(&mut self, scanner: &mut Scanner) -> io::Result<()> {
        scanner.finish().or_else(|finding| self.replace(finding.bytes()))
    }

    /// Replaces the errors of `bytes` in bulk. Only its ends, which may cut a character, are scanned.
    fn take_crowd(&mut self, scanner: &mut Scanner, bytes: &[u8]) -> io::Result<()> {
        let starts = |byte: &u8| !is_continuation(*byte);
        let reach = bytes.len().min(MAX_CONTINUATIONS);
        let start = bytes[..reach].iter().position(starts).unwrap_or(reach);
        let end =
            bytes.len() - bytes.iter().rev().take(reach).position(starts).map_or(0, |at| at + 1);
        self.scan(scanner, &bytes[..start])?;
        if start < end {
            self.take_cut(scanner)?;
            self.replace_all(&bytes[start..end])?;
        }
        self.scan(scanner, &bytes[end..])
    }

    /// Writes what stands for one maximal ill-formed subpart.
    #[inline]
    fn replace(&mut self, subpart: &[u8]) -> io::Result<()> {
        let Some(fallback) = self.fallback else {
            self.mended.replaced += subpart.len() as u64;
            return self.output.write_all(REPLACEMENT);
        };
        let mut bytes = subpart.iter();
        bytes
            .try_for_each(|&byte| self.output.write_all(fallback.mend_byte(byte, &mut self.mended)))
    }

    /// Writes what stands for `old`, whose ends cut no character.
    fn replace_all(&mut self, old: &[u8]) -> io::Result<()> {
        if let Some(fallback) = self.fallback {
            return self.output.write_all(&fallback.mend_all(old, &mut self.mended));
        }
        let new = utf8scan::from_utf8_lossy(old);
        let added = count_replacements(new.as_bytes()) - count_replacements(old);
        self.mended.replaced += (old.len() + added * REPLACEMENT.len() - new.len()) as u64;
        self.output.write_all(new.as_bytes())
    }
}

/// How many U+FFFD `bytes` hold. Summing in bytes, without a branch, makes it vector code.
fn count_replacements(bytes: &[u8]) -> usize {
    const RUN: usize = 192;
    let count_run = |start| {
        let shifted = |by| bytes.get(start + by..).unwrap_or_default().iter();
        let triples = shifted(0).zip(shifted(1)).zip(shifted(2)).take(RUN);
        let is_one = |((&a, &b), &c)| u8::from((a == 0xEF) & (b == 0xBF) & (c == 0xBD));
        usize::from(triples.map(is_one).sum::<u8>())
    };
    (0..bytes.len()).step_by(RUN).map(count_run).sum()
}
