//! The second pass: carries out a plan, block by block.

use std::io::Write;
use std::ops::ControlFlow::Continue;

use memchr::memmem;
use utf8scan_archive::Input;
use utf8scan_detect::binary::{control_runs, is_binary};
use utf8scan_detect::{Encoding, late_declaration, relabel};

use super::blocks::{Block, NewBlock, for_each_block};
use super::decide::{Method, Plan};
use super::outcome::{Error, Fixed};
use super::refusal::{Reason, Refusal};
use super::{mend::Mending, options::Mode};
use crate::{BOM, check::Ends};

/// Writes what `plan` makes of `input`. Its lines are held against the encodings in `among`.
pub fn rewrite(
    input: &mut Input<'_>,
    plan: &Plan,
    among: &[Encoding],
    mode: Mode,
    output: &mut dyn Write,
) -> Result<Fixed, Error> {
    let (label, from, change): (_, _, &(dyn Fn(&Block<'_>) -> NewBlock + Sync)) = match plan.method
    {
        Method::Keep => (None, None, &|_| NewBlock::default()),
        Method::Decode(it) => (Some(it.label), Some(it.label), &it.for_blocks(among)),
        Method::Mend(it) => (it.fallback.map(|it| it.label()), None, &Mending::for_blocks(it)),
    };
    let bom = Encoding::for_bom(&input.head()?);
    // UTF-8's mark stays, also in front of legacy text: from now on it is true.
    let keeps_bom = bom.is_some_and(|(marked, _)| marked == Encoding::UTF_8);
    let skip = bom.filter(|_| keeps_bom || from.is_some()).map_or(0, |(_, len)| len);
    let work = |block: &Block<'_>| {
        let new = keep_labels_true(block, change(block), plan, mode);
        // Control bytes are counted in the new text, because UTF-16 is itself full of them.
        let text = new.text.as_deref().unwrap_or(&block.bytes);
        (Ends::of_lines(text).count, if mode == Mode::Copy { 0 } else { control_runs(text) }, new)
    };
    let mut fixed = Fixed { from, warning: plan.warning.clone(), ..Fixed::default() };
    let (mut all_lines, mut all_runs) = (0, 0);
    let encoding = label.map_or(Encoding::UTF_8, |label| label.encoding());
    for_each_block(input, skip, encoding, work, |block, (lines, runs, mut new)| {
        let text = new.text.as_deref().unwrap_or(&block.bytes);
        if new.objection.is_none() || mode == Mode::Copy && !text.is_empty() {
            output.write_all(if block.is_first && keeps_bom { BOM } else { &[] })?;
            output.write_all(text)?;
        }
        let objection = match new.objection {
            // A repaired copy is never refused.
            Some(refusal) if mode != Mode::Copy || from.is_some() => {
                return Err(refusal.below(all_lines).into());
            }
            objection => objection.or(new.fixed.warning.take()),
        };
        fixed.warning = fixed.warning.take().or(objection.map(|it| it.below(all_lines)));
        fixed.add(new.fixed);
        fixed.size = block.offset + block.bytes.len() as u64;
        (all_lines, all_runs) = (all_lines + lines, all_runs + runs);
        Ok(Continue(()))
    })?;
    let is_data = is_binary(all_runs, fixed.size) || mode == Mode::ReplaceFound && all_runs > 0;
    if is_data { Err(Refusal::new(Reason::ControlBytes).into()) } else { Ok(fixed) }
}

/// Rule 4: corrects the labels of what `block` has become, and objects where that is not enough.
fn keep_labels_true(block: &Block<'_>, mut new: NewBlock, plan: &Plan, mode: Mode) -> NewBlock {
    if plan.relabels && (block.is_first || block.is_last) {
        let text = new.text.get_or_insert_with(|| block.bytes.to_vec());
        new.fixed.relabelled = relabel(text, block.is_first, block.is_last);
    }
    let text = new.text.as_deref().unwrap_or(&block.bytes);
    let refusal = |(at, reason)| Refusal::new(reason).at(block.line_of(text, at));
    let disputed = plan.disputed.as_ref().and_then(|declared| {
        let find = |sign: char| Some((memmem::find(text, sign.to_string().as_bytes())?, sign));
        let (at, sign) = declared.disputed_signs().chars().filter_map(find).min()?;
        Some(refusal((at, Reason::DisputedSign(sign, declared.clone().into()))))
    });
    let late = plan.relabels.then(|| late_declaration(text)).flatten().map(|(at, late)| {
        refusal((
            at,
            if late.governs_file() { Reason::LateLabel } else { Reason::Parts }(late.into()),
        ))
    });
    let is_warning =
        mode == Mode::Copy && !matches!(plan.method, Method::Decode(it) if !it.is_vouched_for);
    let (late, warning) = if is_warning { (None, late) } else { (late, None) };
    (new.objection, new.fixed.warning) = (new.objection.or(disputed).or(late), warning);
    new
}
