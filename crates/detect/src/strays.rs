//! Single bytes that lead detection astray.

use crate::{Decoder, Encoding, damage, detect_among, ill_formed_lines};

/// The part of ISO 8859 that `lines` are in but for those with bytes from 80 to 9F, and a line that
/// it reads otherwise than the single-byte `guess` does.
///
/// ISO 8859 has no characters there, so one pasted `’` rules it out, and its relative from Windows
/// then misreads a few letters in all the other lines.
pub fn rival_without_c1<'a>(
    guess: Encoding,
    lines: &'a [u8],
    among: &[Encoding],
) -> Option<(Encoding, &'a [u8])> {
    let is_iso = |encoding: &Encoding| encoding.name().starts_with("iso-8859");
    if !guess.is_single_byte() || is_iso(&guess) {
        return None;
    }
    let lines = lines.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let mut rest = lines.filter(|line| !line.iter().any(|byte| matches!(byte, 0x80..=0x9F)));
    let detection = detect_among(&rest.clone().flatten().copied().collect::<Vec<_>>(), among);
    let iso = detection.encoding().filter(is_iso)?;
    // No text shows which of its two spellings Romanian means.
    let text = |encoding: Encoding, line| {
        let respell = |letter| match letter {
            'ș' => 'ş',
            'Ș' => 'Ş',
            'ț' => 'ţ',
            'Ț' => 'Ţ',
            other => other,
        };
        encoding.decode_lossy(line).chars().map(respell).collect::<String>()
    };
    rest.find(|line| text(iso, line) != text(guess, line)).map(|line| (iso, line))
}

/// Whether one of `lines` is UTF-8 but for a cut character, which a fallback would make a letter.
pub fn has_cut_character(lines: &[u8]) -> bool {
    ill_formed_lines(lines).map(|line| lines[line].trim_ascii_end()).any(|line| {
        let Err(error) = str::from_utf8(line) else { return false };
        let Some(len) = error.error_len() else { return true };
        let (cut, rest) = line[error.valid_up_to()..].split_at(len);
        // At the end of a field. By themselves, other lead bytes are as likely à or é.
        matches!(cut, [0xC2 | 0xC3] | [_, _, ..])
            && rest.first().is_some_and(|&next| next.is_ascii() && !next.is_ascii_alphabetic())
            && utf8scan::is_valid(rest)
    })
}

/// `bytes` without those that `encoding` cannot decode.
pub fn without_undecodable(encoding: Encoding, bytes: &[u8]) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::new(), 0);
    Decoder::new(encoding).decode_lossy(bytes, true, &mut Vec::new(), |error| {
        kept.extend_from_slice(&bytes[from..error.bytes.start as usize]);
        from = error.bytes.end as usize;
    });
    [&kept, &bytes[from..]].concat()
}

/// Whether the well-formed characters beyond ASCII outnumber the errors. A BOM is not one.
pub fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    damage::well_formed(bytes) > damage::errors(bytes)
}
