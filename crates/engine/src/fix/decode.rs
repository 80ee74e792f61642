//! Converts one block.

use std::{ops::Range, sync::Mutex};

use utf8scan_detect::{Agreement, Decoder, Encoding, Label};

use super::blocks::{Block, NewBlock};

/// Unless the caller vouches for this very text, every line must agree with the label.
#[derive(Clone, Copy)]
pub struct Decoding {
    pub label: Label,
    pub is_vouched_for: bool,
    pub lossy: bool,
}

impl Decoding {
    /// Lines are held against the encodings in `among`.
    pub fn for_blocks(self, among: &[Encoding]) -> impl Fn(&Block<'_>) -> NewBlock + Sync + use<> {
        let encoding = self.label.encoding();
        let agreement = Agreement::new(encoding, among);
        // In ISO-2022-JP, what a byte means depends on the last escape, however far back.
        let carried =
            (encoding == Encoding::ISO_2022_JP).then(|| Mutex::new(Decoder::new(encoding)));
        move |block| {
            // Rule 3. Real UTF-8 is never converted again, whoever names the encoding.
            let utf8 = encoding.is_ascii_compatible().then(|| agreement.find_utf8(&block.bytes));
            let check = if block.is_last { Agreement::check_last } else { Agreement::check };
            let other =
                (!self.is_vouched_for).then(|| check(&agreement, &block.bytes, block.offset));
            let first =
                [utf8, other].into_iter().flatten().flatten().min_by_key(|it| it.line.start);
            match (first.map(|found| block.disagreement(found, encoding)), &carried) {
                (None, None) => self.decode(block, &mut Decoder::new(self.label), true),
                (None, Some(it)) => self.decode(block, &mut it.lock().unwrap(), block.is_last),
                (objection, _) => NewBlock { text: Some(vec![]), objection, ..Default::default() },
            }
        }
    }

    fn decode(self, block: &Block<'_>, decoder: &mut Decoder, is_last: bool) -> NewBlock {
        let (mut text, mut new) = (block.spare.take(), NewBlock::default());
        decoder.seek(block.offset);
        if self.lossy {
            decoder.decode_lossy(&block.bytes, is_last, &mut text, |lost| {
                new.fixed.replaced += lost.bytes.end - lost.bytes.start;
            });
        } else if let Err(lost) = decoder.decode(&block.bytes, is_last, &mut text) {
            let Range { start, end } = lost.bytes;
            let [start, end] = [start, end].map(|at| at.saturating_sub(block.offset) as usize);
            new.objection = Some(block.undecodable(start..end, self.label));
            // What comes before is true text only if the encoding is.
            text.truncate(if self.is_vouched_for { text.len() } else { 0 });
        }
        NewBlock { text: Some(text), ..new }
    }
}
