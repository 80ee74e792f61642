//! A planted declaration is found, and any text that is relabelled declares UTF-8.

#![no_main]

use arbitrary::Arbitrary;
use utf8scan_detect::{Declaration, Encoding, Form, closing_declarations, declarations};

/// `§` is the label, and each `…` is text in an unknown encoding.
const OPENING: &[(Form, &str)] = &[
    (Form::Xml, "<?xml version='1.0'\n encoding=\"§\"?>\n<a b='…'>…</a>"),
    (Form::Html, "<!-- … -->\n<html><title>…</title><script>…</script><meta charset=§>…"),
    (Form::Html, "<p>…<meta content='text/html; charset=§' http-equiv=Content-Type>"),
    (Form::Jsp, "<%-- … --%>\n<%@ page pageEncoding=\"§\" %>…"),
    (Form::Coding, "#!/usr/bin/python …\n# -*- coding: § -*- …\nprint('…')\n"),
    (Form::Emacs, "/* … -*- mode: c; coding: §-unix -*- */\n…"),
    (Form::Vim, "…\n…\n// vim: set ts=4 fenc=§ : …\n"),
    (Form::Css, "@charset \"§\";\n/* … */"),
    (
        Form::Gettext,
        "# …\nmsgid \"\"\nmsgstr \"\"\n\"A: …\\n\"\n\"Content-Type: a/b; charset=§\\n\"\n",
    ),
    (Form::Latex, "% …\n\\title{…}\n\\usepackage[§]{inputenc}\n\\begin{document}…"),
    (Form::Postgres, "-- …\nSET a = '…';\nSET client_encoding = '§';\nCOPY t FROM stdin;\n…"),
    (Form::Mysql, "-- MySQL dump …\n/*!40101 SET NAMES § */;\nINSERT INTO t VALUES ('…');"),
    (Form::Mail, "Subject: …\nContent-Type: text/plain;\n charset=§\n\n…"),
];
const CLOSING: &[(Form, &str)] = &[
    (Form::Vim, "…\n…\n# vim: fileencoding=§\n…\n"),
    (Form::Emacs, "…\n;; Local Variables:\n;; a: …\n;; coding: §\n;; End:\n"),
];

type Find = fn(&[u8]) -> Vec<Declaration>;
const FIND_OPENING: Find = |text| declarations(text).collect();
const FIND_CLOSING: Find = |text| closing_declarations(text).collect();

#[derive(Arbitrary, Debug)]
struct Case {
    template: u8,
    encoding: u8,
    has_bom: bool,
    line_end: u8,
    filler: [u8; 8],
    /// A place, how many bytes to take out there, and what to put in.
    edits: Vec<(u8, u8, Insert)>,
}

#[derive(Arbitrary, Debug)]
enum Insert {
    Bytes(Vec<u8>),
    /// A template, from this place on.
    Template(u8, u8),
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (form, find, mut text) = case.plant(case.template);
    let [found] = &find(&text)[..] else { panic!("{form}: {}", text.escape_ascii()) };
    assert_eq!((found.form(), found.encoding()), (form, Some(case.encoding())));
    assert_eq!(found.label(), case.encoding().name());

    for (at, len, insert) in case.edits.iter().take(16) {
        let inserted = match insert {
            Insert::Bytes(bytes) => bytes.clone(),
            &Insert::Template(which, from) => {
                case.plant(which).2.into_iter().skip(from.into()).collect()
            }
        };
        let at = text.len().min((*at).into());
        text.splice(at..text.len().min(at + usize::from(*len)), inserted);
    }
    // Emacs looks no further back, and a new label of another length would move that limit.
    text.truncate(2000);
    check_relabelling(&text, FIND_OPENING);
    check_relabelling(&text, FIND_CLOSING);
});

impl Case {
    fn encoding(&self) -> Encoding {
        Encoding::all().nth(usize::from(self.encoding) % Encoding::all().count()).unwrap()
    }

    fn plant(&self, which: u8) -> (Form, Find, Vec<u8>) {
        let opening = OPENING.iter().map(|template| (template, FIND_OPENING));
        let closing = CLOSING.iter().map(|template| (template, FIND_CLOSING));
        let (&(form, template), find) = opening.chain(closing).cycle().nth(which.into()).unwrap();
        let line_end = ["\n", "\r\n", "\r"][usize::from(self.line_end % 3)];
        let template = template.replace('\n', line_end).replace('§', self.encoding().name());
        // Starting with a letter, it cannot pass for a byte order mark.
        let filler = Vec::from_iter([b'z'].into_iter().chain(self.filler.map(|byte| byte | 0x80)));
        let text = Vec::from_iter(template.split('…').map(str::as_bytes)).join(&filler[..]);
        let bom = if self.has_bom { "\u{FEFF}" } else { "" };
        (form, find, [bom.as_bytes(), &text].concat())
    }
}

/// `convert` overwrites the ranges, so they must hold their labels and come in order. Afterwards a
/// reader must find UTF-8 in the same places, or the converted file would lie.
fn check_relabelling(text: &[u8], find: Find) {
    let (old, mut relabelled, mut end) = (find(text), Vec::new(), 0);
    for declaration in old.iter().filter(|declaration| !declaration.range().is_empty()) {
        let range = declaration.range();
        assert_eq!(&text[range.clone()], declaration.label().as_bytes());
        relabelled.extend([&text[end..range.start], declaration.utf8_label().as_bytes()].concat());
        end = range.end;
    }
    relabelled.extend(&text[end..]);
    if old.iter().all(Declaration::governs_file) {
        let new = Vec::from_iter(find(&relabelled).iter().map(Declaration::encoding));
        assert_eq!(new, vec![Some(Encoding::UTF_8); old.len()], "{}", text.escape_ascii());
    } else {
        assert!(old.iter().all(|found| !found.range().is_empty() || !found.governs_file()));
    }
}
