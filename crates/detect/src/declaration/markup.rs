//! XML declarations, HTML `meta` elements and JSP directives.

use std::ops::Range;

use super::cursor::Cursor;
use super::form::{Form, Found};

/// Elements whose content is not markup.
const RAW_TEXT: [&[u8]; 4] = [b"script", b"style", b"textarea", b"xmp"];

/// How the templates of Django, Handlebars, Template Toolkit and Razor start.
const TEMPLATE_STARTS: [&str; 7] = ["{%", "{{", "{#", "[%", "@{", "@model", "@using"];

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    let Some(mut cursor) = start_of_markup(text.trimmed()) else { return };
    found.extend(Form::Xml, cursor.xml_label());
    while cursor.read_next_tag(found).is_some() {}
}

/// A page may follow a few lines of plain words, such as front matter. One that follows code is a
/// string in it.
fn start_of_markup(text: Cursor<'_>) -> Option<Cursor<'_>> {
    if text.peek() == Some(b'<') || text.sees(&TEMPLATE_STARTS) {
        return Some(text);
    }
    let mut page = text;
    page.take_while(|byte| !matches!(byte, b'<' | b'"' | b'\'' | b'`' | b'#' | b'=' | b'(' | b';'));
    let starts_line = matches!(text.text[..page.at], [.., b'\n' | b'\r']);
    (starts_line && page.sees(&["<!doctype", "<html", "<head"])).then_some(page)
}

impl Cursor<'_> {
    fn xml_label(&mut self) -> Option<Range<usize>> {
        if !self.eat(b"<?xml") || !self.peek()?.is_ascii_whitespace() {
            return None;
        }
        loop {
            let (name, value) = self.attribute()?;
            if self.is(&name, b"encoding") {
                return Some(value);
            }
        }
    }

    /// Returns `None` at the end of the markup.
    fn read_next_tag(&mut self, found: &mut Found) -> Option<()> {
        let start = self.at;
        self.skip_past(b"<")?;
        // Markdown may start with a tag, and goes on to quote others.
        let before = &self.text[start..self.at - 1];
        if before.ends_with(b"`")
            || before.windows(4).any(|four| matches!(four, b"\n```" | b"\r```"))
        {
            return None;
        }
        if self.eat(b"!--") {
            // The dashes that open a comment can close it too.
            self.at -= 2;
            self.skip_past(b"-->")?;
        } else if self.eat(b"![CDATA[") {
            self.skip_past(b"]]>")?;
        } else if self.eat(b"%--") {
            self.skip_past(b"--%>")?;
        } else if self.eat(b"%@") {
            self.read_directive(found);
        } else if self.peek()?.is_ascii_alphabetic() {
            let tag = self.take_while(|byte| !byte.is_ascii_whitespace() && !b"/>".contains(&byte));
            let label = self.charset_attribute();
            found.extend(Form::Html, label.filter(|_| self.is(&tag, b"meta")));
            let is_empty = self.text[..self.at].ends_with(b"/");
            if !is_empty && RAW_TEXT.iter().any(|name| self.is(&tag, name)) {
                while !self.eat(&self.text[tag.clone()]) {
                    self.skip_past(b"</")?;
                }
            }
        }
        Some(())
    }

    /// JSP reads a page in its `pageEncoding`, or else in the charset of its `contentType`.
    fn read_directive(&mut self, found: &mut Found) {
        while let Some((name, value)) = self.attribute() {
            if self.is(&name, b"pageEncoding") {
                found.extend(Form::Jsp, Some(value));
            } else if self.is(&name, b"contentType") {
                found.extend(Form::Jsp, self.within(value).charset_parameter());
            }
        }
    }

    /// Reads a tag's attributes, and returns the label that they give, if it is a `meta` element.
    fn charset_attribute(&mut self) -> Option<Range<usize>> {
        let (mut charset, mut content, mut is_content_type) = (None, None, false);
        while let Some((name, value)) = self.attribute() {
            if self.is(&name, b"charset") {
                charset.get_or_insert(value);
            } else if self.is(&name, b"content") {
                content.get_or_insert(value);
            } else if self.is(&name, b"http-equiv") {
                is_content_type = self.is(&value, b"content-type");
            }
        }
        charset.or_else(|| self.within(content.filter(|_| is_content_type)?).charset_parameter())
    }

    /// The next attribute's name and value. There is none at the end of the tag, or of the text,
    /// where a value may have been cut short.
    fn attribute(&mut self) -> Option<(Range<usize>, Range<usize>)> {
        self.take_while(|byte| byte.is_ascii_whitespace() || byte == b'/');
        self.peek().filter(|&byte| byte != b'>')?;
        let name = self.take_while(|byte| !byte.is_ascii_whitespace() && !b"=/>".contains(&byte));
        if !self.eat_equals() {
            return Some((name, self.at..self.at));
        }
        if let Some(value) = self.quoted() {
            return Some((name, value));
        }
        let mut value = self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'>');
        if self.peek()? == b'>' && self.text[value.clone()].ends_with(b"/") {
            value.end -= 1;
        }
        Some((name, value))
    }
}
