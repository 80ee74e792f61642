//! Data that counts its bytes or fixes their meaning, and so breaks in any other encoding.

use memchr::{memchr, memchr_iter, memmem};

use super::cursor::Cursor;
use super::form::Obstacle::{Counted, Fixed, NoUtf8};
use super::form::{Form, KeywordForm};
use super::header;
use super::table::{after, row};
use crate::HEAD_LEN;

pub(super) const PHP: KeywordForm = row(
    "serialized PHP data",
    Err(Counted),
    &["a:&:{i:&;", "a:&:{s:&:\"", "O:&:\"", "C:&:\"", "s:&:\""],
    &[],
);
const PICKLE: KeywordForm = row("Python pickle", Err(Fixed), &[], &[]);
const HTTP: KeywordForm = row("HTTP message", Err(Counted), &[], &[]);
const MARC: KeywordForm = row("MARC record", Err(Counted), &[], &[]);

/// These have no comments, so their starts count only at the first byte.
#[rustfmt::skip]
static KNOWN_BY_START: [KeywordForm; 8] = [
    PHP,
    row("torrent", Err(Counted),
        &["d8:announce&:", "d13:announce-list", "d7:comment&:", "d10:created by&:",
          "d13:creation date", "d4:infod"], &[]),
    row("Subversion dump", Err(Counted), &["SVN-fs-dump-format-version: &"], &[]),
    row("Git fast-import stream", Err(Counted),
        &["blob~mark :&", "blob~data &", "reset refs/*commit refs/", "commit refs/*mark :&",
          "commit refs/*committer ", "feature done~blob", "feature done~reset refs/",
          "feature done~commit refs/"], &[]),
    row("WARC archive", Err(Counted), &["WARC/&.&~WARC-", "WARC/&.&~Content-"], &[]),
    row("PDF document", Err(Counted), &["%PDF-&.&"], &[]),
    row("PDF form data", Err(Fixed), &["%FDF-&.&"], &[]),
    row("PostScript program", Err(NoUtf8), &["%!PS", "%!FontType", "%!\n", "%!\r"], &[]),
];

pub(super) fn form(text: Cursor<'_>) -> Option<Form> {
    let starts = |start: &&str| after(text, start.as_bytes()).is_some();
    let form = KNOWN_BY_START.iter().find(|row| row.starts.iter().any(starts));
    form.or_else(|| is_pickle(text).then_some(&PICKLE))
        .or_else(|| header::is_counted_http(text).then_some(&HTTP))
        .or_else(|| is_marc(text.rest()).then_some(&MARC))
        .map(Form::Other)
}

/// Whether all of `text` is opcodes of protocol 0, whose strings are Latin-1 by definition.
fn is_pickle(mut text: Cursor<'_>) -> bool {
    // Lines of words can pass for opcodes, but neither fill the memo nor open a list or dictionary.
    let mut is_sure = text.sees(&["(l", "(d"]);
    while let Some(opcode) = text.peek() {
        text.at += 1;
        let lines = match opcode {
            b'.' if text.trimmed().peek().is_none() => return is_sure,
            b'(' | b'l' | b'd' | b't' | b'a' | b's' | b'b' | b'R' | b'N' | b'0' | b'.' => 0,
            b'I' | b'L' | b'F' | b'S' | b'V' | b'P' => 1,
            b'c' | b'i' => 2,
            b'p' | b'g' => {
                let has_index = !text.take_while(|byte| byte.is_ascii_digit()).is_empty();
                if text.peek().is_some() && !(has_index && text.eat_any(&["\r\n", "\n"])) {
                    return false;
                }
                is_sure |= has_index;
                0
            }
            _ => return false,
        };
        for _ in 0..lines {
            text.skip_past(b"\n");
        }
    }
    is_sure && text.text.len() >= HEAD_LEN
}

/// The leader of ISO 2709 has the record's length, the offset of its data, and fixed field sizes.
fn is_marc(text: &[u8]) -> bool {
    text.first_chunk::<36>().is_some_and(|start| {
        let mut numbers = [&start[..5], &start[12..17], &start[24..]].into_iter().flatten();
        &start[10..12] == b"22" && &start[20..22] == b"45" && numbers.all(u8::is_ascii_digit)
    })
}

/// The offset of the first `s:3:"été";` in UTF-8 whose length was counted in a narrower encoding.
pub(super) fn miscounted_string(text: &[u8]) -> Option<usize> {
    // Their ends are far rarer in other text than their starts.
    memchr(b';', text)?;
    memmem::find(text, b"\";").or_else(|| memmem::find(text, b"&quot;;"))?;
    let (forward, backward) = (memmem::Finder::new("s:"), memmem::FinderRev::new("s:"));
    let mut start = 0;
    loop {
        // Only a string with a character beyond ASCII can be wrong. Of nested ones, the inner tells.
        let wide = start + encoding_rs::Encoding::ascii_valid_up_to(&text[start..]);
        text.get(wide)?;
        let string =
            backward.rfind_iter(&text[start..wide]).find_map(|at| opening(text, start + at));
        let next = forward.find_iter(&text[wide..]).find_map(|at| opening(text, wide + at));
        start = next.map_or(text.len(), |next| next.at);
        if let Some(string) = string.filter(|it| it.is_miscounted(&text[it.content..start])) {
            return Some(string.at);
        }
    }
}

/// The start of a string that PHP has serialized.
struct Opening {
    at: usize,
    len: usize,
    /// As SQL, CSV or XML may have escaped it.
    quote: &'static str,
    content: usize,
}

fn opening(text: &[u8], at: usize) -> Option<Opening> {
    let mut rest = Cursor { text, at: at + "s:".len() };
    let digits = rest.take_while(|byte| byte.is_ascii_digit());
    let len = rest.eat(b":").then(|| str::from_utf8(&text[digits]).ok()?.parse().ok())??;
    let quote = ["\\\"", "\"\"", "\"", "&quot;"].into_iter().find(|it| rest.eat(it.as_bytes()))?;
    Some(Opening { at, len, quote, content: rest.at })
}

impl Opening {
    fn is_miscounted(&self, rest: &[u8]) -> bool {
        let ends = memchr_iter(b';', rest)
            .filter_map(|at| Some(rest[..at].strip_suffix(self.quote.as_bytes())?.len()));
        let (mut bytes, mut chars, mut escapes) = (0, 0, 0);
        for end in ends {
            let more = &rest[bytes..end];
            chars += more.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
            escapes += count_escapes(more);
            bytes = end;
            if bytes == self.len {
                return false;
            }
            // Whether the file escapes its strings is not known, so either count will do.
            let fits = |less| (chars.saturating_sub(less)..bytes - less).contains(&self.len);
            if fits(escapes) || fits(0) && (bytes - escapes != self.len || chars == self.len) {
                return true;
            }
        }
        false
    }
}

/// How many bytes SQL or CSV would have added to `text`.
fn count_escapes(mut text: &[u8]) -> usize {
    let mut count = 0;
    while let [first, second, ..] = *text {
        let is_escape = first == b'\\' || first == second && b"'\"".contains(&first);
        count += usize::from(is_escape);
        text = &text[1 + usize::from(is_escape)..];
    }
    count
}
