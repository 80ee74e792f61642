//! The `\u` escapes that JSON's readers refuse. Nothing else of JSON is parsed.

use std::ops::Range;

use memchr::memmem;
use utf8scan::parallel::View;
use wide::u8x16;

use crate::check::{Fault, JsonFault, Kind, extent::ESCAPE_LEN};

/// How much is sifted after an escape, before the search for the next one takes over again.
const STRETCH_LEN: usize = 4096;
/// How many places are sifted at once.
const BLOCK_LEN: usize = 64;

/// The values of an escape that matter: NUL, and either half of a surrogate pair.
#[derive(PartialEq)]
enum Unit {
    Nul,
    High,
    Low,
}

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
                    faults
                        .extend((at < end).then(|| self.judge(range.start + at as u64)).flatten());
                }
            }
            start = end;
        }
    }

    #[inline]
    fn judge(&self, offset: u64) -> Option<Fault> {
        let fault = match (self.unit(offset)?, offset.checked_sub(ESCAPE_LEN)) {
            (Unit::Nul, _) => self.refuse_nul.then_some(JsonFault::NulEscape)?,
            (Unit::High, _) if self.unit(offset + ESCAPE_LEN) == Some(Unit::Low) => return None,
            (Unit::Low, Some(before)) if self.unit(before) == Some(Unit::High) => return None,
            _ => JsonFault::UnpairedSurrogate,
        };
        Some(Fault { kind: Kind::Json(fault), offset, len: ESCAPE_LEN as usize })
    }

    /// That of the escape at `offset`, if one starts there.
    #[inline(always)]
    fn unit(&self, offset: u64) -> Option<Unit> {
        let at = offset.checked_sub(self.view.start)? as usize;
        let (before, onward) = self.view.bytes.split_at_checked(at)?;
        let unit = match onward.first_chunk()? {
            br"\u0000" => Unit::Nul,
            [_, _, digits @ ..] if !digits.iter().all(u8::is_ascii_hexdigit) => return None,
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => Unit::High,
            [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', ..] => Unit::Low,
            _ => return None,
        };
        let run_start = match before.iter().rposition(|&byte| byte != b'\\') {
            Some(last) => self.view.start + last as u64 + 1,
            None => self.backslashes_from,
        };
        (offset % 2 == run_start % 2).then_some(unit)
    }
}

/// A bit for each place that may start `\ud` or `\u000`. Some texts are escapes throughout.
#[inline(always)]
fn suspects(bytes: &[u8; BLOCK_LEN + 4]) -> u64 {
    let mut suspects = [u8x16::ZERO; BLOCK_LEN / 16];
    for (index, lanes) in suspects.iter_mut().enumerate() {
        let at = |ahead| {
            u8x16::from(*bytes[16 * index + ahead..].first_chunk::<16>().unwrap_or(&[0; 16]))
        };
        let is = |lanes: u8x16, byte| lanes.simd_eq(u8x16::splat(byte));
        *lanes = is(at(0), b'\\')
            & (is(at(2) | u8x16::splat(0x20), b'd') | is(at(2) | at(3) | at(4), b'0'));
    }
    if suspects.iter().fold(u8x16::ZERO, |any, &lanes| any | lanes).to_bitmask() == 0 {
        return 0;
    }
    suspects.iter().rfold(0, |later, lanes| later << 16 | u64::from(lanes.to_bitmask()))
}
