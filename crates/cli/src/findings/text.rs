//! A finding as a line for people.

use utf8scan::ErrorKind;
use utf8scan_engine::check::{Cause, Excerpt, Finding, JsonFault, Kind};
use utf8scan_engine::{Encoding, Name};

use super::cause::{NotText, push_cause};
use super::palette::Palette;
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
    push_kind(out, finding);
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
    if let Some(record) = finding.record {
        push_number(out, " [record ", record);
        out.push(b']');
    }
    out.push(b'\n');
}

/// Appends what is wrong.
#[inline]
pub fn push_kind(out: &mut Vec<u8>, finding: &Finding) {
    let excerpt = &finding.excerpt;
    match finding.kind {
        Kind::IllFormed(kind) => push_ill_formed(out, kind, excerpt),
        Kind::Profile(character, rule) => {
            let (code, profile) = (u32::from(character), rule.name());
            push(out, format_args!("U+{code:04X} is refused by {profile}: {rule}"));
        }
        Kind::Bom => push(out, format_args!("{} is a byte order mark", hex(excerpt.bytes()))),
        Kind::Wide(encoding) => {
            let nuls =
                if encoding.is_utf16() { "every other byte is" } else { "three bytes in four are" };
            push(out, format_args!("{nuls} NUL: the text is {encoding} without a BOM"));
        }
        Kind::Binary(format) => push(out, NotText(format)),
        Kind::Json(fault) => {
            let (bytes, profile) = (escape::text(excerpt.bytes()), finding.kind.profile());
            let why = match fault {
                JsonFault::LeadingBom => "JSON must not start with a byte order mark",
                JsonFault::UnpairedSurrogate => "it is half of a surrogate pair",
                JsonFault::NulEscape => "PostgreSQL text cannot hold NUL",
            };
            push(out, format_args!("{bytes} is refused by {}: {why}", profile.unwrap_or_default()));
        }
        Kind::DoubleEncoded(original, encoding) => {
            let original = original.to_string();
            let [now, was] = [excerpt.bytes(), original.as_bytes()].map(escape::text);
            push(out, format_args!("\"{now}\" is \"{was}\", read as {encoding} and encoded again"));
        }
        Kind::Replacement => push(out, "U+FFFD stands where an earlier reader dropped bytes"),
        Kind::C1Control(control) => {
            push(out, format_args!("U+{:04X} is a C1 control", u32::from(control)));
        }
        Kind::UnclosedQuote => push(out, "this quote never closes, so the rest is one bad record"),
    }
}

fn push_ill_formed(out: &mut Vec<u8>, kind: ErrorKind, excerpt: &Excerpt) {
    let lead = excerpt.bytes()[0];
    // These leads are wrong only together with the byte after them.
    let is_pair = matches!(lead, 0xE0 | 0xED | 0xF0 | 0xF4)
        && matches!(kind, ErrorKind::Overlong | ErrorKind::Surrogate | ErrorKind::TooLarge);
    match excerpt.after().first() {
        Some(&next) if is_pair => push_hex(out, &[lead, next]),
        _ => push_hex(out, excerpt.bytes()),
    }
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
