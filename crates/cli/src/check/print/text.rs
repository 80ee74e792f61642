//! A finding as a line for people.

use utf8scan::ErrorKind;
use utf8scan_detect::Encoding;

use super::{Palette, hint::Hint, push_number};
use crate::{
    check::finding::{Finding, Kind},
    escape::{hex, push_hex},
    input::Name,
    report::push,
};

pub fn push_prefix(out: &mut Vec<u8>, name: Name<'_>, palette: &Palette) {
    let Palette { name: colour, place, .. } = palette;
    push(out, format_args!("{colour}{name}{colour:#}:{place}"));
}

pub fn push_rest(out: &mut Vec<u8>, finding: &Finding<'_>, palette: &Palette) {
    push_number(out, "", finding.line);
    push_number(out, ":", finding.column);
    if !palette.place.is_plain() {
        push(out, palette.place.render_reset());
    }
    push_number(out, ": byte ", finding.offset);
    out.extend_from_slice(b": ");
    match finding.kind {
        Kind::IllFormed(kind) => push_ill_formed(out, kind, finding),
        Kind::Profile(character, rule) => {
            let (code, profile) = (u32::from(character), rule.name());
            push(out, format_args!("U+{code:04X} is refused by {profile}: {rule}"));
        }
        Kind::Bom => push(out, format_args!("{} is a byte order mark", hex(finding.bytes()))),
        Kind::Wide(encoding) => {
            let nuls =
                if encoding.is_utf16() { "every other byte is" } else { "three bytes in four are" };
            push(out, format_args!("{nuls} NUL: the text is {encoding} without a BOM"));
        }
    }
    let hint = Hint::of(finding);
    if let Some(hint) = hint {
        out.extend_from_slice(b" (");
        hint.push_words(out);
        out.extend_from_slice(b"?)");
    }
    if let Some(guess) = finding.new_guess() {
        let is_said =
            guess.encoding == Encoding::WINDOWS_1252 && hint.is_some_and(Hint::names_windows_1252);
        if !is_said {
            let verb = if guess.is_clear { "looks like" } else { "may be" };
            push(out, format_args!("; the text {verb} {}", guess.encoding));
        }
    }
    out.push(b'\n');
}

fn push_ill_formed(out: &mut Vec<u8>, kind: ErrorKind, finding: &Finding<'_>) {
    let lead = finding.onward[0];
    // These leads are wrong only together with the byte after them.
    let is_pair = matches!(lead, 0xE0 | 0xED | 0xF0 | 0xF4)
        && matches!(kind, ErrorKind::Overlong | ErrorKind::Surrogate | ErrorKind::TooLarge);
    push_hex(out, if is_pair { &finding.onward[..2] } else { finding.bytes() });
    let rest = match kind {
        ErrorKind::UnexpectedContinuation => " continues a character, but none has started",
        ErrorKind::Overlong => " starts an overlong form",
        ErrorKind::Surrogate => " starts a UTF-16 surrogate",
        ErrorKind::TooLarge => " starts a value past U+10FFFF",
        ErrorKind::InvalidByte => " is never used in UTF-8",
        ErrorKind::MissingContinuation | ErrorKind::Truncated => {
            push_number(out, " starts a ", lead.leading_ones().into());
            out.extend_from_slice(b"-byte character, but ");
            match finding.onward.get(finding.len) {
                Some(&next) if kind == ErrorKind::MissingContinuation => {
                    push_hex(out, &[next]);
                    " follows"
                }
                _ => "the input ends",
            }
        }
    };
    out.extend_from_slice(rest.as_bytes());
}
