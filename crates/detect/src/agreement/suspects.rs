//! Picks the lines of a block that are most likely to disagree, at about a nanosecond a character.
//!
//! A table says how much better some other encoding reads each pair of bytes. It is filled as pairs
//! turn up, and depends on nothing but the pair, so the order of the blocks does not matter.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::Encoding;
use crate::lines::{Contender, is_gap};
use crate::model::BIT;
use crate::window::{WINDOW, Window};

/// How far around a suspect window its lines are judged.
const REACH: usize = 128;
/// The lead that makes a window suspect. The table sees only pairs, and so only part of a lead.
const LEAST_LEAD: i32 = 5 * BIT;
/// About what a byte of ordinary text costs in an encoding of two bytes a character.
const ORDINARY_BYTE: i32 = 7 * BIT;

/// For each pair of bytes, the lead of the best rival plus 128, or 0 until it is met.
pub(super) struct Surprises(Box<[AtomicU8; 1 << 16]>);

impl Surprises {
    pub(super) fn new() -> Self {
        Self(Box::new([const { AtomicU8::new(0) }; 1 << 16]))
    }

    /// The most suspect parts of `block`, which take about `budget` in [`effort`].
    pub(super) fn suspects(
        &self,
        own: &Contender,
        rivals: &[Contender],
        block: &[u8],
        budget: usize,
    ) -> Vec<Range<usize>> {
        let mut peaks = BinaryHeap::from(self.peaks(own, rivals, block));
        let (mut parts, mut spent) = (Vec::new(), 0);
        while let Some((_, Reverse(at))) = peaks.pop().filter(|_| spent < budget) {
            let part = around(block, at);
            spent += effort(&block[part.clone()]);
            parts.push(part);
        }
        parts
    }

    /// The windows in which rivals lead, each with the greatest lead and a character's start in it.
    fn peaks(
        &self,
        own: &Contender,
        rivals: &[Contender],
        block: &[u8],
    ) -> Vec<(i32, Reverse<usize>)> {
        let surprise = |first: u8, second: u8| {
            let entry = &self.0[usize::from(u16::from_le_bytes([first, second]))];
            let known = entry.load(Relaxed);
            let known = if known == 0 { learn(own, rivals, [first, second], entry) } else { known };
            i32::from(known) - 128
        };
        let is_single_byte = own.table.is_some();
        let has_kana = own.encoding == Encoding::SHIFT_JIS;
        let greater = |a: i32, b: i32| select_unpredictable(a > b, a, b);
        let (mut peaks, mut lead, mut carry) = (Vec::new(), 0, 0);
        let mut padded = [b'\n'; WINDOW + 1];
        for start in (0..block.len()).step_by(WINDOW) {
            let window: &[u8; WINDOW + 1] = block[start..].first_chunk().unwrap_or_else(|| {
                padded[..block.len() - start].copy_from_slice(&block[start..]);
                &padded
            });
            let lanes = Window::new(window);
            let mut places = lanes.high();
            if !is_single_byte {
                // Half-width kana, A1 to DF, are characters by themselves.
                let kana = || lanes.below(0xE0) & !lanes.below(0xA0);
                places &=
                    !second_bytes(if has_kana { places & !kana() } else { places }, &mut carry);
            }
            let (first, mut peak) = (places.trailing_zeros() as usize, 0);
            if is_single_byte {
                places |= places >> 1 | u64::from(window[WINDOW] >> 7) << 63;
            }
            while places != 0 {
                let at = places.trailing_zeros() as usize;
                lead = greater(lead + surprise(window[at], window[at + 1]), 0);
                peak = greater(peak, lead);
                places &= places - 1;
            }
            if peak > LEAST_LEAD {
                peaks.push((peak, Reverse((start + first).min(block.len() - 1))));
            }
            // One odd word must not cast suspicion on all that follows.
            lead /= 2;
        }
        peaks
    }
}

/// About how much work it is to judge `bytes`.
pub(super) fn effort(bytes: &[u8]) -> usize {
    bytes.len() / 4 + bytes.iter().filter(|byte| !byte.is_ascii()).count()
}

/// Fills the `entry` of a pair: a letter after another, or else one character of two bytes.
#[cold]
fn learn(own: &Contender, rivals: &[Contender], pair: [u8; 2], entry: &AtomicU8) -> u8 {
    let step = |contender: &Contender| {
        let text = pair.map(|byte| contender.table?.get(usize::from(byte)));
        let text = [*text[0]?, *text[1]?];
        Some((text, contender.cost(text) - contender.cost([text[0]])))
    };
    let lead = match step(own) {
        Some((ours, cost)) => {
            let others = rivals.iter().filter_map(step).filter(|(theirs, _)| *theirs != ours);
            let most = if pair.iter().any(u8::is_ascii) { 2 } else { 1 } * ORDINARY_BYTE;
            cost - others.map(|(_, cost)| cost).fold(most, i32::min)
        }
        None => {
            let others = rivals.iter().filter(|rival| rival.table.is_none());
            let costs = others.map(|rival| rival.cost_of_bytes(&pair));
            own.cost_of_bytes(&pair) - costs.fold(2 * ORDINARY_BYTE, i32::min)
        }
    };
    let known = (lead.clamp(-127, 127) + 128) as u8;
    entry.store(known, Relaxed);
    known
}

/// The lines around the window in which a character starts at `at`.
fn around(block: &[u8], at: usize) -> Range<usize> {
    let (from, to) = (at.saturating_sub(REACH), block.len().min(at + WINDOW + REACH));
    let start = memchr::memchr(b'\n', &block[from..at])
        .or_else(|| block[from..at].iter().position(is_gap))
        .map_or(at, |gap| from + gap + 1);
    let after = to.min(at + WINDOW);
    let end = memchr::memrchr(b'\n', &block[after..to])
        .or_else(|| block[after..to].iter().rposition(is_gap))
        .map_or(to, |gap| after + gap + 1);
    start..end
}

/// The places that end a character of two bytes, given those that `could_start` one. A subtraction
/// finds every other place in each run of them, as simdjson finds escaped characters.
#[inline]
fn second_bytes(could_start: u64, carry: &mut u64) -> u64 {
    const ODD: u64 = 0xAAAA_AAAA_AAAA_AAAA;
    let starts = could_start & !*carry;
    let marks = (starts << 1 | ODD).wrapping_sub(starts) ^ ODD;
    let seconds = marks ^ (could_start | *carry);
    *carry = (marks & could_start) >> 63;
    seconds
}
