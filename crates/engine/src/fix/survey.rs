//! What one pass learns of a text.

use std::ops::ControlFlow::{Break, Continue};

use utf8scan_detect::{
    Agreement, Detection, Detector, Encoding, HEAD_LEN, beyond_ascii, cesu8, declarations_in,
    detect_among, detect_start, ill_formed_lines, wide_encoding,
};

use super::blocks::{Block, for_each_block};
use super::{Error, Place, Reason, Refusal};
use crate::{BOM, Input, check::Ends};

const ESCAPE: u8 = 0x1B;

/// What is known of a text, or of its start if that has shown enough.
#[derive(Default)]
pub struct Survey {
    /// Its first [`HEAD_LEN`] bytes.
    pub head: Vec<u8>,
    pub size: u64,
    /// Its first lines that are not UTF-8, up to about [`HEAD_LEN`] bytes.
    pub bad_lines: Vec<u8>,
    pub first_error: Option<Place>,
    /// How many bytes beyond ASCII are in bad lines and in the others, until it is full.
    pub bad_len: u64,
    pub utf8_len: u64,
    pub has_escape: bool,
    /// Its first line of UTF-16, if it is well-formed that far.
    pub wide_line: Option<Refusal>,
    /// What it is as a whole, if it was surveyed [with that](Self::with_detection).
    pub detection: Detection,
}

impl Survey {
    /// Reads `input` until `has_enough`, which also sees each block and whether it is well-formed.
    pub fn of(
        input: &mut Input<'_>,
        mut has_enough: impl FnMut(&Self, &Block<'_>, bool) -> bool,
    ) -> Result<Self, Error> {
        let (mut survey, mut all_lines) = (Self::default(), 0);
        let count = |Block { bytes, .. }: &Block<'_>| {
            let error = utf8scan::from_utf8(bytes).err().map(|error| error.valid_up_to());
            let has_nul_or_escape = memchr::memchr2(0, ESCAPE, bytes).is_some();
            (error, has_nul_or_escape, beyond_ascii(bytes), Ends::of_lines(bytes).count)
        };
        input.spool()?;
        for_each_block(input, 0, (Encoding::UTF_8, false), count, |block, counts| {
            let ((error, has_nul_or_escape, high, lines), bytes) = (counts, &*block.bytes);
            if block.is_first {
                survey.head = bytes[..bytes.len().min(HEAD_LEN)].to_vec();
            }
            if let Some(at) = error.filter(|_| survey.is_well_formed()) {
                let place = block.place(at, Encoding::UTF_8);
                survey.first_error = Some(Place { line: all_lines + place.line, ..place });
            }
            if !survey.is_full() {
                survey.utf8_len += high;
                survey.add_bad_lines(if error.is_some() { bytes } else { &[] });
            }
            if has_nul_or_escape && survey.is_well_formed() && survey.wide_line.is_none() {
                survey.has_escape |= bytes.contains(&ESCAPE);
                let found = Agreement::new(Encoding::UTF_8, &[]).check(bytes, block.offset);
                let refusal = found.map(|found| block.disagreement(found, Encoding::UTF_8));
                survey.wide_line = refusal.map(|refusal| refusal.below(all_lines));
            }
            (all_lines, survey.size) = (all_lines + lines, survey.size + bytes.len() as u64);
            Ok(if has_enough(&survey, block, error.is_none()) { Break(()) } else { Continue(()) })
        })?;
        Ok(survey)
    }

    /// Also detects among `field`. It reads for as long as the rest could change the answer in a way
    /// that the second pass would miss, which it cannot if the encoding `is_given`.
    pub fn with_detection(
        input: &mut Input<'_>,
        field: &[Encoding],
        is_given: bool,
    ) -> Result<Self, Error> {
        let (mut detector, mut is_whole, mut is_settled) = (Detector::among(field), false, None);
        let survey = Self::of(input, |survey, block, is_valid| {
            if !(is_valid && detector.has_enough()) {
                detector.push(&block.bytes);
            }
            // Single-byte encodings decode almost anything, and may differ in one late letter.
            let settles = || {
                let it = detect_among(&survey.bad_lines, field);
                it.is_safe_to_rewrite() && !it.encoding().is_some_and(Encoding::is_single_byte)
            };
            is_whole = block.is_last;
            is_whole
                || survey.wide_mark().is_some()
                || survey.is_full() && (is_given || *is_settled.get_or_insert_with(settles))
        })?;
        let detection = if is_whole { detector.finish() } else { detector.finish_cut() };
        Ok(Self { detection, ..survey })
    }

    fn add_bad_lines(&mut self, bytes: &[u8]) {
        let bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
        for line in ill_formed_lines(bytes).map(|line| &bytes[line]) {
            self.bad_lines.extend_from_slice(if self.is_full() { &[] } else { line });
            self.bad_len += beyond_ascii(line);
            self.utf8_len -= beyond_ascii(line);
        }
    }

    pub fn is_well_formed(&self) -> bool {
        self.bad_lines.is_empty()
    }

    /// Whether it has all the bad lines that it wants.
    pub fn is_full(&self) -> bool {
        self.bad_lines.len() >= HEAD_LEN
    }

    /// What the head is, among `encodings`.
    pub fn detect_head(&self, encodings: &[Encoding]) -> Detection {
        detect_start(&self.head, encodings, self.size == self.head.len() as u64)
    }

    /// What `fallback` would read of the bad lines, or all those that stay bad if there is none.
    pub fn legacy_text(&self, cesu8: bool, fallback: Option<Encoding>) -> Vec<u8> {
        let joined = cesu8.then(|| cesu8::join_pairs(&self.bad_lines, fallback.is_some()).0);
        let bytes = joined.as_ref().unwrap_or(&self.bad_lines);
        let parts = match fallback {
            Some(fallback) => Agreement::new(fallback, &[]).legacy_parts(bytes),
            None => ill_formed_lines(bytes).collect(),
        };
        parts.into_iter().flat_map(|part| &bytes[part]).copied().collect()
    }

    /// UTF-16 or UTF-32, if the text starts with the byte order mark of one.
    pub fn wide_mark(&self) -> Option<Encoding> {
        Encoding::for_bom(&self.head).map(|(marked, _)| marked).filter(|&it| it != Encoding::UTF_8)
    }

    /// UTF-16 or UTF-32, if the head is that. Its lines do not end where the survey's do.
    pub fn wide_encoding(&self) -> Option<Encoding> {
        self.wide_mark().or_else(|| wide_encoding(&self.head))
    }

    /// The refusal of a text whose parts have encodings of their own.
    pub fn parts(&self, encoding: Encoding) -> Option<Refusal> {
        let found = declarations_in(encoding, &self.head).into_iter().find(|it| !it.governs_file());
        found.map(|found| Refusal::new(Reason::Parts(found.into())))
    }
}
