//! Records and faults, byte by byte and without regard to speed.

use std::ops::Range;

use utf8scan_engine::check::Records;

/// The records of `text`, and whether the last is within quotes at its end.
pub fn records(text: &[u8], form: Records) -> (Vec<Range<usize>>, bool) {
    let (mut records, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, &byte) in text.iter().enumerate() {
        let is_csv = form == Records::Csv;
        is_quoted ^= is_csv && byte == b'"';
        let is_lone_cr = is_csv && byte == b'\r' && text.get(at + 1) != Some(&b'\n');
        if !is_quoted && (byte == b'\n' || is_lone_cr) || at + 1 == text.len() {
            records.push(start..at + 1);
            start = at + 1;
        }
    }
    (records, is_quoted)
}

/// The offset and length of each ill-formed sequence and, for `jsonb`, of what that refuses.
pub fn faults(text: &[u8], jsonb: bool) -> Vec<(usize, usize)> {
    let (mut faults, mut offset) = (Vec::new(), 0);
    for chunk in text.utf8_chunks() {
        offset += chunk.valid().len() + chunk.invalid().len();
        let len = chunk.invalid().len();
        faults.extend((len > 0).then_some((offset - len, len)));
    }
    if jsonb {
        faults.extend(bad_escapes(text).into_iter().map(|at| (at, 6)));
        for at in 0..text.len() {
            let starts_line = at == 0 || text[at - 1] == b'\n';
            faults.extend((text[at] == 0).then_some((at, 1)));
            faults.extend(
                (starts_line && text[at..].starts_with(b"\xEF\xBB\xBF")).then_some((at, 3)),
            );
        }
    }
    faults.sort_unstable();
    faults
}

fn bad_escapes(text: &[u8]) -> Vec<usize> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(br"\u")?;
        let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < text.len() {
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0 | 0xD800..0xE000), _) => {
                found.push(at);
                6
            }
            _ if text[at] == b'\\' => 2,
            _ => 1,
        };
    }
    found
}
