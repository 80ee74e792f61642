//! What a text says of its own encoding.
//!
//! Each form counts only where its own reader would obey it, so a text that merely mentions a label
//! declares nothing.

mod comment;
mod counted;
mod cursor;
mod form;
mod header;
mod late;
mod latex;
mod markup;
mod sql;
mod table;

use std::ops::Range;

use cursor::Cursor;
use form::Found;
pub use form::{Form, KeywordForm};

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
    /// Anything but a name at `place` is a template's placeholder, and not ours to report or rewrite.
    fn at(text: Cursor<'_>, form: Form, place: Range<usize>) -> Option<Self> {
        let start = text.within(place.clone()).trimmed().at;
        let name = text.text[start..place.end].trim_ascii_end();
        // GEDCOM has labels of two words.
        let is_keyword_form = matches!(form, Form::Other(_));
        let is_allowed = |byte: &u8| {
            byte.is_ascii_alphanumeric()
                || b"-_.:".contains(byte)
                || is_keyword_form && *byte == b' '
        };
        if name.is_empty() || !name.iter().all(is_allowed) {
            return None;
        }
        let label = name.iter().copied().map(char::from).collect();
        let found = Self { form, label, range: start..start + name.len() };
        // Such a label is true of the converted text as it stands.
        let is_harmless = (is_keyword_form || form == Form::LatexArgument)
            && !found.governs_file()
            && found.encoding() == Some(Encoding::UTF_8);
        (!is_harmless).then_some(found)
    }

    fn implied(form: Form, at: usize) -> Self {
        Self { form, label: String::new(), range: at..at }
    }

    /// The label as it is written. It is empty where the form alone ties the text to an encoding.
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

    /// Whether the label stands for all of the file and no more, so that a new one makes a converted
    /// file true. In mail or a MySQL dump, for example, parts have encodings of their own.
    pub fn governs_file(&self) -> bool {
        self.form.traits().utf8.is_ok()
    }

    /// Why the label does not [govern the file](Self::governs_file), as a clause that names both.
    pub fn obstacle(&self) -> Option<String> {
        let clause = format!("this {} {}", self.form, self.form.traits().utf8.err()?);
        Some(if self.label.is_empty() {
            clause
        } else {
            format!("{clause}, and declares {}", self.label)
        })
    }

    /// Whether it is XML's or HTML's. Those are so often wrong that their readers put up with it.
    pub fn is_markup(&self) -> bool {
        matches!(self.form, Form::Xml | Form::Html)
    }

    /// Whether a program that obeys the label has been reading `sample` as other text than `guess`
    /// gives. That is not said of markup, whose label detection weighs and may overrule.
    pub fn reads_otherwise(&self, guess: Encoding, sample: &[u8]) -> bool {
        // To all but browsers, these labels mean controls where Windows has punctuation.
        let label = self.label.to_ascii_lowercase();
        let is_iso = guess.is_single_byte() && (label.contains("8859") || label.contains("latin"));
        match self.encoding() {
            _ if !self.governs_file() => false,
            None => true,
            Some(Encoding::UTF_8) => false,
            _ if self.is_markup() || !guess.is_ascii_compatible() => false,
            _ if is_iso && sample.iter().any(|byte| matches!(byte, 0x80..=0x9F)) => true,
            Some(declared) => declared.decode_lossy(sample) != guess.decode_lossy(sample),
        }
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

/// As [`declarations`], for a `head` in any `encoding`.
pub fn declarations_in(encoding: Encoding, head: &[u8]) -> Vec<Declaration> {
    match encoding.is_ascii_compatible() {
        true => declarations(head).collect(),
        false => declarations(encoding.decode_lossy(head).as_bytes()).collect(),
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
    let text = Cursor::after_bom(head);
    let mut found = Found::default();
    if let Some(label) = header::mail_label(text) {
        if label.is_empty() {
            let label = Label::ASCII.to_string();
            return vec![Declaration { form: Form::Mail, label, range: 0..0 }].into_iter();
        }
        // What its parts say is no word on the whole.
        found.extend(Form::Mail, Some(label));
    } else if let Some(form) = counted::form(text) {
        found.implied = Some(form);
    } else {
        found.extend(Form::Css, header::css_label(text));
        found.extend(Form::Gettext, header::gettext_label(text));
        markup::find(text, &mut found);
        comment::find_opening(text, &mut found);
        latex::find(text, &mut found);
        sql::find(text, &mut found);
        found.implied = header::is_word_list(text).then_some(Form::WordList);
        table::find(text, &mut found);
    }
    // The end of a full head may have cut a label short.
    found.labels.retain(|(_, label)| label.end < head.len() || head.len() < HEAD_LEN);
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

/// Makes the labels of `text` say UTF-8, and returns the first as it was.
///
/// `text` is a block of whole lines, which may be the first or the last of its file. Labels that do
/// not [govern the file](Declaration::governs_file) stay.
///
/// ```
/// let mut text = b"# coding: latin-1\n".to_vec();
/// assert_eq!(utf8scan_detect::relabel(&mut text, true, true).unwrap(), "latin-1");
/// assert_eq!(text, b"# coding: utf-8\n");
/// ```
pub fn relabel(text: &mut Vec<u8>, is_first: bool, is_last: bool) -> Option<String> {
    let (mut opening, mut closing) = (None, None);
    if is_first {
        let found = declarations(&text[..text.len().min(HEAD_LEN)]).collect();
        opening = replace(text, 0, found);
    }
    if is_last {
        let start = text.len().saturating_sub(TAIL_LEN);
        let found = closing_declarations(&text[start..]).collect();
        closing = replace(text, start, found);
    }
    opening.or(closing)
}

fn replace(text: &mut Vec<u8>, start: usize, mut found: Vec<Declaration>) -> Option<String> {
    found.retain(|found| found.encoding() != Some(Encoding::UTF_8) && found.governs_file());
    for stale in found.iter().rev() {
        text.splice(start + stale.range.start..start + stale.range.end, stale.utf8_label().bytes());
    }
    found.into_iter().next().map(|stale| stale.label)
}

/// Finds the first label, and its offset, that would belie a block of whole lines in UTF-8: one that
/// names another encoding, marks parts with encodings of their own, or counts bytes as they were.
///
/// It knows the forms that are obeyed at any depth, where [`relabel`] does not look.
///
/// ```
/// let block = b"COMMIT;\nSET client_encoding = 'KOI8R';\n";
/// let (offset, declaration) = utf8scan_detect::late_declaration(block).unwrap();
/// assert_eq!((offset, declaration.label()), (31, "KOI8R"));
/// ```
pub fn late_declaration(text: &[u8]) -> Option<(usize, Declaration)> {
    let stale = |form, place| {
        Declaration::at(Cursor { text, at: 0 }, form, place)
            .filter(|found| !found.governs_file() || found.encoding() != Some(Encoding::UTF_8))
    };
    let miscounted = counted::miscounted_string(text)
        .map(|at| Declaration::implied(Form::Other(&counted::PHP), at));
    let found = late::find(text, stale).chain(miscounted);
    found.map(|found| (found.range.start, found)).min_by_key(|&(at, _)| at)
}

/// Where two forms share a label, the one that was found first keeps it.
fn in_order(text: Cursor<'_>, found: Found) -> Vec<Declaration> {
    let implied = found.implied.map(|form| Declaration::implied(form, 0));
    let labels = found.labels.into_iter();
    let labelled = labels.filter_map(|(form, place)| Declaration::at(text, form, place));
    let mut found = Vec::from_iter(implied.into_iter().chain(labelled));
    found.sort_by_key(|declaration| declaration.range.start);
    found.dedup_by(|next, kept| next.range.start < kept.range.end);
    found
}
