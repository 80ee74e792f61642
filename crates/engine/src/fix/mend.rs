//! Repairs one block.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use utf8scan_detect::{Agreement, Decoder, Encoding, Label, beyond_ascii, cesu8};

use super::Repair;
use super::blocks::{Block, NewBlock};

pub struct Mending {
    options: Repair,
    fallback: Option<(Label, Agreement)>,
    /// The offset of the first block that disagrees. Only that one is reported.
    disagrees_at: AtomicU64,
}

impl Mending {
    pub fn for_blocks(options: Repair) -> impl Fn(&Block<'_>) -> NewBlock + Sync {
        let label = options.fallback.map(|fallback| fallback.label());
        let fallback = label.map(|label| (label, Agreement::new(label.encoding(), &[])));
        let mending = Self { options, fallback, disagrees_at: u64::MAX.into() };
        move |block| mending.mend(block)
    }

    fn mend(&self, block: &Block<'_>) -> NewBlock {
        if utf8scan::is_valid(&block.bytes) {
            return NewBlock::default();
        }
        if !self.options.cesu8 {
            return self.mend_lines(block);
        }
        let (bytes, pairs) = cesu8::join_pairs(&block.bytes, self.fallback.is_some());
        let spare = block.spare.take().into();
        let mut new = self.mend_lines(&Block { bytes: bytes.into(), spare, ..*block });
        new.fixed.cesu8 = pairs.iter().map(|&(_, len)| len as u64).sum();
        if let Some(place) = new.objection.as_mut().and_then(|refusal| refusal.place.as_mut()) {
            // A pair has lost two of its six bytes, and a NUL one of its two.
            let before = pairs.iter().filter(|&&(at, _)| block.offset + (at as u64) < place.offset);
            place.offset += before.map(|&(_, len)| len.div_ceil(3) as u64).sum::<u64>();
        }
        new
    }

    fn mend_lines(&self, block: &Block<'_>) -> NewBlock {
        let (mut new, mut done, mut disagreement) = (NewBlock::default(), 0, None);
        let mut text = block.spare.take();
        text.reserve(2 * block.bytes.len());
        if let Some((label, agreement)) = &self.fallback {
            // The legacy parts alone, each where it is in the block.
            let (mut legacy, mut decoder) = (vec![b'\n'; block.bytes.len()], Decoder::new(*label));
            let mut parts = agreement.legacy_parts(&block.bytes);
            let doubt =
                agreement.add_accidents(&block.bytes, &mut parts).zip(Some(Encoding::UTF_8));
            for part in parts {
                self.keep(block, done..part.start, &mut text, &mut new);
                let bytes = &block.bytes[part.clone()];
                new.fixed.fallback += beyond_ascii(bytes);
                decoder.seek(part.start as u64);
                decoder.decode_lossy(bytes, true, &mut text, |lost| {
                    let lost = lost.bytes.start as usize..lost.bytes.end as usize;
                    new.fixed.fallback -= beyond_ascii(&block.bytes[lost.clone()]);
                    self.lose(block, lost, *label, &mut new);
                });
                done = part.end;
                legacy[part].copy_from_slice(bytes);
            }
            let check = if block.is_last { Agreement::check_last } else { Agreement::check };
            // A line of UTF-16 can pass for UTF-8, and so be in no part.
            let wide = || Agreement::new(Encoding::UTF_8, &[]).check(&block.bytes, block.offset);
            if block.offset < self.disagrees_at.load(Relaxed)
                && let found = check(agreement, &legacy, block.offset).or_else(wide)
                && let Some((found, assumed)) = found.zip(Some(label.encoding())).or(doubt)
            {
                self.disagrees_at.fetch_min(block.offset, Relaxed);
                disagreement = Some(block.disagreement(found, assumed));
            }
        }
        self.keep(block, done..block.bytes.len(), &mut text, &mut new);
        NewBlock { text: Some(text), objection: disagreement.or(new.objection), ..new }
    }

    /// Takes a `part` that is UTF-8, but for any errors.
    fn keep(&self, block: &Block<'_>, part: Range<usize>, text: &mut Vec<u8>, new: &mut NewBlock) {
        let mut end = part.start;
        for chunk in utf8scan::utf8_chunks(&block.bytes[part]) {
            text.extend_from_slice(chunk.valid().as_bytes());
            end += chunk.valid().len() + chunk.invalid().len();
            if let len @ 1.. = chunk.invalid().len() {
                text.extend_from_slice("\u{FFFD}".as_bytes());
                self.lose(block, end - len..end, Encoding::UTF_8.into(), new);
            }
        }
    }

    #[inline]
    fn lose(&self, block: &Block<'_>, lost: Range<usize>, label: Label, new: &mut NewBlock) {
        new.fixed.replaced += lost.len() as u64;
        if !self.options.lossy && new.objection.is_none() {
            new.objection = Some(block.undecodable(lost, label));
        }
    }
}
