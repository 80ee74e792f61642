//! What one pass learns of a text.

use std::ops::ControlFlow::{Break, Continue};

use utf8scan_archive::Input;
use utf8scan_detect::{
    Agreement, Declaration, Decoder, Detection, Detector, Encoding, HEAD_LEN, declarations, detect,
    ill_formed_lines,
};

use super::blocks::{Block, count_lines, for_each_block};
use super::outcome::Error;
use super::refusal::{Place, Reason, Refusal};
use crate::{BOM, cesu8};

const ESCAPE: u8 = 0x1B;

/// What is known of a text, or of its start if that has shown enough.
#[derive(Default)]
pub(super) struct Survey {
    /// Its first [`HEAD_LEN`] bytes.
    pub(super) head: Vec<u8>,
    pub(super) size: u64,
    lines: u64,
    /// Its first lines that are not UTF-8, up to about [`HEAD_LEN`] bytes.
    pub(super) bad_lines: Vec<u8>,
    pub(super) first_error: Option<Place>,
    /// How many bytes beyond ASCII are in bad lines and in the others, until it is full.
    pub(super) bad_len: u64,
    pub(super) utf8_len: u64,
    pub(super) has_escape: bool,
    /// Its first line of UTF-16, if it is well-formed that far.
    pub(super) wide_line: Option<Refusal>,
}

/// What any thread can count in a block.
struct Census {
    first_error: Option<usize>,
    has_nul_or_escape: bool,
    beyond_ascii: u64,
    lines: u64,
}

impl Census {
    fn of(Block { bytes, .. }: &Block<'_>) -> Self {
        Self {
            first_error: utf8scan::from_utf8(bytes).err().map(|error| error.valid_up_to()),
            has_nul_or_escape: memchr::memchr2(0, ESCAPE, bytes).is_some(),
            beyond_ascii: beyond_ascii(bytes),
            lines: count_lines(bytes),
        }
    }
}

impl Survey {
    /// Reads `input` until `has_enough`, which also sees each block and whether it is well-formed.
    pub(super) fn of(
        input: &mut Input<'_>,
        mut has_enough: impl FnMut(&Self, &Block<'_>, bool) -> bool,
    ) -> Result<Self, Error> {
        let mut survey = Self::default();
        for_each_block(input, 0, Encoding::UTF_8, Census::of, |block, census| {
            survey.add(block, &census);
            let is_valid = census.first_error.is_none();
            Ok(if has_enough(&survey, block, is_valid) { Break(()) } else { Continue(()) })
        })?;
        Ok(survey)
    }

    fn add(&mut self, block: &Block<'_>, census: &Census) {
        if block.is_first {
            self.head = block.bytes[..block.bytes.len().min(HEAD_LEN)].to_vec();
        }
        if let Some(at) = census.first_error.filter(|_| self.first_error.is_none()) {
            let Place { line, offset } = block.place(at, Encoding::UTF_8);
            self.first_error = Some(Place { line: self.lines + line, offset });
        }
        if !self.is_full() {
            let unmarked = block.bytes.strip_prefix(BOM).unwrap_or(block.bytes);
            let bytes = if census.first_error.is_some() { unmarked } else { &[] };
            self.utf8_len += census.beyond_ascii;
            for line in ill_formed_lines(bytes).map(|line| &bytes[line]) {
                self.bad_lines.extend_from_slice(if self.is_full() { &[] } else { line });
                self.bad_len += beyond_ascii(line);
                self.utf8_len -= beyond_ascii(line);
            }
        }
        if census.has_nul_or_escape && self.is_well_formed() && self.wide_line.is_none() {
            self.has_escape |= block.bytes.contains(&ESCAPE);
            let found = Agreement::new(Encoding::UTF_8, &[]).check(block.bytes, block.offset);
            let refusal = found.map(|found| block.disagreement(&found, Encoding::UTF_8));
            self.wide_line = refusal.map(|refusal| refusal.below(self.lines));
        }
        self.lines += census.lines;
        self.size += block.bytes.len() as u64;
    }

    pub(super) fn is_well_formed(&self) -> bool {
        self.bad_lines.is_empty()
    }

    /// Whether it has all the bad lines that it wants.
    pub(super) fn is_full(&self) -> bool {
        self.bad_lines.len() >= HEAD_LEN
    }

    /// What the head is, among `encodings`.
    pub(super) fn detect_head(&self, encodings: &[Encoding]) -> Detection {
        let mut detector = Detector::among(encodings);
        detector.push(&self.head);
        if self.size > self.head.len() as u64 { detector.finish_cut() } else { detector.finish() }
    }

    /// What the head is or, if that is well-formed, the bad lines.
    pub(super) fn detect_text(&self) -> Detection {
        if utf8scan::is_valid(&self.head) { detect(&self.bad_lines) } else { self.detect_head(&[]) }
    }

    /// Some of the text, without the bytes that `encoding` cannot decode.
    pub(super) fn decodable_sample(&self, encoding: Encoding) -> Vec<u8> {
        let sample = if encoding.is_ascii_compatible() { &self.bad_lines } else { &self.head };
        let (mut kept, mut from) = (Vec::new(), 0);
        Decoder::new(encoding).decode_lossy(sample, true, &mut Vec::new(), |error| {
            kept.extend_from_slice(&sample[from..error.bytes.start as usize]);
            from = error.bytes.end as usize;
        });
        [&kept, &sample[from..]].concat()
    }

    /// What `fallback` would read of the bad lines, or all those that stay bad if there is none.
    pub(super) fn legacy_text(&self, cesu8: bool, fallback: Option<Encoding>) -> Vec<u8> {
        let joined = cesu8.then(|| cesu8::join_pairs(&self.bad_lines).0);
        let bytes = joined.as_ref().unwrap_or(&self.bad_lines);
        let parts = match fallback {
            Some(fallback) => Agreement::new(fallback, &[]).legacy_parts(bytes),
            None => ill_formed_lines(bytes).collect(),
        };
        parts.into_iter().flat_map(|part| &bytes[part]).copied().collect()
    }

    /// UTF-16 or UTF-32, if the head is clearly that. Its lines do not end where the survey's do.
    pub(super) fn wide_encoding(&self) -> Option<Encoding> {
        let marked = Encoding::for_bom(&self.head).map(|(marked, _)| marked);
        let detected =
            || Some(self.detect_head(&[])).filter(|head| !head.is_ambiguous())?.encoding();
        marked.or_else(detected).filter(|encoding| encoding.is_utf16() || encoding.is_utf32())
    }

    /// The labels in the head, if that is in `encoding`.
    pub(super) fn declarations(&self, encoding: Encoding) -> Vec<Declaration> {
        match encoding.is_ascii_compatible() {
            true => declarations(&self.head).collect(),
            false => declarations(encoding.decode_lossy(&self.head).as_bytes()).collect(),
        }
    }

    /// Refuses a text whose parts have encodings of their own.
    pub(super) fn refuse_parts(&self, encoding: Encoding) -> Result<(), Refusal> {
        let found = self.declarations(encoding).into_iter().find(|found| !found.governs_file());
        found.map_or(Ok(()), |found| Err(Refusal::new(Reason::Parts(found))))
    }
}

/// Summing in bytes, without a branch, makes it vector code.
pub(super) fn beyond_ascii(bytes: &[u8]) -> u64 {
    bytes.chunks(192).map(|run| u64::from(run.iter().map(|byte| byte >> 7).sum::<u8>())).sum()
}
