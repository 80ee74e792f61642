//! XML declarations, HTML `meta` elements and JSP directives.

use std::ops::Range;

use memchr::{memmem, memrchr};

use super::cursor::Cursor;
use super::form::{Form, Found};
use crate::{Encoding, Label};

/// Elements whose content is not markup.
const RAW_TEXT: [&[u8]; 4] = [b"script", b"style", b"textarea", b"xmp"];

/// How the templates of Django, Handlebars, Template Toolkit and Razor start.
const TEMPLATE_STARTS: [&str; 7] = ["{%", "{{", "{#", "[%", "@{", "@model", "@using"];

/// How far from its label a tag may start or end, in the search of a whole text.
const MAX_TAG_LEN: usize = 512;

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    if let Some(page) = start_of_markup(text) {
        read_tags(page, found);
    }
}

/// As [`find`], in a block that may start inside a comment, a script or a style sheet.
pub(super) fn find_late(text: Cursor<'_>, found: &mut Found) {
    let pairs = [
        ("<!--", "-->"),
        ("<script", "</script"),
        ("<style", "</style"),
        ("<SCRIPT", "</SCRIPT"),
        ("<STYLE", "</STYLE"),
    ];
    let unopened = pairs.into_iter().filter_map(|(start, end)| {
        let at = memmem::find(text.text, end.as_bytes())?;
        memmem::find(&text.text[..at], start.as_bytes()).is_none().then_some(at)
    });
    if let Some(page) =
        start_of_markup(text).or_else(|| Some(Cursor { at: unopened.min()?, ..text }))
    {
        read_tags(page, found);
    }
}

/// The label of the `meta` element or XML declaration that `place` is in, and whether that is known
/// to count: it does if it is a declaration right after the end of another document.
pub(super) fn label_around(place: Cursor<'_>) -> Option<(Form, Range<usize>, bool)> {
    let tag_before = |at: usize| {
        let start = at.saturating_sub(MAX_TAG_LEN);
        Some(start + memrchr(b'<', &place.text[start..at])?)
    };
    let start = tag_before(place.at)?;
    let mut tag = place.within(start + 1..place.text.len().min(place.at + MAX_TAG_LEN));
    let (form, label) = tag.tag_label()?;
    let last = tag_before(start).map(|at| place.text[at..start].trim_ascii_end());
    let is_joined = matches!(last, Some([b'<', b'/', .., b'>'] | [.., b'/', b'>']));
    Some((form, label, form == Form::Xml && is_joined))
}

fn read_tags(mut page: Cursor<'_>, found: &mut Found) {
    while page.read_next_tag(found).is_some() {}
    let xml = found.labels.iter().filter(|(form, _)| *form == Form::Xml);
    let mut legacy = xml
        .filter_map(|(form, label)| form.meaning(str::from_utf8(&page.text[label.clone()]).ok()?))
        .map(Label::encoding)
        .filter(|&encoding| encoding != Encoding::UTF_8);
    if legacy.next().is_some_and(|first| legacy.any(|other| other != first)) {
        let forms = found.labels.iter_mut().map(|(form, _)| form);
        forms.filter(|form| **form == Form::Xml).for_each(|form| *form = Form::MixedXml);
    }
}

/// A page may follow front matter, or a few lines of plain words. One that follows code is a string
/// in it.
fn start_of_markup(text: Cursor<'_>) -> Option<Cursor<'_>> {
    let text = after_front_matter(text.trimmed()).unwrap_or(text).trimmed();
    if text.peek() == Some(b'<') || text.sees(&TEMPLATE_STARTS) {
        return Some(text);
    }
    let mut page = text;
    page.take_while(|byte| !matches!(byte, b'<' | b'"' | b'\'' | b'`' | b'#' | b'=' | b'(' | b';'));
    let starts_line = matches!(text.text[..page.at], [.., b'\n' | b'\r']);
    (starts_line && page.sees(&["<!doctype", "<html", "<head"])).then_some(page)
}

/// Site generators put it between two fences, of which the first may name its language.
fn after_front_matter(text: Cursor<'_>) -> Option<Cursor<'_>> {
    let fence = ["---", "+++", ";;;"].into_iter().find(|fence| text.sees(&[fence]))?;
    let mut lines = text.lines();
    let language = lines.next()?.rest()[fence.len()..].trim_ascii();
    let is_end =
        |line: &Cursor<'_>| [fence.as_bytes(), b"..."].contains(&line.rest().trim_ascii_end());
    let end = language.iter().all(u8::is_ascii_alphabetic).then(|| lines.find(is_end))??;
    Some(Cursor { at: end.text.len(), ..text })
}

impl Cursor<'_> {
    /// The label of the `meta` element or XML declaration whose `<` has just been passed.
    fn tag_label(&mut self) -> Option<(Form, Range<usize>)> {
        if self.eat(b"meta") && self.skip_space() {
            Some((Form::Html, self.charset_attribute()?))
        } else {
            Some((Form::Xml, self.xml_label()?))
        }
    }

    fn xml_label(&mut self) -> Option<Range<usize>> {
        if !self.eat(b"?xml") || !self.peek()?.is_ascii_whitespace() {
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
        } else if self.sees(&["?xml"]) {
            found.extend(Form::Xml, self.xml_label());
        } else if self.eat(b"%@") {
            self.read_directive(found);
        } else if self.sees(&["?", "%"]) {
            self.read_server_code(found);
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

    /// In PHP, ASP and their like, `<` is an operator. Only the labels that they print count.
    fn read_server_code(&mut self, found: &mut Found) {
        let (start, end) = (self.at, if self.eat(b"?") { "?>" } else { "%>" });
        self.skip_past(end.as_bytes());
        let mut code = self.within(start..self.at);
        while code.skip_past(b"<").is_some() {
            found.labels.extend(code.tag_label());
        }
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
