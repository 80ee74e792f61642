//! The second pass: carries out a plan, block by block.

use std::io::Write;
use std::ops::ControlFlow::Continue;

use memchr::memmem;
use utf8scan_detect::binary::{control_runs, is_binary};
use utf8scan_detect::{late_declaration, relabel};

use super::blocks::{Block, NewBlock, for_each_block};
use super::decide::{Method, Plan};
use super::{Error, Fallback, Fixed, Mode, Reason, Refusal, mend::Mending};
use crate::{BOM, Encoding, Input, Label, check::Ends};

impl Plan {
    /// Writes what this makes of `input`. Its lines are held against the encodings in `among`.
    pub fn carry_out(
        &self,
        input: &mut Input<'_>,
        among: &[Encoding],
        output: &mut dyn Write,
    ) -> Result<Fixed, Error> {
        type Change<'a> = &'a (dyn Fn(&Block<'_>) -> NewBlock + Sync);
        let (from, fallback, change): (_, _, Change<'_>) = match self.method {
            Method::Keep => (None, None, &|_| NewBlock::default()),
            Method::Decode(decoding) => (Some(decoding.label), None, &decoding.for_blocks(among)),
            Method::Mend(options) => (None, options.fallback, &Mending::for_blocks(options)),
        };
        let (bom, is_copy) = (Encoding::for_bom(&input.head()?), self.mode == Mode::Copy);
        // UTF-8's mark stays, also in front of legacy text: from now on it is true.
        let keeps_bom = bom.is_some_and(|(marked, _)| marked == Encoding::UTF_8);
        let skip = bom.filter(|_| keeps_bom || from.is_some()).map_or(0, |(_, len)| len);
        let work = |block: &Block<'_>| {
            let new = self.keep_labels_true(block, change(block));
            // Control bytes are counted in the new text, because UTF-16 is itself full of them.
            let text = new.text.as_deref().unwrap_or(&block.bytes);
            (Ends::of_lines(text).count, if is_copy { 0 } else { control_runs(text) }, new)
        };
        let mut fixed = Fixed { from, warning: self.warning.clone(), ..Fixed::default() };
        let (mut lines, mut runs) = (0, 0);
        let label = from.or(fallback.map(Fallback::label));
        let form = (label.map_or(Encoding::UTF_8, Label::encoding), fallback.is_some());
        for_each_block(input, skip, form, work, |block, (more_lines, more_runs, mut new)| {
            let text = new.text.as_deref().unwrap_or(&block.bytes);
            if new.objection.is_none() || is_copy && !text.is_empty() {
                output.write_all(if block.is_first && keeps_bom { BOM } else { &[] })?;
                output.write_all(text)?;
            }
            let warning = match new.objection {
                // A repaired copy is never refused.
                Some(it) if !is_copy || from.is_some() => return Err(it.below(lines).into()),
                objection => objection.or(new.fixed.warning.take()),
            };
            fixed.add(Fixed { warning: warning.map(|it| it.below(lines)), ..new.fixed });
            fixed.size = block.offset + block.bytes.len() as u64;
            (lines, runs) = (lines + more_lines, runs + more_runs);
            if let Some(mut text) = new.text {
                text.clear();
                block.spare.set(text);
            }
            Ok(Continue(()))
        })?;
        let is_data = is_binary(runs, fixed.size) || self.mode == Mode::ReplaceFound && runs > 0;
        if is_data { Err(Refusal::new(Reason::ControlBytes).into()) } else { Ok(fixed) }
    }

    /// Rule 4: corrects the labels of what `block` has become, and objects if that is not enough.
    fn keep_labels_true(&self, block: &Block<'_>, mut new: NewBlock) -> NewBlock {
        if self.relabels && (block.is_first || block.is_last) {
            let text = new.text.get_or_insert_with(|| block.bytes.to_vec());
            new.fixed.relabelled = relabel(text, block.is_first, block.is_last);
        }
        let text = new.text.as_deref().unwrap_or(&block.bytes);
        let disputed = self.disputed.as_ref().and_then(|it| {
            let find = |sign: char| Some((memmem::find(text, sign.to_string().as_bytes())?, sign));
            let (at, sign) = it.disputed_signs().chars().filter_map(find).min()?;
            Some(block.at_line(text, at, Reason::DisputedSign(sign, it.clone().into())))
        });
        let mut late = self.relabels.then(|| late_declaration(text)).flatten().map(|(at, it)| {
            let reason = if it.governs_file() { Reason::LateLabel } else { Reason::Parts };
            block.at_line(text, at, reason(it.into()))
        });
        let is_guess = matches!(self.method, Method::Decode(it) if !it.is_vouched_for);
        new.fixed.warning = late.take_if(|_| self.mode == Mode::Copy && !is_guess);
        NewBlock { objection: new.objection.or(disputed).or(late), ..new }
    }
}
