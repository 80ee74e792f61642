use utf8scan_detect::{Encoding, declarations, detect, late_declaration, relabel};

/// A text with `§` for its label, then a label for Windows-1252 or Latin-1, and the one for UTF-8.
const REWRITTEN: &[(&str, &str, &str)] = &[
    ("%abc-2.1\n%%abc-charset § % tunes\n\nX:1\n", "iso-8859-1", "utf-8"),
    ("% Reels\nI:abc-charset §\n", "iso-8859-1", "utf-8"),
    ("= Title\n:encoding: §\n", "ISO-8859-1", "UTF-8"),
    ("# Doxyfile 1.8\n\n# DOXYFILE_ENCODING = a\nDOXYFILE_ENCODING   = §\n", "latin1", "UTF-8"),
    ("<#ftl strip_text=true encoding=\"§\">\n", "ISO-8859-1", "UTF-8"),
    ("0 HEAD\n1 SOUR a\n1 CHAR §\n0 TRLR\n", "ANSI", "UTF-8"),
    ("0 HEAD\n1 CHAR §\n", "IBM WINDOWS", "UTF-8"),
    ("#!/usr/bin/gnuplot\nreset\nset encoding §\n", "iso_8859_1", "utf8"),
    ("#EXTM3U\n#EXTENC: §\n", "cp1252", "UTF-8"),
    ("OFXHEADER:100\nENCODING:§\n", "USASCII", "UTF-8"),
    ("OFXHEADER:100\nCHARSET:§\n", "1252", "NONE"),
    ("<?php\ndeclare(encoding='§');\n", "ISO-8859-1", "UTF-8"),
    ("<?php declare (encoding = \"§\");\n", "ISO-8859-1", "UTF-8"),
    ("/* Facts */\n:- module(a, []).\n:- encoding(§).\n", "iso_latin_1", "utf8"),
    ("% Generated\n\\name{a}\n\\encoding{§}\n", "latin1", "UTF-8"),
    ("---\nvignette: >\n  %\\VignetteEncoding{§}\n---\n", "latin1", "UTF-8"),
    ("\\input texinfo\n@documentencoding §\n@@documentencoding a\n", "ISO-8859-1", "UTF-8"),
    ("xquery version \"1.0\" encoding \"§\";\n", "iso-8859-1", "UTF-8"),
];

const PARTS: &str = "parts with encodings of their own";
const SHARED: &str = "shares its encoding";
const NO_UTF8: &str = "no label for UTF-8";
const COUNTED: &str = "lengths or offsets in bytes";
const FIXED: &str = "its format fixes";
const SETUP: &str = "other fonts or packages";

/// A text, its label, and why it cannot be made to say UTF-8.
const REFUSED: &[(&str, &str, &str)] = &[
    ("BEGIN:VCARD\nN;CHARSET=UTF-8:a\nFN;CHARSET=latin1;QUOTED-PRINTABLE:=E9\n", "latin1", PARTS),
    ("begin:vcalendar\nsummary;charset=latin1:a\n", "latin1", PARTS),
    ("UNA:+.? 'UNB+UNOC:3+a+b'", "UNOC", PARTS),
    ("(;GM[1]FF[4]CA[latin1])", "latin1", PARTS),
    ("// Menus\n#include \"a.h\"\n#pragma code_page(1252)\n", "1252", PARTS),
    ("# Affixes\nSET ISO8859-1\nTRY abc\n", "ISO8859-1", SHARED),
    ("LANG de\nSET ISO8859-1\n", "ISO8859-1", SHARED),
    ("ISO8859-1\n.a1\n", "ISO8859-1", SHARED),
    ("Package: a\nEncoding: latin1\n", "latin1", SHARED),
    ("Version 300\nCharset \"WindowsLatin1\"\n", "WindowsLatin1", SHARED),
    ("<?php\nheader('Content-Type: text/html; charset=latin1');\n", "latin1", SHARED),
    ("#!/usr/bin/perl\nuse encoding 'latin1';\n", "latin1", SHARED),
    ("<%@ Language=VBScript CodePage=1252 %>\n", "1252", SHARED),
    ("{\\rtf1\\ansi\\ansicpg1252\\deff0 a}", "1252", NO_UTF8),
    ("  0\nSECTION\n  2\nHEADER\n  9\n$DWGCODEPAGE\n  3\nANSI_1252\n", "ANSI_1252", NO_UTF8),
    ("#LyX 1.3 created this file.\n\\lyxformat 221\n\\inputencoding latin1\n", "latin1", NO_UTF8),
    ("{\\rtf1\\ansi{\\fonttbl{\\f0\\fcharset204 a;}}}", "", NO_UTF8),
    ("999\nA comment\n0\nSECTION\n2\nENTITIES\n", "", NO_UTF8),
    ("3\n\tA licence\nAachen/S\nab\nAbend/EPST\n", "", SHARED),
    ("\\begin{document}\\begin{CJK*}[T1]{latin1}{song}", "latin1", SETUP),
    ("\\documentclass[latin1]{thesis}\n", "latin1", SETUP),
    ("(lp0\nVOne\np1\naVTwo\np2\na.", "", FIXED),
    ("VOne\np0\n.", "", FIXED),
    ("(lVOne\na.", "", FIXED),
    ("ccopy_reg\n_reconstructor\np0\n(c__main__\nA\np1\nNtp2\nRp3\n.", "", FIXED),
    ("a:1:{i:0;s:3:\"one\";}", "", COUNTED),
    ("O:1:\"A\":0:{}", "", COUNTED),
    ("d8:announce3:urle", "", COUNTED),
    ("SVN-fs-dump-format-version: 2\n", "", COUNTED),
    ("blob\nmark :1\ndata 3\n", "", COUNTED),
    ("reset refs/heads/main\ncommit refs/heads/main\n", "", COUNTED),
    ("WARC/1.0\nWARC-Type: resource\n", "", COUNTED),
    ("HTTP/1.1 200 OK\nContent-Length: 3\n\none", "", COUNTED),
    ("PUT /a HTTP/1.1\nTransfer-Encoding: chunked\n\n", "", COUNTED),
    ("00714cam  2200205 a 4500001000900000", "", COUNTED),
    ("%PDF-1.4\n", "", COUNTED),
    ("%!PS-Adobe-3.0\n", "", NO_UTF8),
];

fn as_saved(text: &str) -> [String; 3] {
    [text.to_owned(), text.replace('\n', "\r\n"), format!("\u{FEFF}{text}")]
}

#[test]
fn a_label_that_governs_its_file_is_rewritten() {
    for &(text, old, new) in REWRITTEN {
        for text in as_saved(text) {
            let mut bytes = text.replace('§', old).into_bytes();
            let meanings = |bytes: &[u8]| Vec::from_iter(declarations(bytes).map(|d| d.encoding()));
            assert_eq!(meanings(&bytes), [Some(Encoding::WINDOWS_1252)], "{text}");
            assert_eq!(relabel(&mut bytes, true, true).as_deref(), Some(old));
            assert_eq!(bytes, text.replace('§', new).as_bytes());
            assert_eq!(meanings(&bytes), [Some(Encoding::UTF_8)], "{text}");
        }
    }
}

#[test]
fn any_other_is_an_obstacle() {
    for &(text, label, why) in REFUSED {
        for text in as_saved(text) {
            let [found] = &Vec::from_iter(declarations(text.as_bytes()))[..] else {
                panic!("{text}")
            };
            assert!(!found.governs_file() && found.obstacle().unwrap().contains(why), "{text}");
            let meaning = (!label.is_empty()).then_some(Encoding::WINDOWS_1252);
            assert_eq!((found.label(), found.encoding()), (label, meaning));
            assert_eq!(detect(text.as_bytes()).declared().is_some(), meaning.is_some());
        }
    }
}

#[test]
fn a_card_can_name_its_charset_at_any_depth() {
    let label = |line: &str| Some(late_declaration(line.as_bytes())?.1.label().to_owned());
    assert_eq!(label("AAAA\r\nitem1.ADR;HOME;CHARSET=cp1251:a\r\n").unwrap(), "cp1251");
    for line in ["FN;CHARSET=UTF-8:a\n", "NOTE:a;CHARSET=gbk:b\n", "text/html;CHARSET=gbk:\n"] {
        assert_eq!(label(line), None, "{line}");
    }
}

#[test]
fn a_serialized_string_must_keep_its_length() {
    for (text, is_broken) in [
        (r#"name|s:3:"été";"#, true),
        (r#"<v><![CDATA[a:1:{s:1:"a";s:4:"订单";}]]></v>"#, true),
        (r#"(1,'s:5:\"l\'été\";')"#, true),
        (r#"1,"s:3:""été"";""#, true),
        (r#"s:6:"a";été";"#, true),
        (r#"s:20:"a:1:{i:0;s:3:"été";}";"#, true),
        (r#"s:5:"été";"#, false),
        (r#"(1,'s:7:\"l\'été\";')"#, false),
        (r#"s:3:"one"; été";"#, false),
        (r#"On écrit s:12:"…"; ou s:N:"été";"#, false),
    ] {
        let obstacle = late_declaration(text.as_bytes()).and_then(|(_, found)| found.obstacle());
        assert_eq!(obstacle.is_some_and(|it| it.contains(COUNTED)), is_broken, "{text}");
    }
}

#[test]
fn a_keyword_outside_its_format_declares_nothing() {
    for text in [
        "Write this:\n@documentencoding ISO-8859-1\n1 CHAR ANSI\nSET ISO8859-1\n",
        "Set it up so:\nset encoding to latin1\n",
        "set encoding=latin1\n",
        "SET search_path = a;\nSET ISOLATION;\n",
        "SET UTF-8\nTRY abc\n",
        "ISO8859-1 is an encoding.\n",
        "BEGIN:VCARD\nFN;CHARSET=UTF-8:a\n",
        "<?php\nheader(\"Content-Type: text/html; charset=$charset\");\n",
        "= Title\n:encoding:\nlatin1\n",
        "1\n00:00:01,000 --> 00:00:02,000\nand/or\n\n2\nhe/she\n",
        "Vous venez ?\nSi oui, tant mieux.\n.",
        "(la suite)\np1\n.",
        "(dit-il.",
        "blob\nmark my words\n",
        "# Formats\n%PDF-1.4 starts a PDF.\n",
        "HTTP/1.1 is a protocol.\n\nContent-Length: 3\n",
        "12\nFrom: Marie\nTo: Paul\n\n",
        "\\documentclass[greek,latin]{book}\\usepackage{inputenc}\\begin{CJK}{UTF8}{gbsn}",
        "2020\n01/02\n03/04\nsrc/a/b\nsrc/a/c\n",
    ] {
        assert_eq!(declarations(text.as_bytes()).next(), None, "{text}");
    }
}

#[test]
fn any_splice_of_two_forms_gives_ordered_labels() {
    let texts = REWRITTEN.iter().map(|(text, old, _)| text.replace('§', old));
    let texts = Vec::from_iter(texts.chain(REFUSED.iter().map(|row| row.0.to_owned())));
    let (mut rng, mut count) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..50_000 {
        let [one, other] = [(); 2].map(|()| rng.choice(&texts).unwrap());
        let text = [&one[..rng.usize(..=one.len())], &other[rng.usize(..other.len())..]].concat();
        let found = Vec::from_iter(declarations(text.as_bytes()));
        assert!(found.iter().all(|found| found.label() == &text[found.range()]), "{text}");
        assert!(found.is_sorted_by(|a, b| a.range().end <= b.range().start), "{text}");
        count += found.len() + usize::from(late_declaration(text.as_bytes()).is_some());
    }
    assert!(count > 5000, "{count}");
}
