//! Lines of UTF-16 among lines of bytes, and the reverse, as when two programs append to one log.
//!
//! Line ends give them away: UTF-16 has a NUL beside each LF. ISO-2022-JP, which passes for ASCII
//! too, has its escapes.

use memchr::{memchr, memchr_iter, memrchr};

use super::place::{Disagreement, line_around};
use crate::lines::Contender;
use crate::model::BIT;
use crate::{Encoding, detect};

const ESCAPE: u8 = 0x1B;
/// The most bytes of a line that are judged.
const REACH: usize = 128;
/// The most lines of a block that are, among bytes and among UTF-16.
const MOST_LINES: usize = 8;
const MOST_WIDE_LINES: usize = 64;
/// Few lines cost less than this for each byte, in any encoding.
const LEAST_BYTE: i32 = 5 * BIT;
/// How much better a line of UTF-16 must read as bytes.
const CLEAR: i32 = 12 * BIT;

/// The first line of `block`, which is taken for UTF-8, that is UTF-16.
pub(super) fn wide_line(block: &[u8]) -> Option<Disagreement> {
    let from = memchr(0, block)?.saturating_sub(1);
    let is_nul = |at: usize| block.get(at) == Some(&0);
    let ends = memchr_iter(b'\n', &block[from..]).map(|at| from + at);
    let ends = ends.filter(|&end| is_nul(end + 1) || is_nul(end.wrapping_sub(1)));
    ends.take(MOST_LINES).find_map(|end| {
        let start = line_around(block, end, REACH).start;
        let line =
            start..if (end - start).is_multiple_of(2) { block.len().min(end + 2) } else { end + 1 };
        // One character and a line end are as likely a list of names that end in NUL.
        let detection = Some(&block[line.clone()]).filter(|line| line.len() > 4).map(detect)?;
        let better = detection.encoding().filter(|e| e.is_utf16() && !detection.is_ambiguous())?;
        Some(Disagreement { line, better, is_clear: true })
    })
}

/// The first line of `block` that shifts to the kanji of ISO-2022-JP.
pub(super) fn shifted_line(block: &[u8]) -> Option<Disagreement> {
    let shifts = |&at: &usize| matches!(block[at..], [ESCAPE, b'$', b'@' | b'B', b'!'..=b'~', ..]);
    let line = line_around(block, memchr_iter(ESCAPE, block).find(shifts)?, REACH);
    Some(Disagreement { line, better: Encoding::ISO_2022_JP, is_clear: true })
}

/// The first line of `block`, which is taken for UTF-16, that is not.
pub(super) fn narrow_line(
    own: &Contender,
    rivals: &[Contender],
    block: &[u8],
) -> Option<Disagreement> {
    let is_big = own.encoding == Encoding::UTF_16BE;
    let line_end = if is_big { *b"\0\n" } else { *b"\n\0" };
    let swapped = if is_big { Encoding::UTF_16LE } else { Encoding::UTF_16BE };
    let unit = |at: usize| block.get(at & !1..).and_then(<[u8]>::first_chunk).copied();
    let (mut start, mut judged) = (0, 0);
    for end in memchr_iter(b'\n', block) {
        if unit(end) != Some(line_end) {
            let near = start.max(end.saturating_sub(REACH));
            let first = memrchr(0, &block[near..end]).map_or(near, |nul| near + nul + 1);
            let line = first.next_multiple_of(2).min(end)..end + 1;
            let bytes = &block[line.start..block.len().min(line.end.next_multiple_of(2))];
            let is_text = |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace() || byte == ESCAPE;
            // Characters such as 上 have the byte of LF in them too, so not all can be judged.
            let is_affordable = || {
                judged < MOST_WIDE_LINES
                    || line.end == block.len()
                    || line.len() > 8 && bytes.is_ascii()
            };
            if line.len() > 3 && is_affordable() && block[line.clone()].iter().all(is_text) {
                judged += 1;
                let ours = own.cost_of_bytes(bytes) - CLEAR;
                let cost = |contender: &Contender| contender.prior + contender.cost_of_bytes(bytes);
                if ours > LEAST_BYTE * bytes.len() as i32
                    && let Some(best) = rivals.iter().min_by_key(|rival| cost(rival))
                    && cost(best) < ours
                {
                    return Some(Disagreement { line, better: best.encoding, is_clear: true });
                }
            }
        }
        // In the other byte order, LF reads as U+0A00, which is no character.
        if unit(end) == Some([line_end[1], line_end[0]]) {
            let line = start.max(end.saturating_sub(REACH)).next_multiple_of(2).min(end & !1);
            return Some(Disagreement {
                line: line..(end | 1) + 1,
                better: swapped,
                is_clear: true,
            });
        }
        start = end + 1;
    }
    None
}
