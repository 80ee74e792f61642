//! A file that names its encoding stays true.

use super::*;

#[test]
fn declarations_are_rewritten() {
    let late = format!("<html><head><script>{}</script><meta charset=@>", "x();\n".repeat(2000));
    for declaration in [
        "<?xml version=\"1.0\" encoding=\"@\"?>",
        "<?xml version='1.0'\r\n  encoding = '@' standalone='yes' ?>",
        "<!DOCTYPE html><META CHARSET=@>",
        "<meta http-equiv=\"Content-Type\" content=\"text/html; charset=@\">",
        "<?xml version=\"1.0\" encoding=\"@\"?><html><head><meta charset='@'/>",
        &late,
    ] {
        for label in ["GB2312", "Big5", "cp936"] {
            let document = |label| {
                format!("{}<p>{SIMPLIFIED} charset=gbk</p>", declaration.replace('@', label))
            };
            assert_fixes(encode("gbk", &document(label)), "convert --from gbk", &document("UTF-8"));
        }
    }
}

#[test]
fn utf8_that_declares_otherwise_is_named() {
    let xml = |label| format!("<?xml version='1.0' encoding='{label}'?><a>{SIMPLIFIED}</a>");
    assert_untouched(xml("GBK"), "convert f --write", 1, "XML declaration declares GBK");
    assert_eq!(holding(xml("GBK")).run("convert f").exits(0).text(), xml("UTF-8"));
    assert_fixes(xml("GBK"), "convert --from utf-8", &xml("UTF-8"));
}

#[test]
fn each_form_of_label_is_rewritten_with_the_text() {
    let long = FRENCH.repeat(9000);
    for (form, old, new) in [
        ("# coding: @\nprint('''TEXT''')\n", "cp1252", "utf-8"),
        ("#!/usr/bin/ruby\n# encoding: @\n# TEXT", "Windows-1252", "utf-8"),
        ("@@charset \"@\";\n/* TEXT */", "windows-1252", "UTF-8"),
        (
            "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=@\\n\"\n\n# TEXT",
            "CP1252",
            "UTF-8",
        ),
        ("TEXT# vim: set fileencoding=@ :\n", "cp1252", "utf-8"),
        ("\\documentclass{article}\n\\usepackage[@]{inputenc}\nTEXT", "ansinew", "utf8"),
        ("\" A menu\nif has('menu')\n  scriptencoding @\nendif\n\" TEXT", "cp1252", "utf-8"),
        ("---\ntitle: \"Accueil\"\n---\n<html><meta charset=\"@\">TEXT", "cp1252", "UTF-8"),
        ("<?xml encoding='@'?><a/>\n<?xml encoding='@'?><a>TEXT</a>", "cp1252", "UTF-8"),
        ("// Colours\n@@charset \"@\";\n/* TEXT */", "cp1252", "UTF-8"),
        ("\\documentclass[@]{article}\n\\usepackage{inputenc}\nTEXT", "ansinew", "utf8"),
        ("BEGIN; SET SESSION  client_encoding = '@';\n-- TEXT", "WIN1252", "UTF8"),
        ("SET client_encoding = '@';\n-- TEXT", "WIN1252", "UTF8"),
    ] {
        for text in [FRENCH, &long] {
            let document = |label| {
                form.replace("@@", "\0")
                    .replace('@', label)
                    .replace('\0', "@")
                    .replace("TEXT", text)
            };
            assert_fixes(encode("latin1", &document(old)), "convert", &document(new));
        }
    }
}

#[test]
fn a_file_that_would_break_is_refused() {
    let serialized = format!("s:{}:\"{FRENCH}\";", FRENCH.chars().count());
    let mut cases = vec![
        (format!("(lp0\nV{FRENCH}p1\na."), "Python pickle"),
        (format!("a:1:{{i:0;{serialized}}}"), "serialized PHP"),
        (format!("INSERT INTO t VALUES ('{serialized}');\n"), "serialized PHP"),
        (format!("99\nFrom: a\nContent-Type: text/plain; charset=cp1252\n\n{FRENCH}"), "mail"),
        (format!("\\begin{{CJK}}{{GBK}}{{song}}\n{FRENCH}"), "declares GBK"),
    ];
    // The label is in the first block, and then in a later one.
    for lines in [1000, 40_000] {
        let filler = format!("% {FRENCH}").repeat(lines);
        let late = [
            format!("<html><style>{filler}</style><meta charset=cp1252>"),
            format!("<a>{filler}</a>\n<?xml version='1.0' encoding='cp1252'?><a/>"),
            format!("\\documentclass{{a}}\n{filler}\\usepackage[cp1252]{{inputenc}}\n"),
        ];
        cases.extend(late.map(|text| (text, "would still declare cp1252")));
    }
    for (text, why) in cases {
        assert_untouched(encode("latin1", &text), "convert f --write", 1, why);
    }
}

#[test]
fn a_mention_is_converted_as_it_is() {
    for mention in [
        "page = `\n<html>\n<meta charset=latin1>`\nrun(\"BEGIN; SET client_encoding = 'LATIN1';\")",
        "# Notes\n```\n\\usepackage[latin1]{inputenc}\n\\begin{document}\n\\begin{CJK}{GBK}{song}\n```",
        "Use \\begin{CJK}{GBK}, @charset \"latin1\"; or <?xml version='1.0' encoding='latin1'?>.",
        "A pickle starts with (lp0, PHP writes s:5:\"hello\"; and a PDF has %PDF-1.4.",
    ] {
        let text = format!("{mention}\n{FRENCH}");
        assert_fixes(encode("latin1", &text), "convert", &text);
    }
}

#[test]
fn a_fallback_rewrites_the_label_too() {
    let source = |label| format!("# coding: {label}\nprint('café à Genève, très tôt')\n");
    for command in ["convert", "repair --fallback latin1"] {
        assert_fixes(encode("latin1", &source("latin-1")), command, &source("utf-8"));
    }
}

#[test]
fn a_guess_does_not_change_what_a_program_reads() {
    let source = |text| format!("# coding: latin-1\n# {text}");
    for bytes in [encode("koi8-r", &source(RUSSIAN)), encode("cp1252", &source(FRENCH))] {
        assert_untouched(bytes, "convert f --write", 1, "its coding comment declares latin-1");
    }
    assert_fixes(source(FRENCH), "convert", &source(FRENCH));
}

#[test]
fn mail_and_mysql_dumps_are_only_copied_and_on_request() {
    let mail =
        "From: a@example.com\nMIME-Version: 1.0\nContent-Type: text/plain; charset=latin1\n\n";
    for start in [mail, "-- MySQL dump 10.13\n/*!40101 SET NAMES latin1 */;\n-- "] {
        let text = format!("{start}{FRENCH}");
        let bytes = encode("latin1", &text);
        for args in
            ["convert f", "convert f --from latin1 --write", "repair f --fallback latin1 --write"]
        {
            assert_untouched(&bytes, args, 1, "encodings of their own");
        }
        let run = holding(&bytes).run("convert f --from latin1").exits(0).says("declares latin1");
        assert_eq!(run.text(), text);
    }
}
