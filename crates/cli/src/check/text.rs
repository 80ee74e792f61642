//! A finding as a line for people.

use utf8scan::ErrorKind;
use utf8scan_engine::check::{Cause, Excerpt, Finding, Kind};
use utf8scan_engine::{Encoding, Name};

use super::{cause::push_cause, palette::Palette};
use crate::escape::{self, hex, push_hex};
use crate::report::{push, push_number};

pub fn push_prefix(out: &mut Vec<u8>, name: &Name, palette: &Palette) {
    let Palette { name: colour, place, .. } = palette;
    push(out, format_args!("{colour}{}{colour:#}:{place}", escape::name(name)));
}

pub fn push_rest(out: &mut Vec<u8>, finding: &Finding, palette: &Palette) {
    push_number(out, "", finding.line);
    push_number(out, ":", finding.column);
    if !palette.place.is_plain() {
        push(out, palette.place.render_reset());
    }
    push_number(out, ": byte ", finding.offset);
    out.extend_from_slice(b": ");
    match finding.kind {
        Kind::IllFormed(kind) => push_ill_formed(out, kind, &finding.excerpt),
        Kind::Profile(character, rule) => {
            let (code, profile) = (u32::from(character), rule.name());
            push(out, format_args!("U+{code:04X} is refused by {profile}: {rule}"));
        }
        Kind::Bom => {
            push(out, format_args!("{} is a byte order mark", hex(finding.excerpt.bytes())))
        }
        Kind::Wide(encoding) => {
            let nuls =
                if encoding.is_utf16() { "every other byte is" } else { "three bytes in four are" };
            push(out, format_args!("{nuls} NUL: the text is {encoding} without a BOM"));
        }
    }
    if let Some(cause) = finding.cause {
        out.extend_from_slice(b" (");
        push_cause(out, cause, "\"");
        out.extend_from_slice(b"?)");
    }
    if let Some(guess) = finding.guess {
        let is_said = matches!(finding.kind, Kind::Wide(_))
            || guess.encoding == Encoding::WINDOWS_1252
                && matches!(
                    finding.cause,
                    Some(Cause::Windows1252(_) | Cause::Windows1252OrCut(_))
                );
        if !is_said {
            let verb = if guess.is_clear { "looks like" } else { "may be" };
            push(out, format_args!("; the text {verb} {}", guess.encoding));
        }
    }
    out.push(b'\n');
}

fn push_ill_formed(out: &mut Vec<u8>, kind: ErrorKind, excerpt: &Excerpt) {
    let lead = excerpt.bytes()[0];
    // These leads are wrong only together with the byte after them.
    let is_pair = matches!(lead, 0xE0 | 0xED | 0xF0 | 0xF4)
        && matches!(kind, ErrorKind::Overlong | ErrorKind::Surrogate | ErrorKind::TooLarge);
    push_hex(out, if is_pair { &excerpt.onward()[..2] } else { excerpt.bytes() });
    let rest = match kind {
        ErrorKind::UnexpectedContinuation => " continues a character, but none has started",
        ErrorKind::Overlong => " starts an overlong form",
        ErrorKind::Surrogate => " starts a UTF-16 surrogate",
        ErrorKind::TooLarge => " starts a value past U+10FFFF",
        ErrorKind::InvalidByte => " is never used in UTF-8",
        ErrorKind::MissingContinuation | ErrorKind::Truncated => {
            push_number(out, " starts a ", lead.leading_ones().into());
            out.extend_from_slice(b"-byte character, but ");
            match excerpt.after().first() {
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
