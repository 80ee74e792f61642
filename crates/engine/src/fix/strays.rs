//! Single bytes that lead detection astray.

use utf8scan_detect::{Encoding, detect_among, ill_formed_lines};

use super::refusal::{Reason, Refusal};

/// Refuses a single-byte `guess` at `lines` that rests only on those with bytes from 80 to 9F.
///
/// ISO 8859 has no characters there, so one pasted `’` rules it out, and its relative from Windows
/// then misreads a few letters in all the other lines.
pub(super) fn holds_without_c1(
    guess: Encoding,
    lines: &[u8],
    among: &[Encoding],
) -> Result<(), Refusal> {
    let is_iso = |encoding: &Encoding| encoding.name().starts_with("iso-8859");
    if !guess.is_single_byte() || is_iso(&guess) {
        return Ok(());
    }
    let lines = lines.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let mut rest = lines.filter(|line| !line.iter().any(|byte| matches!(byte, 0x80..=0x9F)));
    let detection = detect_among(&rest.clone().flatten().copied().collect::<Vec<_>>(), among);
    let Some(iso) = detection.encoding().filter(is_iso) else { return Ok(()) };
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
    rest.find(|line| text(iso, line) != text(guess, line)).map_or(Ok(()), |line| {
        Err(Refusal::new(Reason::Ambiguous).with_reading(iso, line).with_reading(guess, line))
    })
}

/// Whether one of `lines` is UTF-8 but for a cut character, which a fallback would make a letter.
pub(super) fn has_cut_character(lines: &[u8]) -> bool {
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
