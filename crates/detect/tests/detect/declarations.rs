use utf8scan_detect::{
    Encoding, Form, HEAD_LEN, closing_declarations, declarations, detect, late_declaration, relabel,
};

use crate::{TRADITIONAL, encode, encoding};

fn labels(head: &str) -> Vec<&str> {
    let found = declarations(head.as_bytes());
    found.inspect(|d| assert_eq!(d.label(), &head[d.range()])).map(|d| &head[d.range()]).collect()
}

#[test]
fn declarations_are_found_as_people_write_them() {
    for head in [
        r#"<?xml version="1.0" encoding="GB2312"?>"#,
        "\u{FEFF}<?xml version='1.0'\r\n  encoding = 'GB2312' standalone='yes' ?>",
        "\n<?XML ENCODING=\"GB2312\"?>",
        r#"<meta charset="GB2312">"#,
        "<!DOCTYPE html><html lang=zh><HEAD><META CHARSET=GB2312/>",
        r#"<meta http-equiv="Content-Type" content="text/html; charset=GB2312" />"#,
        r#"<meta content='text/html;charset="GB2312"' http-equiv=content-type>"#,
        r#"<meta name="a>b"><!--><meta charset=" GB2312 ">"#,
        r#"<?php $q = "WHERE `id`<10 AND a<b AND c=".$c; ?><meta charset="GB2312">"#,
        r#"<% strip(s, "<textarea>") %><meta charset="GB2312">"#,
        r#"<?php if ($a<$b) echo '<meta charset="GB2312">';"#,
        "<<setup>>=\nx <- 1\n@\n\\documentclass{book}\n\\usepackage[GB2312]{inputenc}",
        "\\begin{filecontents}{a}\\begin{document}\\end{filecontents}\\usepackage[GB2312]{inputenc}",
        r#"{% load static %}<html><script src="a"></script><meta charset=GB2312 >"#,
    ] {
        assert_eq!(labels(head), ["GB2312"], "{head}");
    }
    assert_eq!(labels(r#"<?xml encoding="a"?><html><meta charset="b"/>"#), ["a", "b"]);
}

#[test]
fn lookalikes_declare_nothing() {
    for head in [
        r#"<?xml version="1.0"?><a encoding="gbk"/>"#,
        r#"<?xml-stylesheet encoding="gbk"?>"#,
        r#"<html><!-- <meta charset="gbk"> -->"#,
        r#"<html><script>write('<meta charset="gbk">')</script>"#,
        r#"<a><![CDATA[<meta charset="gbk">]]></a>"#,
        r#"<a title='<meta charset="gbk">' charset="gbk">"#,
        r#"<meta name="about" content="charset=gbk">"#,
        r#"<meta charset="{{ charset }}">"#,
        r#"<metadata charset="gbk">"#,
        r#"Write <meta charset="gbk"> in the page."#,
    ] {
        assert_eq!(labels(head), [""; 0], "{head}");
    }
}

#[test]
fn a_cut_head_gives_the_whole_label_or_none() {
    let head = r#"<?xml encoding="gb2312"?><meta charset=gb2312><meta http-equiv=content-type content="a;charset=gb2312">"#;
    for len in 0..head.len() {
        assert!(labels(&head[..len]).iter().all(|&label| label == "gb2312"), "{len}");
    }
}

#[test]
fn any_jumble_of_markup_is_parsed_to_its_end() {
    let parts = "< > </ / <!-- --> - <?xml ?> <meta <script script charset content encoding = \" ' ; gbk \t";
    let parts: Vec<_> = parts.split(' ').chain([" ", " http-equiv=content-type "]).collect();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut jumble = || (0..12).map(|_| parts[rng.usize(..parts.len())]).collect::<String>();
    let found: usize = (0..100_000).map(|_| labels(&format!("<meta {}", jumble())).len()).sum();
    assert!(found > 0);
}

const PO: &str = "# A comment\n#, fuzzy\nmsgid \"\"\nmsgstr \"\"\n\"Language: de\\n\"\n\
    \"Content-Type: text/plain; charset=latin1\\n\"\n\nmsgid \"charset=gbk\"\nmsgstr \"\"\n";

/// Texts that declare `latin1` at their start, once.
const DECLARING: &[(Form, &str)] = &[
    (Form::Html, "---\nlayout: none\n---\n<html><meta charset=latin1>"),
    (Form::Html, "---\ntitle: \"L'accueil (1)\" # <b>\n---\n<html><meta charset=latin1>"),
    (Form::Html, "+++\ntitle = 'a'\n+++\n\n{{ define \"a\" }}<meta charset=latin1>"),
    (Form::Xml, "<?xml version='1.0'?><a/>\n<?xml version='1.0' encoding='latin1'?><a/>"),
    (Form::Css, "// Colours\n/* and\nfonts */\n@use 'a';\n@charset \"latin1\";\n"),
    (Form::Latex, "\\usepackage[% old\n  latin1,%\n]%\n{ inputenc }"),
    (Form::Latex, "\\documentclass[greek,latin,a={b,c},latin1]{book}\n\\usepackage{a,inputenc}"),
    (Form::Latex, "\\PassOptionsToPackage{latin1}{inputenc}\n\\documentclass{book}"),
    (Form::Postgres, "SET SESSION client_encoding = 'latin1'; -- old\n"),
    (Form::Postgres, "SET  LOCAL\tclient_encoding\n  TO 'latin1';\n"),
    (Form::Postgres, "BEGIN; SELECT 'a;'; SET client_encoding='latin1';\n"),
    (Form::Postgres, "BEGIN; -- all\n  SET client_encoding = latin1;\n"),
    (Form::Postgres, "SELECT pg_catalog.set_config('client_encoding', 'latin1', false);\n"),
    (Form::Mysql, "USE a; SET  NAMES latin1;\n"),
    (Form::Mail, "412\nFrom: a\nContent-Type: text/plain; charset=latin1\n\n"),
    (Form::Mail, "POST /a HTTP/1.1\nContent-Type: text/plain; charset=latin1\n\n"),
    (Form::Jsp, "<%-- <%@ page pageEncoding='gbk' %> --%><%@ page pageEncoding=\"latin1\"%>"),
    (Form::Jsp, "<%@ page contentType=\"text/html;charset=latin1\" %>"),
    (Form::Coding, "# coding=latin1"),
    (Form::Coding, "#!/usr/bin/python\n# -*- coding: latin1 -*-\n"),
    (Form::Coding, "\n  # This file uses the following encoding: latin1.\n"),
    (Form::Coding, "#!/usr/bin/ruby\n# Encoding : latin1\n"),
    (Form::Coding, "#-*-coding:latin1-dos-*-\n"),
    (Form::Coding, "# vim: set fileencoding=latin1 :\n"),
    (Form::Coding, "#!/usr/bin/env escript\n%% coding: latin1\n"),
    (Form::Coding, "% This file was created with JabRef 2.9.\n% Encoding: latin1\n"),
    (Form::Coding, "<%# encoding: latin1 %>\n"),
    (Form::Coding, "-# coding: latin1\n"),
    (Form::Coding, ".. coding: latin1\n"),
    (Form::Emacs, "/* -*- mode: c; coding: latin1-unix; -*- */\n"),
    (Form::Emacs, "'\\\" t\n.\\\" -*- coding: latin1 -*-\n"),
    (Form::Vim, "1\n2\n3\n4\n/* vim: set ts=4 fenc=latin1: fenc=gbk */\n"),
    (Form::Vim, "\" vim>700:ts=4:fileencoding=8bit-latin1\n"),
    (Form::Vim, "\" A plugin\nscriptencoding latin1\n"),
    (Form::Css, "@charset \"latin1\";\n"),
    (Form::Gettext, PO),
    (
        Form::Latex,
        "% \\usepackage[cp437]{inputenc}\n\\documentclass{book}\n\\usepackage[latin1]{inputenc}",
    ),
    (Form::Latex, "\\ifpdf\\usepackage[T1]{fontenc}\\RequirePackage [ latin1 ] {inputenc}\\fi"),
    (
        Form::Postgres,
        "--\n-- PostgreSQL database dump\n--\n\n\\restrict k\n\nSET a = 0;\nSET client_encoding = 'latin1';\nCOPY t FROM stdin;\nSET client_encoding = 'gbk';\n",
    ),
    (Form::Postgres, "/* Cities */\nBEGIN;\nset client_encoding to latin1;\n"),
    (
        Form::PostgresCluster,
        "--\n-- PostgreSQL database cluster dump\n--\nSET client_encoding = 'latin1';\n",
    ),
    (
        Form::Mysql,
        "/*M!999999\\- enable the sandbox mode */\n-- MariaDB dump 10.19\n/*!40101 SET NAMES latin1 */;\n",
    ),
    (
        Form::Mysql,
        "-- MySQL dump 9.11\nCREATE TABLE t (\n a text\n) ENGINE=MyISAM DEFAULT CHARSET=latin1;\n",
    ),
    (
        Form::Mail,
        "From: a@example.org\nContent-Type: text/html;\n\tcharset=\"latin1\"\n\n<html><meta charset=gbk>",
    ),
    (
        Form::Mail,
        "From a Mon\nFrom: a\n\nHello\n\nFrom b Tue\nContent-Type: text/plain; charset=latin1\n",
    ),
    (
        Form::Mail,
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\ncontent-type: text/plain; charset=latin1\n",
    ),
];

#[test]
fn each_form_is_found_however_the_file_was_saved() {
    for &(form, text) in DECLARING {
        let with_bom = [format!("\u{FEFF}{text}")];
        for text in
            ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)).into_iter().chain(with_bom)
        {
            assert_eq!(labels(&text), ["latin1"], "{text}");
            let found = declarations(text.as_bytes()).next().unwrap();
            assert_eq!(
                (found.form(), found.encoding()),
                (form, Some(Encoding::WINDOWS_1252)),
                "{text}"
            );
            let has_parts = matches!(form, Form::Mail | Form::Mysql | Form::PostgresCluster);
            assert_eq!(found.governs_file(), !has_parts);
        }
    }
}

#[test]
fn a_relabelled_text_declares_utf8() {
    for &(form, text) in DECLARING {
        let (old, mut text) = (declarations(text.as_bytes()).next().unwrap(), text.to_owned());
        text.replace_range(old.range(), old.utf8_label());
        let new = declarations(text.as_bytes()).next().unwrap();
        assert_eq!((new.form(), new.encoding()), (form, Some(Encoding::UTF_8)), "{text}");
    }
}

#[test]
fn a_mention_declares_nothing() {
    for text in [
        "import os\n# coding: latin1\n",
        "#\n#\n# coding: latin1\n",
        "print('# -*- coding: latin1 -*-')\n",
        "# Decoding: the hard part\n",
        "a\n/* -*- coding: latin1 -*- */\n",
        "1\n2\n3\n4\n5\n# vim: fenc=latin1\n",
        "footer = \"# vim: fenc=latin1\"\n",
        "navi: fenc=latin1\n",
        "*help.txt*\nscriptencoding latin1\n",
        "a { }\n@charset \"latin1\";\n",
        "page = \"\"\"\n<html><meta charset=latin1>\"\"\"\n",
        "<p>A logo</p>\n\n```html\n<html><meta charset=latin1>\n```\n",
        "msgid \"a\"\nmsgstr \"Content-Type: text/plain; charset=latin1\"\n",
        &PO.replace("latin1", "CHARSET"),
        "Write this:\n\\usepackage[latin1]{inputenc}\n",
        "\\begin{document}\\usepackage[latin1]{inputenc}\\verb|\\inputencoding{latin1}|",
        "\\begin{verbatim}\n\\inputencoding{latin1}\n\\end{verbatim}\n",
        "Set the encoding:\nSET client_encoding = 'latin1';\n",
        "BEGIN;\nINSERT INTO t VALUES ('\nSET NAMES latin1;\n');\n",
        "Name: a\nDescription-Content-Type: text/plain; charset=latin1\n\nContent-Type: a; charset=latin1\n",
        "From here on, send\n\nContent-Type: text/plain; charset=latin1\n",
    ] {
        assert_eq!(labels(text), [""; 0], "{text}");
    }
}

#[test]
fn editors_also_read_the_end() {
    let closing = |end: &str| {
        let text = "text\n".repeat(9) + end;
        Vec::from_iter(
            closing_declarations(text.as_bytes()).map(|found| text[found.range()].to_owned()),
        )
    };
    assert_eq!(closing("// vim: fenc=koi8-r\n2\n3\n4\n5\n"), ["koi8-r"]);
    assert_eq!(closing("// vim: fenc=koi8-r\n2\n3\n4\n5\n6"), [""; 0]);
    let variables =
        "%% Local Variables:\r\n%% mode: tex\r\n%% coding: iso-latin-2-dos\r\n%% End:\r\n";
    assert_eq!(closing(variables), ["iso-latin-2"]);
    assert_eq!(closing(&variables.replace("End", "Ended")), [""; 0]);
    assert_eq!(closing(&format!("{variables}\x0C\n")), [""; 0]);
    assert_eq!(closing(&format!("{variables}{}", "text\n".repeat(600))), [""; 0]);
}

#[test]
fn a_label_is_read_as_its_form_means_it() {
    for (text, name) in [
        ("SET client_encoding = 'UNICODE';", Some("utf-8")),
        ("SET client_encoding = 'SQL_ASCII';", None),
        ("\\usepackage[applemac]{inputenc}", Some("macintosh")),
        (";; -*- coding: iso-latin-9 -*-", Some("iso-8859-15")),
        ("# coding: cp1125", None),
    ] {
        let found = declarations(text.as_bytes()).next().unwrap();
        assert_eq!(found.encoding().map(Encoding::name), name, "{text}");
    }
}

#[test]
fn no_label_governs_a_file_in_several_encodings() {
    for text in [
        "\\usepackage[latin1,koi8-r]{inputenc}",
        "\\usepackage[latin1]{inputenc}\\begin{document}{\\inputencoding{latin2} a}",
        "SET client_encoding = 'LATIN1';\n\\connect b\nSET client_encoding = 'KOI8';\n",
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n",
        "412       \nFrom: a\n\n",
        "<?xml encoding='latin1'?><a/><?xml encoding='latin2'?><a/>",
    ] {
        assert!(!declarations(text.as_bytes()).next().unwrap().governs_file(), "{text}");
    }
}

#[test]
fn a_label_that_the_end_of_the_head_cuts_is_left_out() {
    let text = " ".repeat(HEAD_LEN - 20) + "# coding: iso-8859-15";
    assert_eq!((labels(&text[..HEAD_LEN]), labels(&text[2..])), (vec![], vec!["iso-8859-15"]));
}

#[test]
fn any_splice_of_two_forms_gives_ordered_labels() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut found = 0;
    for _ in 0..50_000 {
        let [(_, one), (_, other)] = [(); 2].map(|()| *rng.choice(DECLARING).unwrap());
        let text = [&one[..rng.usize(..=one.len())], &other[rng.usize(..other.len())..]].concat();
        let ranges = Vec::from_iter(declarations(text.as_bytes()).map(|found| found.range()));
        assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text}");
        found += ranges.len() + closing_declarations(text.as_bytes()).count();
    }
    assert!(found > 5000, "{found}");
}

#[test]
fn a_block_is_relabelled_at_the_ends_of_its_file() {
    let text = |first, last| format!("# coding: {first}\n{}# vim: fenc={last}\n", "é\n".repeat(9));
    for (is_first, is_last, old, new) in [
        (true, true, Some("latin1"), text("utf-8", "utf-8")),
        (true, false, Some("latin1"), text("utf-8", "cp1252")),
        (false, true, Some("cp1252"), text("latin1", "utf-8")),
        (false, false, None, text("latin1", "cp1252")),
    ] {
        let mut block = text("latin1", "cp1252").into_bytes();
        assert_eq!(relabel(&mut block, is_first, is_last).as_deref(), old);
        assert_eq!(block, new.as_bytes());
    }
    for kept in ["# coding: UTF8\n", "SET NAMES latin1;\n"] {
        let mut block = kept.as_bytes().to_vec();
        assert_eq!((relabel(&mut block, true, true), &block[..]), (None, kept.as_bytes()));
    }
}

#[test]
fn some_labels_count_at_any_depth() {
    let before = "SET client_encoding = 'UTF8';\nan encoding, a SET, a _binary\n".repeat(2000);
    for (line, expected) in [
        ("SET client_encoding = 'KOI8R';", Some((Form::Postgres, "KOI8R"))),
        ("set client_encoding to gbk;\nSET NAMES big5;", Some((Form::Postgres, "gbk"))),
        ("\\encoding SQL_ASCII", Some((Form::Postgres, "SQL_ASCII"))),
        ("/*!40101 SET NAMES utf8mb4 */;", Some((Form::Mysql, "utf8mb4"))),
        ("set names gbk;\n\\encoding big5", Some((Form::Mysql, "gbk"))),
        (") ENGINE=InnoDB DEFAULT CHARSET=latin1;", Some((Form::Mysql, "latin1"))),
        ("INSERT INTO t VALUES (1,'a'),(2,_binary 'é');", Some((Form::Mysql, "binary"))),
        ("(2, _binary 'é'),", Some((Form::Mysql, "binary"))),
        ("\n=encoding latin1\n", Some((Form::Pod, "latin1"))),
        ("  \\inputencoding{latin2}", Some((Form::Latex, "latin2"))),
        ("\n=encoding utf8\n", None),
        ("BEGIN; SET SESSION  client_encoding TO gbk; -- old", Some((Form::Postgres, "gbk"))),
        ("ALTER ROLE a\n  SET client_encoding = 'gbk';", None),
        ("Do so; set client_encoding to gbk;", None),
        ("Set names aside.", None),
        ("set names are listed below;", None),
        ("SET NAMES hp8;", Some((Form::Mysql, "hp8"))),
        ("SET NAMES is how MySQL says it", None),
        ("run(\"SET client_encoding = 'gbk';\")", None),
        ("write(a, _binary 'b')", None),
    ] {
        for end in ["\n", "\r\n"] {
            let block = format!("{before}{line}\nCOMMIT;\n").replace('\n', end);
            let found = late_declaration(block.as_bytes());
            let found = found.map(|(at, found)| (found.form(), &block[at..found.range().end]));
            assert_eq!(found, expected, "{line}");
        }
    }
}

#[test]
fn a_late_label_counts_where_its_block_is_markup_or_latex() {
    for (block, label) in [
        ("<html><style>a {}</style><meta charset=latin1>", Some("latin1")),
        ("a {}\n</STYLE>\n<META\nCHARSET=latin1>", Some("latin1")),
        ("end -->\n<meta http-equiv=content-type content='a;charset=latin1'>", Some("latin1")),
        ("words</a>\n<?xml version='1.0'\n encoding='latin1'?>", Some("latin1")),
        ("% A preamble\n\\usepackage[latin1]{inputenc}\n", Some("latin1")),
        ("}\n\\usepackage[%\nlatin1]{inputenc}\n\\begin{document}", Some("latin1")),
        ("words\n\\begin{CJK*}{GBK}{song}\n", Some("GBK")),
        ("<html><meta charset=utf-8><script>'<meta charset=latin1>'</script>", None),
        ("page = \"\"\"\n<html><style></style>\n<meta charset=latin1>\"\"\"\n", None),
        ("Write:\n```\n<?xml version='1.0' encoding='latin1'?>\n```\n", None),
        ("Write this:\n\\usepackage[latin1]{inputenc}\n", None),
        ("\\begin{CJK}{UTF8}{gbsn}\n", None),
    ] {
        let found = late_declaration(block.as_bytes());
        assert_eq!(found.as_ref().map(|(_, found)| found.label()), label, "{block}");
    }
}

#[test]
fn a_guess_is_held_against_what_programs_have_read() {
    for (head, guess, sample, differs) in [
        ("# coding: latin-1", "cp1252", &b"caf\xE9"[..], false),
        ("# coding: latin-1", "cp1252", b"\x93caf\xE9\x94", true),
        ("# coding: cp1252", "cp1252", b"\x93caf\xE9\x94", false),
        ("# coding: latin-2", "cp1252", b"caf\xE9", false),
        ("# coding: latin-1", "koi8-r", b"\xC4\xC1", true),
        ("# coding: cp1125", "cp866", b"\xA4\xA0", true),
        ("# coding: utf-8", "koi8-r", b"\xC4\xC1", false),
        ("<meta charset=latin1>", "koi8-r", b"\xC4\xC1", false),
        ("SET NAMES latin1;", "koi8-r", b"\xC4\xC1", false),
    ] {
        let found = declarations(head.as_bytes()).next().unwrap();
        assert_eq!(found.reads_otherwise(encoding(guess), sample), differs, "{head} {guess}");
        assert_eq!(found.is_markup(), head.starts_with('<'));
    }
}

fn order(label: &str, name: &str) -> String {
    format!(r#"<?xml version="1.0" encoding="{label}"?><name>{name}</name>"#)
}

#[test]
fn a_declaration_tips_a_close_call() {
    for (label, name) in [("big5", "五"), ("euc-jp", "き"), ("windows-1250", "Erdős")] {
        assert_eq!(detect(&encode(label, &order(label, name))).encoding(), Some(encoding(label)));
    }
}

#[test]
fn a_lying_declaration_is_reported_and_overruled() {
    for (truth, lie) in
        [("big5", "UTF-8"), ("utf-8", "Big5"), ("gbk", "latin1"), ("utf-16le", "utf-8")]
    {
        for name in ["台北市", TRADITIONAL] {
            let detection = detect(&encode(truth, &order(lie, name)));
            assert_eq!(detection.encoding(), Some(encoding(truth)), "{detection:?}");
            assert_eq!(detection.declared().unwrap().encoding(), Some(encoding(lie)));
        }
    }
    assert_eq!(detect(order("utf-16", "a").as_bytes()).encoding(), Some(Encoding::UTF_8));
}
