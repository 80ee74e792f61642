//! A finding as a line for people.

use utf8scan::ErrorKind;
use utf8scan_engine::Encoding;
use utf8scan_engine::check::LikelyCause::{self, Windows1252, Windows1252OrCut};
use utf8scan_engine::check::{Excerpt, Finding, JsonFault, Kind};

use super::put::Put;
use crate::{escape, report::push};

/// Appends its line, which has this `start`. `reset` ends the colour of the place.
pub fn push_line(out: &mut Vec<u8>, start: &[u8], finding: &Finding, reset: &str) {
    out.extend_from_slice(start);
    out.number(finding.line).text(":").number(finding.column);
    out.extend(reset.bytes());
    push_kind(out.text(": byte ").number(finding.offset).text(": "), finding);
    if let Some(cause) = finding.cause {
        push_cause(out.text(" ("), cause, "\"").text("?)");
    }
    let is_western = matches!(finding.cause, Some(Windows1252(_) | Windows1252OrCut(_)));
    let unsaid = finding.guess.filter(|it| !(is_western && it.encoding == Encoding::WINDOWS_1252));
    if let Some(guess) = unsaid.filter(|_| !matches!(finding.kind, Kind::Wide(_))) {
        let verb = if guess.is_clear { "; the text looks like " } else { "; the text may be " };
        out.text(verb).text(guess.encoding.name());
    }
    if let Some(record) = finding.record {
        out.text(" [record ").number(record).text("]");
    }
    out.text("\n");
}

/// What is wrong, in words.
pub fn reason(finding: &Finding) -> String {
    let mut words = Vec::new();
    push_kind(&mut words, finding);
    String::from_utf8_lossy(&words).into()
}

#[inline]
fn push_kind(out: &mut Vec<u8>, Finding { kind, excerpt, .. }: &Finding) {
    let (shown, profile) = (|| escape::text(excerpt.bytes()), kind.profile().unwrap_or_default());
    let refused = |why| format!("{} is refused by {profile}: {why}", shown());
    let nuls = |how, encoding| format!("{how} NUL: the text is {encoding} without a BOM");
    let words = match *kind {
        Kind::IllFormed(kind) => return push_ill_formed(out, kind, excerpt),
        Kind::Profile(it, rule) => format!("U+{:04X} is refused by {profile}: {rule}", it as u32),
        Kind::Bom => "EF BB BF is a byte order mark".into(),
        Kind::Wide(encoding) if encoding.is_utf16() => nuls("every other byte is", encoding),
        Kind::Wide(encoding) => nuls("three bytes in four are", encoding),
        Kind::Binary(format) => format!("{}{format}, not text", article(format)),
        Kind::Json(JsonFault::LeadingBom) => refused("JSON must not start with a byte order mark"),
        Kind::Json(JsonFault::UnpairedSurrogate) => refused("it is half of a surrogate pair"),
        Kind::Json(JsonFault::NulEscape) => refused("PostgreSQL text cannot hold NUL"),
        Kind::DoubleEncoded(original, encoding) => {
            let was = escape::text(original.to_string().as_bytes());
            format!("\"{}\" is \"{was}\", read as {encoding} and encoded again", shown())
        }
        Kind::Replacement => "U+FFFD stands where an earlier reader dropped bytes".into(),
        Kind::C1Control(control) => format!("U+{:04X} is a C1 control", control as u32),
        Kind::UnclosedQuote => "this quote never closes, so the rest is one bad record".into(),
    };
    push(out, words);
}

#[inline]
fn push_ill_formed(out: &mut Vec<u8>, kind: ErrorKind, excerpt: &Excerpt) {
    let (lead, next) = (excerpt.bytes()[0], excerpt.after().get(..1).unwrap_or_default());
    out.hex(excerpt.bytes());
    // These leads are wrong only together with the byte after them.
    let is_cut = matches!(kind, ErrorKind::MissingContinuation | ErrorKind::Truncated);
    if matches!(lead, 0xE0 | 0xED | 0xF0 | 0xF4) && !is_cut {
        out.text(" ").hex(next);
    }
    out.text(match kind {
        ErrorKind::UnexpectedContinuation => " continues a character, but none has started",
        ErrorKind::Overlong => " starts an overlong form",
        ErrorKind::Surrogate => " starts a UTF-16 surrogate",
        ErrorKind::TooLarge => " starts a value past U+10FFFF",
        ErrorKind::InvalidByte => " is never used in UTF-8",
        ErrorKind::MissingContinuation | ErrorKind::Truncated => " starts a ",
    });
    if is_cut {
        out.number(lead.leading_ones().into()).text("-byte character, but ").hex(next);
        out.text(if next.is_empty() { "the input ends" } else { " follows" });
    }
}

/// Appends `cause`, with `quote` around any character, which is printable and not ASCII.
#[inline(always)]
pub fn push_cause<'a>(out: &'a mut Vec<u8>, cause: LikelyCause, quote: &str) -> &'a mut Vec<u8> {
    const CUT: &str = "a character cut at the end of the line";
    let quoted = |out: &'a mut Vec<u8>, it: char| {
        out.text(quote).text(it.encode_utf8(&mut [0; 4])).text(quote)
    };
    match cause {
        LikelyCause::Bom(encoding) if encoding.is_utf16() => out.text("a UTF-16 BOM"),
        LikelyCause::Bom(_) => out.text("a UTF-32 BOM"),
        LikelyCause::Cesu8(character) => quoted(out.text("a CESU-8 pair for "), character),
        LikelyCause::JavaNul => out.text("C0 80, Java's form of NUL"),
        LikelyCause::OldForm(len) => out.text("an old ").number(len.into()).text("-byte form"),
        LikelyCause::CutAtLineEnd => out.text(CUT),
        Windows1252(letter) => quoted(out.text("Windows-1252 "), letter),
        Windows1252OrCut(it) => quoted(out.text("Windows-1252 "), it).text(", or ").text(CUT),
    }
}

/// What goes before the name of a binary format.
fn article(format: &str) -> &str {
    const VOWELS: [&str; 7] = ["A", "E", "O", "i", "HDF", "LLVM", "SQL"];
    match format.rsplit_once(' ') {
        Some((_, "audio" | "media")) => "",
        _ if VOWELS.iter().any(|start| format.starts_with(start)) => "an ",
        _ => "a ",
    }
}
