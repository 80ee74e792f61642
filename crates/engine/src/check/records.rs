//! Where records end.
//!
//! In CSV, that is at an LF, a CRLF or a lone CR after an even number of quotes. PostgreSQL's COPY
//! has the same rule, which needs no knowledge of the separator: a doubled quote counts twice.

use memchr::{memchr, memchr_iter, memchr3_iter, memrchr};
use utf8scan_archive::is_compressed_extension;
use wide::u8x16;

use crate::name::Name;

const BLOCK_LEN: usize = 64;

/// How a text is cut into records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Records {
    /// At each LF.
    #[default]
    Lines,
    /// At each line break outside double quotes.
    Csv,
}

impl Records {
    /// CSV for a `.csv` or `.tsv` name in any case, compressed or not, and otherwise lines.
    pub fn of(name: &Name) -> Self {
        let name = name.members().last().map_or(name.path_bytes(), Vec::as_slice);
        let mut parts = name.rsplit(|&byte| byte == b'.');
        let last = parts.find(|part| !is_compressed_extension(part)).unwrap_or_default();
        let is_csv = last.eq_ignore_ascii_case(b"csv") || last.eq_ignore_ascii_case(b"tsv");
        if is_csv && parts.next().is_some() { Self::Csv } else { Self::Lines }
    }

    /// How many of `bytes` are left of the record that they start in, if it ends among them.
    pub(crate) fn rest_len(self, bytes: &[u8], mut is_quoted: bool) -> Option<usize> {
        let end = match self {
            Self::Lines => memchr(b'\n', bytes),
            Self::Csv => memchr3_iter(b'"', b'\r', b'\n', bytes).find(|&at| {
                is_quoted ^= bytes[at] == b'"';
                !is_quoted && bytes[at] != b'"'
            }),
        }?;
        Some(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 })
    }
}

/// The lines or records that end in a stretch of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends {
    /// How many there are.
    pub count: u64,
    /// The offset after the last of them, or 0 if there is none.
    pub next_start: u64,
}

impl Ends {
    /// The LFs of `bytes`, as if they started a text.
    #[inline(always)]
    pub(crate) fn of_lines(bytes: &[u8]) -> Self {
        // In another encoding, findings are a few bytes apart.
        if bytes.len() < 4 && bytes.iter().all(|&byte| byte != b'\n') {
            return Self::default();
        }
        memrchr(b'\n', bytes).map_or_else(Self::default, |last| Self {
            count: memchr_iter(b'\n', &bytes[..last]).count() as u64 + 1,
            next_start: last as u64 + 1,
        })
    }

    pub(super) fn extend(&mut self, next: Self) {
        self.count += next.count;
        self.next_start = self.next_start.max(next.next_start);
    }
}

/// The CSV records of a stretch, which may start within quotes or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quotes {
    /// If it starts outside quotes, and if within.
    pub ends: [Ends; 2],
    /// Whether it has an odd number of quotes.
    pub is_odd: bool,
}

impl Quotes {
    pub(super) fn extend(&mut self, next: &Self) {
        for (start, ends) in self.ends.iter_mut().enumerate() {
            ends.extend(next.ends[start ^ usize::from(self.is_odd)]);
        }
        self.is_odd ^= next.is_odd;
    }

    /// Takes in the `bytes` at `offset`.
    pub(super) fn push(&mut self, bytes: &[u8], offset: u64, mut follows_cr: bool) {
        let (blocks, rest) = bytes.as_chunks::<BLOCK_LEN>();
        let mut padded = [0; BLOCK_LEN];
        padded[..rest.len()].copy_from_slice(rest);
        // For either start, the last block that ends a record, and where it does.
        let mut last = [(0, 0u64); 2];
        for (index, block) in blocks.iter().chain([&padded]).enumerate() {
            let [quotes, crs, lfs] = [b'"', b'\r', b'\n'].map(|byte| places_of(byte, block));
            let odd = running_parity(quotes) ^ if self.is_odd { u64::MAX } else { 0 };
            // A CRLF counts at its CR, so that no byte needs to know the next.
            let counted = crs | lfs & !(crs << 1 | u64::from(follows_cr));
            for (start, unquoted) in [!odd, odd].into_iter().enumerate() {
                self.ends[start].count += u64::from((counted & unquoted).count_ones());
                let breaks = (crs | lfs) & unquoted;
                last[start] =
                    std::hint::select_unpredictable(breaks == 0, last[start], (index, breaks));
            }
            (self.is_odd, follows_cr) = (odd >> 63 == 1, crs >> 63 == 1);
        }
        for (ends, (index, breaks)) in self.ends.iter_mut().zip(last) {
            if let Some(place) = breaks.checked_ilog2() {
                ends.next_start = offset + (index * BLOCK_LEN) as u64 + u64::from(place) + 1;
            }
        }
    }
}

/// A bit for each byte of `block` that is `wanted`.
#[inline(always)]
fn places_of(wanted: u8, block: &[u8; BLOCK_LEN]) -> u64 {
    let places = |&lanes: &[u8; 16]| u8x16::from(lanes).simd_eq(u8x16::splat(wanted)).to_bitmask();
    block.as_chunks().0.iter().rfold(0, |later, lanes| later << 16 | u64::from(places(lanes)))
}

/// Each bit says whether an odd number of `bits` are set up to there.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}
