//! The explanation that ill-formed input is UTF-8 all the same.

use crate::Encoding;
use crate::interpretation::Interpretation;
use crate::model::{BIT, ascii_cost};
use crate::priors::{self, Hypothesis};

/// The prior cost of UTF-8 that has ill-formed bytes.
const DAMAGED: i32 = 14 * BIT;
/// What a byte order mark says for it. That is much, but a legacy sentence says more.
const BOM_BONUS: i32 = 24 * BIT;
/// Beyond a few, errors that outnumber the well-formed characters cost this much more: enough for
/// even the rarest characters of a legacy encoding to be the better explanation.
const EXCESS_ERROR: i32 = 16 * BIT;
const FEW_ERRORS: usize = 2;

/// Reads a `sample` that is ill-formed as UTF-8, unless that costs more than `limit`.
///
/// Its bad bytes are rubbish, text pasted in from Windows-1252, or well-known damage.
pub(crate) fn read(
    sample: &[u8],
    head: &[u8],
    has_bom: bool,
    limit: i32,
) -> Option<Interpretation> {
    let prior = if has_bom { DAMAGED - BOM_BONUS } else { DAMAGED };
    let hypothesis = Hypothesis { prior, ..priors::UTF_8 };
    let well_formed = if has_utf8_pair(sample) { well_formed(sample) } else { 0 };
    let rubbish = Interpretation::of_utf8(&hypothesis, sample, None, limit).map(|reading| {
        let excess = errors(sample).saturating_sub(well_formed.max(FEW_ERRORS));
        Interpretation { cost: reading.cost + EXCESS_ERROR * excess as i32, ..reading }
    });
    // Without any well-formed character, this would only be Windows-1252 again.
    let western = Encoding::WINDOWS_1252.single_byte_characters().filter(|_| well_formed > 0);
    let pasted = western.and_then(|_| Interpretation::of_utf8(&hypothesis, sample, western, limit));
    let known = known_damage_cost(sample, head).map(|cost| Interpretation {
        cost,
        is_damaged: true,
        ..Interpretation::certain(Encoding::UTF_8)
    });
    [rubbish, pasted, known].into_iter().flatten().min_by_key(|reading| reading.cost)
}

/// Whether there is a lead byte of UTF-8 with a continuation byte after it.
pub(crate) fn has_utf8_pair(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| matches!(pair, [0xC2..=0xF4, 0x80..=0xBF]))
}

/// How many ill-formed sequences there are. They come too thick here for a kernel to pay.
pub(crate) fn errors(bytes: &[u8]) -> usize {
    bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count()
}

/// How many well-formed characters beyond ASCII there are.
pub(crate) fn well_formed(bytes: &[u8]) -> usize {
    bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii()).count()
}

/// What `sample` costs if all that is not ASCII in it is well-known damage. Some encoding reads
/// those bytes as letters, but text seldom has only those.
fn known_damage_cost(sample: &[u8], head: &[u8]) -> Option<i32> {
    let bits = |run: HighBytes<'_>| match run.bytes {
        // It is also the euro sign.
        [0x80] => (!has_price(head)).then_some(18),
        _ if run.is_well_known_damage() => Some(10),
        // Chinese and Korean have no everyday character that ends in such a byte.
        [_, 0x80..=0x9F] if run.is_cut_character() && !run.is_in_word => Some(21),
        // Two such bytes are also a word, or a rare Han character.
        [_, _] if run.is_cut_character() => Some(if run.is_in_word { 26 } else { 24 }),
        _ => run.is_cut_character().then_some(21),
    };
    let damage = BIT * runs(sample).map(bits).sum::<Option<i32>>()?;
    Some(damage + sample.iter().map(|&byte| ascii_cost(byte)).sum::<i32>())
}

/// Whether more of the errors in `sample` could be letters than it has well-formed characters.
pub(crate) fn is_mostly_letters(sample: &[u8]) -> bool {
    let words = runs(sample).filter(HighBytes::may_be_letters);
    words.map(|word| errors(skip_forbidden_forms(word.bytes))).sum::<usize>() > well_formed(sample)
}

/// Bytes beyond ASCII in a row, and whether they touch an ASCII letter.
struct HighBytes<'a> {
    bytes: &'a [u8],
    is_in_word: bool,
}

fn runs(sample: &[u8]) -> impl Iterator<Item = HighBytes<'_>> {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphabetic);
    let mut start = 0;
    sample.split(u8::is_ascii).filter_map(move |bytes| {
        let (before, after) = (&sample[..start], &sample[start + bytes.len()..]);
        start += bytes.len() + 1;
        let is_in_word = is_letter(before.last()) || is_letter(after.first());
        (!bytes.is_empty()).then_some(HighBytes { bytes, is_in_word })
    })
}

impl HighBytes<'_> {
    fn is_well_known_damage(&self) -> bool {
        match self.bytes {
            // It is ţ, ş or ž.
            [0xFE] => !self.is_in_word,
            // Filler, and a byte order mark that has strayed.
            [0xFE | 0xFF, ..] => self.bytes.iter().all(|&byte| byte >= 0xFE),
            [0x80] => true,
            _ => skip_forbidden_forms(self.bytes).is_empty(),
        }
    }

    fn is_cut_character(&self) -> bool {
        // A lead byte by itself is as likely a letter.
        str::from_utf8(self.bytes)
            .is_err_and(|cut| cut.error_len().is_none() && self.bytes.len() - cut.valid_up_to() > 1)
    }

    /// Most code pages have no letter at FF, and those that do are considered.
    fn may_be_letters(&self) -> bool {
        (self.is_in_word || self.bytes.len() > 1)
            && !self.bytes.contains(&0xFF)
            && !self.is_well_known_damage()
            && !self.is_cut_character()
    }
}

/// Passes over Java's NUL, other overlong forms, surrogates, and values past U+10FFFF.
fn skip_forbidden_forms(mut bytes: &[u8]) -> &[u8] {
    while let [0xC0, 0x80, rest @ ..]
    | [0xE0, 0x80, 0x80..=0xBF, rest @ ..]
    | [0xED, 0xA0..=0xBF, 0x80..=0xBF, rest @ ..]
    | [0xF0, 0x80, 0x80..=0xBF, 0x80..=0xBF, rest @ ..]
    | [0xF4, 0x90..=0xBF, 0x80..=0xBF, 0x80..=0xBF, rest @ ..]
    | [0xF5..=0xF7, 0x80..=0xBF, 0x80..=0xBF, 0x80..=0xBF, rest @ ..] = bytes
    {
        bytes = rest;
    }
    bytes
}

/// Whether a byte 80 stands by a number.
fn has_price(head: &[u8]) -> bool {
    memchr::memchr_iter(0x80, head)
        .take(16)
        .any(|at| head[at.saturating_sub(2)..head.len().min(at + 3)].iter().any(u8::is_ascii_digit))
}
