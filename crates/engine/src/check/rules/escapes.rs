//! The `\u` escapes that JSON's readers refuse. Nothing else of JSON is parsed.

use std::ops::Range;

use memchr::memmem;
use wide::u8x16;

use crate::check::extent::ESCAPE_LEN;
use crate::check::kind::{Fault, JsonFault, Kind};
use crate::input::View;

const HIGH: Range<u16> = 0xD800..0xDC00;
const LOW: Range<u16> = 0xDC00..0xE000;
/// How much is sifted after an escape, before the search for the next one takes over again.
const STRETCH_LEN: usize = 4096;
/// How many places are sifted at once.
const BLOCK_LEN: usize = 64;

pub struct Escapes<'a> {
    pub view: View<'a>,
    /// Where a run of backslashes began that reaches the start of the view.
    pub backslashes_from: u64,
    pub refuse_nul: bool,
}

impl Escapes<'_> {
    /// Adds those that start in `range`.
    pub fn find(&self, range: &Range<u64>, faults: &mut Vec<Fault>) {
        let bytes = self.view.get(range.start..range.end + ESCAPE_LEN);
        let len = bytes.len().min((range.end - range.start) as usize);
        let (finder, mut start) = (memmem::Finder::new(br"\u"), 0);
        while let Some(skipped) = finder.find(&bytes[start..]).filter(|at| start + at < len) {
            let end = len.min(start + skipped + STRETCH_LEN);
            for block in (start + skipped..end).step_by(BLOCK_LEN) {
                let mut places = bytes[block..].first_chunk().map_or(u64::MAX, suspects);
                while places != 0 {
                    let at = block + places.trailing_zeros() as usize;
                    places &= places - 1;
                    faults.extend(self.judge(range.start + at as u64).filter(|_| at < end));
                }
            }
            start = end;
        }
    }

    fn judge(&self, offset: u64) -> Option<Fault> {
        let is_in =
            |offset, half: Range<u16>| self.unit(offset).is_some_and(|it| half.contains(&it));
        let follows_high = || offset.checked_sub(ESCAPE_LEN).is_some_and(|at| is_in(at, HIGH));
        let fault = match self.unit(offset)? {
            0 if self.refuse_nul => JsonFault::NulEscape,
            unit if HIGH.contains(&unit) && !is_in(offset + ESCAPE_LEN, LOW)
                || LOW.contains(&unit) && !follows_high() =>
            {
                JsonFault::UnpairedSurrogate
            }
            _ => return None,
        };
        Some(Fault { kind: Kind::Json(fault), offset, len: ESCAPE_LEN as usize })
    }

    /// The value of the escape at `offset`, if one starts there.
    fn unit(&self, offset: u64) -> Option<u16> {
        let digits = self.view.get(offset..offset + ESCAPE_LEN).strip_prefix(br"\u")?;
        let unit = digits.first_chunk::<4>()?.iter().try_fold(0, |unit, &digit| {
            char::from(digit).to_digit(16).map(|digit| unit << 4 | digit as u16)
        })?;
        let run_start = match self.view.get(0..offset).iter().rposition(|&byte| byte != b'\\') {
            Some(last) => self.view.start + last as u64 + 1,
            None => self.backslashes_from,
        };
        (offset % 2 == run_start % 2).then_some(unit)
    }
}

/// A bit for each place that may start `\ud` or `\u000`. Some texts are escapes throughout.
#[inline(always)]
fn suspects(bytes: &[u8; BLOCK_LEN + 4]) -> u64 {
    (0..BLOCK_LEN).step_by(16).fold(0, |places, start| {
        let at = |ahead: usize| u8x16::new(std::array::from_fn(|lane| bytes[start + ahead + lane]));
        let is = |lanes: u8x16, byte| lanes.simd_eq(u8x16::splat(byte));
        let is_suspect = is(at(0), b'\\')
            & (is(at(2) | u8x16::splat(0x20), b'd') | is(at(2) | at(3) | at(4), b'0'));
        places | u64::from(is_suspect.to_bitmask()) << start
    })
}
