//! The second pass: carries out a plan, block by block.

use std::io::Write;
use std::ops::ControlFlow::Continue;

use utf8scan_archive::Input;
use utf8scan_detect::{Agreement, Declaration, Decoder, Encoding};

use super::blocks::{Block, Piece, count_lines, for_each_block};
use super::decide::{Method, Plan};
use super::decode::Decoding;
use super::labels::{disputed_sign, late_label, relabel};
use super::mend::Mending;
use super::options::Mode;
use super::outcome::{Error, Fixed};
use super::refusal::{Reason, Refusal};
use crate::BOM;
use crate::binary::{control_runs, is_binary};

/// Writes what `plan` makes of `input`. Its lines are held against the encodings in `among`.
pub(super) fn rewrite(
    input: &mut Input<'_>,
    plan: Plan,
    among: &[Encoding],
    mode: Mode,
    output: &mut dyn Write,
) -> Result<Fixed, Error> {
    let is_decoded = matches!(plan.method, Method::Decode { .. });
    let bom = Encoding::for_bom(&input.head().map_err(Error::Read)?);
    // UTF-8's mark stays, also in front of legacy text: from now on it is true.
    let keeps_bom = bom.is_some_and(|(marked, _)| marked == Encoding::UTF_8);
    let skip = bom.filter(|_| keeps_bom || is_decoded).map_or(0, |(_, len)| len);
    let mut writer = Writer {
        output,
        mode,
        keeps_bom,
        relabels: plan.relabels,
        disputed: plan.disputed,
        only_warns: mode == Mode::Copy && !is_decoded,
        lines: 0,
        control_runs: 0,
        fixed: Fixed { size: skip as u64, warning: plan.warning, ..Fixed::default() },
    };
    let mut run = |encoding, work: &(dyn Fn(&Block<'_>) -> Piece + Sync)| {
        let work = |block: &Block<'_>| count(block, work(block), mode);
        for_each_block(input, skip, encoding, work, |block, piece| {
            writer.write(block, piece).map(Continue)
        })
    };
    let mut from = None;
    match plan.method {
        Method::Keep => run(Encoding::UTF_8, &|_| Piece::default())?,
        Method::Mend(options) => {
            let mending = Mending::new(options);
            let encoding = options.fallback.map_or(Encoding::UTF_8, |it| it.label().encoding());
            run(encoding, &|block| mending.mend(block))?;
        }
        Method::Decode { label, is_vouched_for, lossy } => {
            let agreement = Agreement::new(label.encoding(), among);
            let decoding = Decoding { label, agreement, is_vouched_for, lossy };
            from = Some(label);
            if label.encoding() == Encoding::ISO_2022_JP {
                // What a byte means depends on the last escape sequence, however far back.
                let mut decoder = Decoder::new(label);
                for_each_block(
                    input,
                    skip,
                    Encoding::UTF_8,
                    |_| (),
                    |block, ()| {
                        let piece = decoding.decode(block, &mut decoder, block.is_last);
                        writer.write(block, count(block, piece, mode)).map(Continue)
                    },
                )?;
            } else {
                run(label.encoding(), &|block| {
                    decoding.decode(block, &mut Decoder::new(label), true)
                })?;
            }
        }
    }
    writer.finish().map(|fixed| Fixed { from, ..fixed })
}

/// Adds the lines and the runs of control bytes. Those are counted in the new text, because UTF-16
/// is itself full of them.
fn count(block: &Block<'_>, piece: Piece, mode: Mode) -> (Piece, u64, u64) {
    let text = piece.text.as_deref().unwrap_or(block.bytes);
    let (lines, runs) =
        (count_lines(text), if mode == Mode::Copy { 0 } else { control_runs(text) });
    (piece, lines, runs)
}

struct Writer<'a> {
    output: &'a mut dyn Write,
    mode: Mode,
    keeps_bom: bool,
    relabels: bool,
    disputed: Option<Declaration>,
    only_warns: bool,
    lines: u64,
    control_runs: u64,
    fixed: Fixed,
}

impl Writer<'_> {
    fn write(
        &mut self,
        block: &Block<'_>,
        (mut piece, lines, runs): (Piece, u64, u64),
    ) -> Result<(), Error> {
        self.control_runs += runs;
        self.fixed.size += block.bytes.len() as u64;
        self.fixed.cesu8 += piece.cesu8;
        self.fixed.fallback += piece.fallback;
        self.fixed.replaced += piece.replaced;
        if self.relabels && (block.is_first || block.is_last) {
            let stale = relabel(block, piece.text.get_or_insert_with(|| block.bytes.to_vec()));
            self.fixed.relabelled = self.fixed.relabelled.take().or(stale);
        }
        let text = piece.text.as_deref().unwrap_or(block.bytes);
        let disputed = || disputed_sign(block, text, self.disputed.as_ref()?);
        piece.objection = piece.objection.or_else(disputed);
        match self.fixed.relabelled.as_ref().and_then(|_| late_label(block, text)) {
            Some(late) if self.mode == Mode::Copy => {
                self.fixed.warning.get_or_insert(late.below(self.lines));
            }
            late => piece.objection = piece.objection.or(late),
        }
        piece.objection = piece.objection.map(|refusal| refusal.below(self.lines));
        self.lines += lines;
        if piece.objection.is_none() || self.mode == Mode::Copy && !text.is_empty() {
            let bom = if block.is_first && self.keeps_bom { BOM } else { &[] };
            [bom, text]
                .iter()
                .try_for_each(|bytes| self.output.write_all(bytes))
                .map_err(Error::Write)?;
        }
        match piece.objection {
            Some(refusal) if !self.only_warns => return Err(refusal.into()),
            objection => self.fixed.warning = self.fixed.warning.take().or(objection),
        }
        Ok(())
    }

    fn finish(self) -> Result<Fixed, Error> {
        let is_binary = is_binary(self.control_runs, self.fixed.size);
        if is_binary || self.mode == Mode::ReplaceFound && self.control_runs > 0 {
            return Err(Refusal::new(Reason::ControlBytes).into());
        }
        Ok(self.fixed)
    }
}
