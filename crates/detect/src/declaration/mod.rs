//! What a text says of its own encoding.
//!
//! Each form counts only where its own reader would obey it, so a text that merely mentions a label
//! declares nothing.

mod comment;
mod cursor;
mod form;
mod header;
mod latex;
mod markup;
mod sql;

use std::ops::Range;

use cursor::Cursor;
pub use form::Form;
use form::Found;

use crate::{Encoding, HEAD_LEN, Label};

/// How much of the end of an input is searched for a declaration.
pub const TAIL_LEN: usize = 16 * 1024;

/// A label by which a text names its own encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    form: Form,
    label: String,
    range: Range<usize>,
}

impl Declaration {
    /// The label as it is written.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Where the label is in the bytes that were searched. It is empty for mail in several parts
    /// that has named no charset so far, and so is `us-ascii` by default.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// What the label means, if it is a known one.
    pub fn meaning(&self) -> Option<Label> {
        self.form.meaning(&self.label)
    }

    /// The encoding that the label names, if it is a known one.
    pub fn encoding(&self) -> Option<Encoding> {
        self.meaning().map(Label::encoding)
    }

    /// The kind of declaration that it is.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Whether the label stands for all of the file. In mail or a MySQL dump, parts have encodings
    /// of their own, and no one label can make a converted file true.
    pub fn governs_file(&self) -> bool {
        self.form.traits().utf8.is_some()
    }

    /// The characters, as they are decoded here, for which a program that obeys the label may have
    /// others. The tables here are those of browsers and Windows, and not the national standards.
    pub fn disputed_signs(&self) -> &'static str {
        let label = self.label.to_ascii_lowercase();
        let marks = ["cp", "ms", "win", "932", "936", "950", "gbk"];
        match self.encoding() {
            _ if matches!(self.form, Form::Xml | Form::Html | Form::Css) => "",
            // Python takes `ms_kanji` for code page 932, too.
            _ if marks.iter().any(|mark| label.contains(mark)) => "",
            Some(Encoding::SHIFT_JIS | Encoding::EUC_JP | Encoding::ISO_2022_JP) => "～∥－￠￡￢",
            Some(Encoding::GBK) => "·—",
            Some(Encoding::BIG5) => "‧﹑¯～⊕⊙∕﹨￥￠￡",
            _ => "",
        }
    }

    /// What to write in place of the label, to declare UTF-8.
    pub fn utf8_label(&self) -> &'static str {
        self.form.traits().utf8.unwrap_or("UTF-8")
    }
}

/// Finds the declarations in the first [`HEAD_LEN`] bytes of a text, in order.
///
/// `head` must be in an encoding that keeps ASCII as it is, so decode UTF-16 first.
///
/// ```
/// let head = br#"<?xml version="1.0" encoding="GB2312"?>"#;
/// let declaration = utf8scan_detect::declarations(head).next().unwrap();
/// assert_eq!(&head[declaration.range()], b"GB2312");
/// ```
pub fn declarations(head: &[u8]) -> impl Iterator<Item = Declaration> {
    let text = Cursor { text: head, at: Encoding::for_bom(head).map_or(0, |(_, len)| len) };
    let mut found = Found::default();
    if let Some(label) = header::mail_label(text) {
        if label.is_empty() {
            let label = Label::ASCII.to_string();
            return vec![Declaration { form: Form::Mail, label, range: 0..0 }].into_iter();
        }
        // What its parts say is no word on the whole.
        found.extend(Form::Mail, Some(label));
    } else {
        found.extend(Form::Css, header::css_label(text));
        found.extend(Form::Gettext, header::gettext_label(text));
        markup::find(text, &mut found);
        comment::find_opening(text, &mut found);
        latex::find(text, &mut found);
        sql::find(text, &mut found);
    }
    // The end of a full head may have cut a label short.
    found.0.retain(|(_, label)| label.end < head.len() || head.len() < HEAD_LEN);
    in_order(text, found).into_iter()
}

/// Finds the declarations that Vim and Emacs read in the last [`TAIL_LEN`] bytes of a text, in
/// order. In a text of a few lines, [`declarations`] may find the same ones.
///
/// ```
/// let tail = b"The end.\n# vim: set fileencoding=latin1 :\n";
/// let declaration = utf8scan_detect::closing_declarations(tail).next().unwrap();
/// assert_eq!((declaration.label(), declaration.utf8_label()), ("latin1", "utf-8"));
/// ```
pub fn closing_declarations(tail: &[u8]) -> impl Iterator<Item = Declaration> {
    let (text, mut found) = (Cursor { text: tail, at: 0 }, Found::default());
    comment::find_closing(text, &mut found);
    in_order(text, found).into_iter()
}

/// Where two forms share a label, the one that was found first keeps it.
fn in_order(text: Cursor<'_>, mut found: Found) -> Vec<Declaration> {
    found.0.sort_by_key(|(_, label)| label.start);
    let mut end = 0;
    let declaration = |(form, place)| {
        let mut place = text.within(place).trimmed();
        let range =
            place.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
        // Anything else is a template's placeholder, which is not ours to report or rewrite.
        if range.is_empty() || range.start < end || place.trimmed().peek().is_some() {
            return None;
        }
        end = range.end;
        let label = text.text[range.clone()].iter().copied().map(char::from).collect();
        Some(Declaration { form, label, range })
    };
    found.0.into_iter().filter_map(declaration).collect()
}
