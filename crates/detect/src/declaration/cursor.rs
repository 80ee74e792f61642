//! A place in a text, with the steps that every form of declaration is parsed by.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

use crate::Encoding;

/// Ranges count from the start of `text`, also in a cursor over one of its lines.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
}

impl<'a> Cursor<'a> {
    /// At the start of `text`, or past its byte order mark.
    pub(super) fn after_bom(text: &'a [u8]) -> Self {
        Self { text, at: Encoding::for_bom(text).map_or(0, |(_, len)| len) }
    }

    /// A cursor over a part of the same text.
    pub(super) fn within(&self, range: Range<usize>) -> Self {
        Self { text: &self.text[..range.end], at: range.start }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// Passes `word`, in any case, if it comes next.
    pub(super) fn eat(&mut self, word: &[u8]) -> bool {
        let found = self.rest().get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        self.at += if found { word.len() } else { 0 };
        found
    }

    pub(super) fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat(word.as_bytes()))
    }

    /// Whether one of `words` comes next, in any case.
    pub(super) fn sees(mut self, words: &[&str]) -> bool {
        self.eat_any(words)
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        start..self.at
    }

    /// Passes white space, and says whether there was any.
    pub(super) fn skip_space(&mut self) -> bool {
        !self.take_while(|byte| byte.is_ascii_whitespace()).is_empty()
    }

    /// Stops before the next LF or CR, or else at the end of the text.
    pub(super) fn skip_to_line_end(&mut self) {
        self.at += memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    pub(super) fn trimmed(mut self) -> Self {
        self.skip_space();
        self
    }

    /// Passes the next `end`, or else all of the text.
    pub(super) fn skip_past(&mut self, end: &[u8]) -> Option<()> {
        let found = match *end {
            [byte] => memchr(byte, self.rest()),
            _ => memmem::find(self.rest(), end),
        };
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + end.len());
        found.map(drop)
    }

    pub(super) fn is(&self, range: &Range<usize>, word: &[u8]) -> bool {
        self.text[range.clone()].eq_ignore_ascii_case(word)
    }

    pub(super) fn are_alike(&self, labels: &[Range<usize>]) -> bool {
        labels.windows(2).all(|pair| self.is(&pair[0], &self.text[pair[1].clone()]))
    }

    pub(super) fn eat_equals(&mut self) -> bool {
        self.skip_space();
        let found = self.eat(b"=");
        self.skip_space();
        found
    }

    pub(super) fn quoted(&mut self) -> Option<Range<usize>> {
        let quote = self.peek().filter(|byte| b"\"'".contains(byte))?;
        self.at += 1;
        let start = self.at;
        self.skip_past(&[quote])?;
        Some(start..self.at - 1)
    }

    /// Takes the characters that a label can have.
    pub(super) fn label(&mut self) -> Range<usize> {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    }

    /// The label in a media type such as `text/html; charset=gbk`.
    pub(super) fn charset_parameter(mut self) -> Option<Range<usize>> {
        while !(self.eat(b"charset") && self.eat_equals()) {
            self.peek()?;
            self.at += 1;
        }
        self.quoted().or_else(|| {
            Some(self.take_while(|byte| !byte.is_ascii_whitespace() && !b";\"\\".contains(&byte)))
        })
    }

    /// The lines from here on, without their LF, CRLF or CR.
    pub(super) fn lines(mut self) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            self.peek()?;
            let start = self.at;
            self.skip_to_line_end();
            let line = self.within(start..self.at);
            self.eat_any(&["\r\n", "\n", "\r"]);
            Some(line)
        })
    }

    /// The lines from the first that is neither blank nor a comment that starts with `marker`.
    pub(super) fn lines_after_comments(self, marker: &'static str) -> impl Iterator<Item = Self> {
        self.lines().skip_while(move |line| {
            line.trimmed().peek().is_none() || line.trimmed().sees(&[marker])
        })
    }
}
