//! The forms that a declaration takes.

use std::fmt;
use std::ops::Range;

use crate::Label;

/// A way in which a text names its own encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// `<?xml version="1.0" encoding="…"?>`
    Xml,
    /// `<meta charset="…">`, or the same with `http-equiv`.
    Html,
    /// `<%@ page pageEncoding="…" %>`, or the same with `contentType`.
    Jsp,
    /// `# coding: …` in the first two lines of Python or Ruby, or the same in a comment of Erlang,
    /// BibTeX, ERB, Haml or reStructuredText.
    Coding,
    /// `-*- coding: … -*-` at the start, or `coding: …` among the local variables at the end.
    Emacs,
    /// `vim: fileencoding=…` in the first or last five lines, or `scriptencoding …`.
    Vim,
    /// `@charset "…";`
    Css,
    /// The `Content-Type` in the header entry of a PO file.
    Gettext,
    /// `\usepackage[…]{inputenc}`
    Latex,
    /// `% !TeX encoding = …`, which TeX's editors obey.
    TexEditor,
    /// `=encoding …` in Perl's documentation.
    Pod,
    /// `SET client_encoding = '…';`
    Postgres,
    /// A LaTeX document that switches between input encodings.
    MixedLatex,
    /// `\begin{CJK}{…}`, or an option of a LaTeX class or package that has its own use for it.
    LatexArgument,
    /// XML documents in one file that declare different encodings.
    MixedXml,
    /// The output of `pg_dumpall`, with an encoding for each database.
    PostgresCluster,
    /// `SET NAMES …`, `CHARSET=…` or `_binary` in a MySQL dump, whose tables have character sets and whose blobs are raw.
    Mysql,
    /// The first `Content-Type` with a charset in mail, a mailbox or another MIME message.
    Mail,
    /// A Hunspell word list, which is in the encoding that its affix file names.
    WordList,
    /// One of the many that are a keyword and a label, as in vCard, RTF, OFX, GEDCOM and Texinfo,
    /// or data that counts its bytes or fixes their meaning, as PDF and Python's pickles do.
    Other(&'static KeywordForm),
}

/// A [`Form`] that is a keyword and a label, in a file that is known by how it starts.
#[derive(Debug, PartialEq, Eq)]
pub struct KeywordForm {
    pub(super) name: &'static str,
    pub(super) utf8: Result<&'static str, Obstacle>,
    pub(super) dialect: &'static str,
    pub(super) starts: &'static [&'static str],
    pub(super) keys: &'static [&'static str],
}

impl KeywordForm {
    pub(super) const fn with(self, dialect: &'static str) -> Self {
        Self { dialect, ..self }
    }
}

/// Why no new label can make a converted file true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Parts,
    Shared,
    NoUtf8,
    Counted,
    Fixed,
    Setup,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Parts => "has parts with encodings of their own",
            Self::Shared => "shares its encoding with text outside it",
            Self::NoUtf8 => "has no label for UTF-8",
            Self::Counted => "holds lengths or offsets in bytes, which would no longer be true",
            Self::Fixed => "is in an encoding that its format fixes",
            Self::Setup => "may need other fonts or packages for UTF-8",
        })
    }
}

/// What there is to know of a [`Form`], besides how to find it.
pub(super) struct Traits {
    name: &'static str,
    /// How the form spells UTF-8.
    pub(super) utf8: Result<&'static str, Obstacle>,
    /// Labels that only this form has, or that mean something else in it, as `label=meaning`.
    dialect: &'static str,
}

const EMACS: &str = "mule-utf-8=utf-8 prefer-utf-8=utf-8 utf-8-emacs=utf-8 utf-8-auto=utf-8 \
    utf-8-with-signature=utf-8 chinese-gbk=gbk chinese-iso-8bit=gbk chinese-big5=big5 \
    japanese-shift-jis=shift_jis japanese-cp932=shift_jis japanese-iso-8bit=euc-jp \
    euc-japan=euc-jp junet=iso-2022-jp korean-iso-8bit=euc-kr euc-korea=euc-kr \
    cyrillic-koi8=koi8-r cyrillic-iso-8bit=iso-8859-5 greek-iso-8bit=iso-8859-7 \
    hebrew-iso-8bit=iso-8859-8 thai-tis620=windows-874";
const LATEX: &str = "utf8x=utf-8 ansinew=windows-1252 applemac=macintosh maccyr=x-mac-cyrillic";
const POSTGRES: &str =
    "unicode=utf-8 abc=windows-1258 tcvn=windows-1258 tcvn5712=windows-1258 vscii=windows-1258";

impl Form {
    pub(super) fn traits(self) -> Traits {
        let (name, utf8, dialect) = match self {
            Self::Xml => ("XML declaration", Ok("UTF-8"), ""),
            Self::Html => ("HTML meta element", Ok("UTF-8"), ""),
            Self::Jsp => ("JSP directive", Ok("UTF-8"), ""),
            Self::Coding => ("coding comment", Ok("utf-8"), EMACS),
            Self::Emacs => ("Emacs file variable", Ok("utf-8"), EMACS),
            Self::Vim => ("Vim setting", Ok("utf-8"), "prc=gbk"),
            Self::Css => ("CSS @charset rule", Ok("UTF-8"), ""),
            Self::Gettext => ("gettext header", Ok("UTF-8"), ""),
            Self::Latex => ("LaTeX inputenc option", Ok("utf8"), LATEX),
            Self::TexEditor => (
                "TeX editor comment",
                Ok("UTF-8"),
                "isolatin=latin1 isolatin2=latin2 isolatin9=latin9",
            ),
            Self::Pod => ("POD encoding", Ok("UTF-8"), ""),
            Self::Postgres => ("PostgreSQL client_encoding", Ok("UTF8"), POSTGRES),
            Self::MixedLatex => {
                ("LaTeX document with several input encodings", Err(Obstacle::Parts), LATEX)
            }
            Self::LatexArgument => ("LaTeX document", Err(Obstacle::Setup), LATEX),
            Self::MixedXml => ("file of several XML documents", Err(Obstacle::Parts), ""),
            Self::PostgresCluster => {
                ("PostgreSQL dump of several databases", Err(Obstacle::Parts), POSTGRES)
            }
            Self::Mysql => ("MySQL dump", Err(Obstacle::Parts), ""),
            Self::Mail => ("mail or MIME message", Err(Obstacle::Parts), ""),
            Self::WordList => ("Hunspell word list", Err(Obstacle::Shared), ""),
            Self::Other(form) => (form.name, form.utf8, form.dialect),
        };
        Traits { name, utf8, dialect }
    }

    /// What `name` means in this form.
    pub(super) fn meaning(self, name: &str) -> Option<Label> {
        let mut dialect = self.traits().dialect.split(' ').filter_map(|pair| pair.split_once('='));
        let letters = name.replace(' ', "");
        let own = dialect.find(|(own, _)| own.eq_ignore_ascii_case(&letters));
        own.map_or(name, |(_, meaning)| meaning).parse().ok()
    }
}

impl fmt::Display for Form {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.traits().name)
    }
}

/// The places where a text may have a label, as the parser of each form reports them.
#[derive(Default)]
pub(super) struct Found {
    pub(super) labels: Vec<(Form, Range<usize>)>,
    /// A form that fixes the encoding without a label.
    pub(super) implied: Option<Form>,
}

impl Found {
    pub(super) fn extend(&mut self, form: Form, labels: impl IntoIterator<Item = Range<usize>>) {
        self.labels.extend(labels.into_iter().map(|label| (form, label)));
    }
}
