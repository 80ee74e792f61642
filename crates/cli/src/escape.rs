//! Names and file text, shown so that they can neither drive a terminal nor forge a line.
//!
//! There is one escape: `\xHH` stands for the byte HH. Where the text itself reads `\xHH`, its
//! backslash is escaped too, so that different bytes never look the same.

use utf8scan_engine::Name;

/// Bytes for a terminal: those that are ill-formed or [unprintable](is_unprintable) are escaped.
pub fn text(bytes: &[u8]) -> String {
    escape(bytes, is_unprintable)
}

/// A name for a terminal, as `dump.tar.gz!logs/a.jsonl`.
pub fn name(name: &Name) -> String {
    name.members().iter().fold(text(name.path_bytes()), |outer, member| outer + "!" + &text(member))
}

/// Bytes for a format that has its own escapes for characters: only ill-formed ones are escaped.
pub fn ill_formed(bytes: &[u8]) -> String {
    escape(bytes, |_| false)
}

/// Whether `c` is a control, ends a line, reorders the text around it, or is an invisible BOM.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escape(bytes: &[u8], is_hidden: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(bytes.len());
    let escapes = |bytes: &[u8]| String::from_iter(bytes.iter().map(|it| format!("\\x{it:02X}")));
    let is_digit = |byte: &u8| matches!(byte, b'0'..=b'9' | b'A'..=b'F');
    for chunk in bytes.utf8_chunks() {
        for (at, c) in chunk.valid().char_indices() {
            match &chunk.valid().as_bytes()[at..] {
                [b'\\', b'x', high, low, ..] if is_digit(high) && is_digit(low) => shown += r"\x5C",
                rest if is_hidden(c) => shown += &escapes(&rest[..c.len_utf8()]),
                _ => shown.push(c),
            }
        }
        shown += &escapes(chunk.invalid());
    }
    shown
}
