//! Names and file text, shown so that they can neither drive a terminal nor forge a line.
//!
//! There is one escape: `\xHH` stands for the byte HH. Where the text itself reads `\xHH`, its
//! backslash is escaped too, so that different bytes never look the same.

use std::fmt;

use utf8scan_engine::Name;

/// Bytes for a terminal: those that are ill-formed or [unprintable](is_unprintable) are escaped.
pub fn text(bytes: &[u8]) -> impl fmt::Display + '_ {
    Escaped { bytes, hide: is_unprintable }
}

/// A name for a terminal, as `dump.tar.gz!logs/a.jsonl`.
pub fn name(name: &Name) -> impl fmt::Display + '_ {
    EscapedName(name)
}

/// Bytes for a format that has its own escapes for characters: only ill-formed ones are escaped.
pub fn ill_formed(bytes: &[u8]) -> impl fmt::Display + '_ {
    Escaped { bytes, hide: |_| false }
}

/// Bytes as `E6 B0 41`.
pub fn hex(bytes: &[u8]) -> impl fmt::Display + '_ {
    let mut digits = Vec::new();
    push_hex(&mut digits, bytes);
    digits.into_iter().map(char::from).collect::<String>()
}

/// Whether `c` is a control, ends a line, reorders the text around it, or is an invisible BOM.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

struct EscapedName<'a>(&'a Name);

impl fmt::Display for EscapedName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text(self.0.path_bytes()).fmt(f)?;
        self.0.members().iter().try_for_each(|member| write!(f, "!{}", text(member)))
    }
}

struct Escaped<'a> {
    bytes: &'a [u8],
    hide: fn(char) -> bool,
}

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.bytes.utf8_chunks() {
            let valid = chunk.valid();
            let mut shown = 0;
            for (at, c) in valid.char_indices() {
                if (self.hide)(c) || reads_as_escape(&valid.as_bytes()[at..]) {
                    f.write_str(&valid[shown..at])?;
                    shown = at + c.len_utf8();
                    write_escapes(f, &valid.as_bytes()[at..shown])?;
                }
            }
            f.write_str(&valid[shown..])?;
            write_escapes(f, chunk.invalid())?;
        }
        Ok(())
    }
}

fn reads_as_escape(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\\', b'x', b'0'..=b'9' | b'A'..=b'F', b'0'..=b'9' | b'A'..=b'F', ..])
}

fn write_escapes(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(f, "\\x{byte:02X}"))
}

/// Appends `bytes` as [`hex`] shows them.
#[inline]
pub(crate) fn push_hex(out: &mut Vec<u8>, bytes: &[u8]) {
    for (index, byte) in bytes.iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        out.extend([byte >> 4, byte & 0xF].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_drive_a_terminal() {
        let shown = text("a\n\x1B[2J\u{9B}\u{202E}水".as_bytes()).to_string();
        assert_eq!(shown, r"a\x0A\x1B[2J\xC2\x9B\xE2\x80\xAE水");
    }

    #[test]
    fn different_bytes_look_different() {
        assert_eq!(ill_formed(b"caf\xE9").to_string(), r"caf\xE9");
        assert_eq!(ill_formed(br"caf\xE9").to_string(), r"caf\x5CxE9");
        assert_eq!(ill_formed(br"C:\xml\a").to_string(), r"C:\xml\a");
    }
}
