//! The part of an input that gets scored.
//!
//! Encodings that keep ASCII as it is differ only around the bytes above it. So the sample is a
//! row of excerpts: each a run of such bytes, with one ASCII byte before it and three after (the
//! first of which may be a trail byte). It decodes in exactly the encodings that the input does.

use crate::model::ascii_cost;

/// The length at which the sample is first scored, and the length to which it can then grow.
pub(crate) const FIRST_LEN: usize = 256;
const MAX_LEN: usize = 2048;
/// Ends the sampling of an input that repeats itself.
const MAX_EXCERPTS: usize = 2048;
/// Of the ASCII between excerpts, this much is costed, to tell text from UTF-16 and from noise.
const MAX_OMITTED: usize = 4096;
/// So many [`Sample::high_bytes`] do not fit a multi-byte encoding by accident.
pub(crate) const NO_ACCIDENT: usize = 32;
/// The ASCII bytes that an excerpt takes after its run.
const TRAILING: u8 = 3;

#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub(crate) bytes: Vec<u8>,
    /// The length and the cost of the ASCII that is not in `bytes`.
    pub(crate) omitted_len: usize,
    pub(crate) omitted_cost: i32,
    /// Where the unfinished excerpt starts, and how many ASCII bytes it still takes.
    open: Option<(usize, u8)>,
    /// The last byte, if it is not in the sample: it goes in if an excerpt comes next.
    context: Option<u8>,
    /// Sorted hashes of the excerpts. A name that fills a column is evidence only once.
    seen: Vec<u64>,
    excerpts: usize,
    has_grown: bool,
}

impl Sample {
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() >= if self.has_grown { MAX_LEN } else { FIRST_LEN }
            || self.excerpts >= MAX_EXCERPTS
    }

    /// Makes room for more, if it can.
    pub(crate) fn grow(&mut self) -> bool {
        self.has_grown = true;
        !self.is_full()
    }

    /// Takes bytes until it is full, and returns the others.
    pub(crate) fn fill<'a>(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        while !self.is_full() {
            input = self.skip_ascii(input);
            let Some((&byte, rest)) = input.split_first() else { break };
            input = rest;
            // Words are excerpts of their own, so that a list of one word is not many.
            if let (Some((start, owed)), Some(&gap @ ..b'0')) = (self.open, self.bytes.last())
                && owed == TRAILING - 1
                && !byte.is_ascii()
            {
                self.context = self.drop_if_seen(start, self.bytes.len()).then_some(gap);
                self.open = None;
            }
            let (start, owed) = self.open.unwrap_or_else(|| {
                self.bytes.reserve((rest.len() + 2).min(FIRST_LEN));
                let start = self.bytes.len();
                self.bytes.extend(self.context.take());
                (start, TRAILING)
            });
            self.bytes.push(byte);
            let owed = if byte.is_ascii() { owed - 1 } else { TRAILING };
            self.open = (owed > 0).then_some((start, owed));
            if owed == 0 && self.drop_if_seen(start, self.bytes.len() - 2) {
                self.context = Some(byte);
            }
        }
        input
    }

    /// Passes over ASCII that no excerpt needs, and returns the rest.
    pub(crate) fn skip_ascii<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        if self.open.is_some() {
            return input;
        }
        let (ascii, rest) = input.split_at(ascii_len(input));
        if let Some((&last, others)) = ascii.split_last() {
            self.omit_context();
            self.omit(others);
            self.context = Some(last);
        }
        rest
    }

    /// Accounts for the last byte, once no excerpt can start after it.
    pub(crate) fn omit_context(&mut self) {
        let context = self.context.take();
        self.omit(context.as_slice());
    }

    fn omit(&mut self, ascii: &[u8]) {
        let costed = &ascii[..ascii.len().min(MAX_OMITTED - self.omitted_len)];
        self.omitted_len += costed.len();
        self.omitted_cost += costed.iter().map(|&byte| ascii_cost(byte)).sum::<i32>();
    }

    /// Drops the last excerpt, which begins at `start`, if an earlier one was the same up to `end`.
    fn drop_if_seen(&mut self, start: usize, end: usize) -> bool {
        self.excerpts += 1;
        let digits_alike =
            self.bytes[start..end].iter().map(|&b| if b.is_ascii_digit() { b'0' } else { b });
        let hash = digits_alike.fold(0, |hash, byte| mix(hash, byte.into()));
        let place = self.seen.binary_search(&hash);
        match place {
            Ok(_) => self.bytes.truncate(start),
            Err(place) => self.seen.insert(place, hash),
        }
        place.is_ok()
    }

    /// How many bytes the costs of readings stand for.
    pub(crate) fn covered(&self) -> usize {
        self.bytes.len() + self.omitted_len
    }

    /// Whether the input is no more than a record with a word or two beyond ASCII.
    pub(crate) fn is_a_few_letters(&self) -> bool {
        self.covered() < 72 && self.high_bytes() < 10
    }

    /// How many of its bytes are not ASCII.
    pub(crate) fn high_bytes(&self) -> usize {
        beyond_ascii(&self.bytes) as usize
    }
}

/// How many of `bytes` are not ASCII.
#[inline]
pub fn beyond_ascii(bytes: &[u8]) -> u64 {
    count_from(0x80, bytes) as u64
}

/// How many of `bytes` are `least` or more. Summing in bytes, without a branch, makes it vector code.
#[inline]
pub(crate) fn count_from(least: u8, bytes: &[u8]) -> usize {
    let of_run = |run: &[u8]| run.iter().map(|&byte| u8::from(byte >= least)).sum::<u8>();
    bytes.chunks(192).map(|run| usize::from(of_run(run))).sum()
}

/// How many bytes of ASCII `bytes` start with.
fn ascii_len(bytes: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let short = encoding_rs::Encoding::ascii_valid_up_to;
    let start = short(&bytes[..bytes.len().min(BLOCK)]);
    if start < BLOCK {
        return start;
    }
    // With one branch a block, gigabytes of ASCII pass several times as fast.
    let is_ascii = |block: &&[u8; BLOCK]| block.iter().fold(0, |bits, byte| bits | byte) < 0x80;
    let skipped = BLOCK * bytes.as_chunks().0.iter().take_while(is_ascii).count();
    skipped + short(&bytes[skipped..])
}

/// One step of a quick hash.
pub(crate) fn mix(hash: u64, value: u32) -> u64 {
    (hash.rotate_left(23) ^ u64::from(value)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
