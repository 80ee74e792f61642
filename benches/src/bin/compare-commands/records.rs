//! Lines of text as the records of an export.

use std::fmt::Write;

/// Two lines to a record, in one quoted field.
pub fn csv(text: &str) -> String {
    let (mut csv, mut lines) = (String::new(), sound_lines(text).enumerate());
    while let (Some((id, first)), Some((_, second))) = (lines.next(), lines.next()) {
        let note = format!("{first}\n{second}").replace('"', "\"\"");
        write!(csv, "{id},\"{note}\",\"new\"\r\n").expect("a String takes every write");
    }
    csv
}

/// One object to a line, with all beyond ASCII escaped, as Python's `json.dumps` does.
pub fn json_lines(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok(special @ ('"' | '\\')) => format!("\\{special}"),
        Ok(plain @ ' '..='~') => plain.into(),
        _ => format!("\\u{unit:04x}"),
    };
    let object = |line: &str| {
        format!("{{\"text\":\"{}\"}}\n", String::from_iter(line.encode_utf16().map(escape)))
    };
    sound_lines(text).map(object).collect()
}

/// The lines that no profile refuses for a single character.
fn sound_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| {
        !line.contains(|c: char| c.is_control() || matches!(c, '\u{FEFF}' | '\u{FFFD}'))
    })
}
