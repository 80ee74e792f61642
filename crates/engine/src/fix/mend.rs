//! Repairs one block.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use utf8scan_detect::{Agreement, Decoder, Encoding, Label};

use super::blocks::{Block, Piece, count_lines};
use super::options::Repair;
use super::refusal::{Place, Reason, Refusal};
use super::survey::beyond_ascii;
use crate::cesu8;

pub(super) struct Mending {
    options: Repair,
    fallback: Option<(Label, Agreement)>,
    /// The offset of the first block that disagrees. Only that one is reported.
    disagrees_at: AtomicU64,
}

impl Mending {
    pub(super) fn new(options: Repair) -> Self {
        let label = options.fallback.map(|fallback| fallback.label());
        Self {
            options,
            disagrees_at: u64::MAX.into(),
            fallback: label.map(|label| (label, Agreement::new(label.encoding(), &[]))),
        }
    }

    pub(super) fn mend(&self, block: &Block<'_>) -> Piece {
        if !self.options.cesu8 || utf8scan::is_valid(block.bytes) {
            return self.mend_lines(block);
        }
        let (bytes, pairs) = cesu8::join_pairs(block.bytes);
        let mut piece = self.mend_lines(&Block { bytes: &bytes, ..*block });
        piece.cesu8 = pairs.iter().map(|&(_, len)| len as u64).sum();
        if let Some(place) = piece.objection.as_mut().and_then(|refusal| refusal.place.as_mut()) {
            // A pair has lost two of its six bytes, and a NUL one of its two.
            let before = pairs.iter().filter(|&&(at, _)| block.offset + (at as u64) < place.offset);
            place.offset += before.map(|&(_, len)| len.div_ceil(3) as u64).sum::<u64>();
        }
        Piece { text: piece.text.or(Some(bytes)), ..piece }
    }

    fn mend_lines(&self, block: &Block<'_>) -> Piece {
        let mut piece = Piece::default();
        let Some((label, agreement)) = &self.fallback else {
            if let Cow::Owned(text) = self.read_utf8(block, 0..block.bytes.len(), &mut piece) {
                piece.text = Some(text.into_bytes());
            }
            return piece;
        };
        let parts = agreement.legacy_parts(block.bytes);
        if parts.is_empty() && utf8scan::is_valid(block.bytes) {
            return piece;
        }
        let (mut text, mut done) = (Vec::with_capacity(2 * block.bytes.len()), 0);
        // The legacy parts alone, each where it is in the block.
        let mut legacy = vec![b'\n'; block.bytes.len()];
        let mut decoder = Decoder::new(*label);
        for part in parts {
            text.extend_from_slice(self.read_utf8(block, done..part.start, &mut piece).as_bytes());
            let (bytes, mut lost) = (&block.bytes[part.clone()], 0);
            decoder.seek(part.start as u64);
            decoder.decode_lossy(bytes, true, &mut text, |error| {
                let error = error.bytes.start as usize..error.bytes.end as usize;
                lost += beyond_ascii(&block.bytes[error.clone()]);
                piece.replaced += error.len() as u64;
                self.object(block, error, *label, &mut piece);
            });
            piece.fallback += beyond_ascii(bytes) - lost;
            done = part.end;
            legacy[part].copy_from_slice(bytes);
        }
        text.extend_from_slice(
            self.read_utf8(block, done..block.bytes.len(), &mut piece).as_bytes(),
        );
        let is_first = block.offset < self.disagrees_at.load(Relaxed);
        let found = is_first.then(|| agreement.check(&legacy, block.offset)).flatten();
        if found.is_some() {
            self.disagrees_at.fetch_min(block.offset, Relaxed);
        }
        let objection = found.map(|found| block.disagreement(&found, label.encoding()));
        Piece { text: Some(text), objection: objection.or(piece.objection), ..piece }
    }

    fn read_utf8<'a>(
        &self,
        block: &Block<'a>,
        part: Range<usize>,
        piece: &mut Piece,
    ) -> Cow<'a, str> {
        let old = &block.bytes[part.clone()];
        let new = utf8scan::from_utf8_lossy(old);
        if let Cow::Owned(new) = &new {
            piece.replaced += ill_formed_len(old, new) as u64;
            if let Some(Err(error)) = (!self.options.lossy).then(|| utf8scan::from_utf8(old)) {
                let start = part.start + error.valid_up_to();
                let end = error.error_len().map_or(part.end, |len| start + len);
                self.object(block, start..end, Encoding::UTF_8.into(), piece);
            }
        }
        new
    }

    /// Rule 1, for bytes that are about to be `lost`.
    fn object(&self, block: &Block<'_>, lost: Range<usize>, label: Label, piece: &mut Piece) {
        if !self.options.lossy && piece.objection.is_none() {
            let line = 1 + count_lines(&block.bytes[..lost.start]);
            let place = Place { line, offset: block.offset + lost.start as u64 };
            let reason = Reason::Undecodable(block.bytes[lost].to_vec(), label);
            piece.objection = Some(Refusal::new(reason).at(place));
        }
    }
}

/// How many bytes of `old` were replaced to make `new`.
fn ill_formed_len(old: &[u8], new: &str) -> usize {
    let mut errors = utf8scan::utf8_chunks(old).map(|chunk| chunk.invalid().len());
    let first = errors.by_ref().take(256).sum();
    // Where there are many, it is quicker to count what stands for them.
    let added = || count_replacements(new.as_bytes()) - count_replacements(old);
    if errors.next().is_none() { first } else { old.len() + 3 * added() - new.len() }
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
