//! Passes quickly over text in which no double-encoded character can start.
//!
//! Such a character is one that stands for a lead byte, and then some for continuation bytes. The
//! patterns here are seldom in sound text of any script. They have no branches, so the compiler
//! tries many places at once. Each gets the bytes from a place on, and answers in the top bit.

use std::ops::Range;

/// How many bytes a pattern looks at.
const SEEN: usize = 6;
/// So many places are tried together.
const STEP: usize = 128;

/// A capital leads one more character, and a small letter at least two: Ã© and â€™. Mac Roman also
/// has ƒ Œ œ ¬ ÿ Ÿ · » for leads.
#[inline(always)]
fn latin(byte: impl Fn(usize) -> u8) -> u8 {
    let (lead, next) = (byte(0), byte(1));
    let letter = when(lead == 0xC3) & (below(next, 0xA0) | byte(4));
    let mac =
        when(next | 1 == 0x93) | when(next == 0xAC) | when(next == 0xBF) | within(next, 0xB7, 0xBB);
    (letter | mac & within(lead, 0xC2, 0xC6)) & not_russian(byte(2), byte(3))
}

/// The same in Windows-1251: Г© and вЂ™, and рџ for an emoji.
#[inline(always)]
fn cyrillic(byte: impl Fn(usize) -> u8) -> u8 {
    let is_long_enough = below(byte(1), 0xB0) | not_russian(byte(4), byte(5));
    let emoji = when(byte(1) == 0x80) & when(byte(3) == 0x9F);
    let is_lead = when(byte(0) | 1 == 0xD1) & (below(byte(0), 0xD1) & is_long_enough | emoji);
    is_lead & not_russian(byte(2), byte(3))
}

/// Mac Roman's √ ≈ ◊, dashes, quotes and apple. Sound text has frames, joined emoji, and ’ before é.
#[inline(always)]
fn sign(byte: impl Fn(usize) -> u8) -> u8 {
    let is_common = when(byte(2) == 0x99) | when(byte(2) == 0x8D);
    let is_lead = below(byte(1), 0x8A) & !is_common | when(byte(1) == 0x97);
    (when(byte(0) == 0xE2) & is_lead | apple(&byte)) & within(byte(3), 0xC2, 0xE2)
}

#[inline(always)]
fn apple(byte: impl Fn(usize) -> u8) -> u8 {
    when(byte(0) == 0xEF) & when(byte(1) == 0xA3)
}

/// Whether a character that starts so is beyond ASCII, and no letter from А to я.
#[inline(always)]
fn not_russian(lead: u8, next: u8) -> u8 {
    lead & !when(lead.wrapping_add(below(next, 0x90)) == 0xD0)
}

#[inline(always)]
fn when(condition: bool) -> u8 {
    0u8.wrapping_sub(condition.into())
}

/// Whether a byte is beyond ASCII and below `limit`. A signed comparison takes one instruction.
#[inline(always)]
fn below(byte: u8, limit: u8) -> u8 {
    when((byte as i8) < limit as i8)
}

#[inline(always)]
fn within(byte: u8, first: u8, last: u8) -> u8 {
    below(byte.wrapping_sub(first - 0x80), last - first + 0x81)
}

/// Whether a double-encoded character may start `at` this place.
pub(super) fn is_candidate(text: &[u8], at: usize) -> bool {
    let byte = |i| text.get(at + i).copied().unwrap_or(0);
    latin(byte) | cyrillic(byte) | sign(byte) >= 0x80
}

/// The first place in `range` where one may.
#[allow(unsafe_code)]
pub(super) fn next_candidate(text: &[u8], range: Range<usize>) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn search_with_avx2(text: &[u8], range: Range<usize>) -> Option<usize> {
            search(text, range)
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { search_with_avx2(text, range) };
    }
    search(text, range)
}

#[inline(always)]
fn search(text: &[u8], Range { start: mut at, end }: Range<usize>) -> Option<usize> {
    while at < end
        && let Some(step) = text[at..].first_chunk()
    {
        if let Some(place) = search_step(step) {
            return (at + place < end).then_some(at + place);
        }
        at += STEP;
    }
    (at..end).find(|&at| is_candidate(text, at))
}

#[inline(always)]
fn search_step(step: &[u8; STEP + SEEN - 1]) -> Option<usize> {
    if !anywhere(|i| step[i]) {
        return None;
    }
    // Most text needs only its own script's pattern, which a cheaper part of each shows.
    let mut hits = [0; STEP];
    if anywhere(|i| within(step[i], 0xC2, 0xC6) & step[i + 2]) {
        for (i, hit) in hits.iter_mut().enumerate() {
            *hit |= latin(|j| step[i + j]);
        }
    }
    if anywhere(|i| when(step[i] | 1 == 0xD1)) {
        for (i, hit) in hits.iter_mut().enumerate() {
            *hit |= cyrillic(|j| step[i + j]);
        }
    }
    if anywhere(|i| when(step[i] == 0xE2) & step[i + 3] | apple(|j| step[i + j])) {
        for (i, hit) in hits.iter_mut().enumerate() {
            *hit |= sign(|j| step[i + j]);
        }
    }
    anywhere(|i| hits[i]).then(|| encoding_rs::Encoding::ascii_valid_up_to(&hits))
}

#[inline(always)]
fn anywhere(pattern: impl Fn(usize) -> u8) -> bool {
    let mut any = 0;
    for place in 0..STEP {
        any |= pattern(place);
    }
    any >= 0x80
}
