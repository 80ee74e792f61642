//! Converts one block.

use utf8scan_detect::{Agreement, Decoder, Label};

use super::blocks::{Block, Piece, count_lines};
use super::refusal::{Place, Reason, Refusal};

pub(super) struct Decoding {
    pub(super) label: Label,
    pub(super) agreement: Agreement,
    pub(super) is_vouched_for: bool,
    pub(super) lossy: bool,
}

impl Decoding {
    /// `decoder` has had the blocks before, if what they hold matters to it.
    pub(super) fn decode(&self, block: &Block<'_>, decoder: &mut Decoder, is_last: bool) -> Piece {
        if let Some(refusal) = self.disagreement(block) {
            return Piece { text: Some(Vec::new()), objection: Some(refusal), ..Piece::default() };
        }
        let (mut text, mut piece) = (Vec::new(), Piece::default());
        decoder.seek(block.offset);
        if self.lossy {
            decoder.decode_lossy(block.bytes, is_last, &mut text, |error| {
                piece.replaced += error.bytes.end - error.bytes.start;
            });
        } else if let Err(error) = decoder.decode(block.bytes, is_last, &mut text) {
            let within = |offset: u64| offset.saturating_sub(block.offset) as usize;
            let bytes = block.bytes[within(error.bytes.start)..within(error.bytes.end)].to_vec();
            let place = Place { line: 1 + count_lines(&text), offset: error.bytes.start };
            piece.objection = Some(Refusal::new(Reason::Undecodable(bytes, self.label)).at(place));
            // What comes before is true text only if the encoding is.
            text.truncate(if self.is_vouched_for { text.len() } else { 0 });
        }
        Piece { text: Some(text), ..piece }
    }

    /// Rule 3. Real UTF-8 is never converted again, whoever names the encoding.
    fn disagreement(&self, block: &Block<'_>) -> Option<Refusal> {
        let encoding = self.label.encoding();
        let utf8 = encoding.is_ascii_compatible().then(|| self.agreement.find_utf8(block.bytes));
        let other = (!self.is_vouched_for).then(|| self.agreement.check(block.bytes, block.offset));
        let found = [utf8, other].into_iter().flatten().flatten();
        Some(block.disagreement(&found.min_by_key(|found| found.line.start)?, encoding))
    }
}
