//! The forms that are a keyword and a label, in a file that is known by how it starts.

use std::ops::Range;

use memchr::memmem;

use super::cursor::Cursor;
use super::form::{Form, Found, KeywordForm, Obstacle};
use Obstacle::{NoUtf8, Parts, Shared};

pub(super) const VCARD: KeywordForm =
    row("vCard or iCalendar", Err(Parts), &["BEGIN:V"], &[";CHARSET=", ";charset="]);

/// Each row has a name, how it spells UTF-8 or why that would not do, its starts, and its keys.
///
/// In starts and keys, `~` is any white space or none, `*` is a few words, and `&` is a number. In a
/// key, `^` is the start of a line. The label comes at `§` or else after the key, and `$` has it end
/// its line.
#[rustfmt::skip]
static TABLE: [KeywordForm; 26] = [
    row("ABC charset field", Ok("utf-8"), &["%abc", "%%abc-", "I:abc-", "X:"],
        &["^%%abc-charset ", "^I:~abc-charset "]),
    row("AsciiDoc attribute", Ok("UTF-8"), &["= ", ":encoding:"], &["^:encoding:$"]),
    row("Doxygen setting", Ok("UTF-8"), &["DOXYFILE_ENCODING"], &["^DOXYFILE_ENCODING~="]),
    row("FreeMarker directive", Ok("UTF-8"), &["<#ftl", "[#ftl"], &["#ftl*encoding~="]),
    row("GEDCOM header", Ok("UTF-8"), &["0 HEAD"], &["^1 CHAR $", "^1 CHAR §IBM WINDOWS", "^1 CHAR §IBM DOS"])
        .with("ansi=windows-1252 ibmpc=ibm437 ibmwindows=windows-1252 ibmdos=ibm437"),
    row("gnuplot setting", Ok("utf8"), &["set ", "reset"],
        &["^set encoding §iso_", "^set encoding §cp", "^set encoding §koi8", "^set encoding §sjis",
          "^set encoding §utf8"]),
    row("M3U directive", Ok("UTF-8"), &["#EXTM3U"], &["^#EXTENC:"]),
    // Some readers go by the one field, and some by the other.
    row("OFX header", Ok("UTF-8"), &["OFXHEADER:"], &["ENCODING:"]).with("unicode=utf-8"),
    row("OFX header", Ok("NONE"), &["OFXHEADER:"], &["CHARSET:"]).with("none=utf-8"),
    row("PHP declare statement", Ok("UTF-8"), &["<?php"],
        &["^declare~(~encoding~=", "^<?php declare~(~encoding~="]),
    row("Prolog directive", Ok("utf8"), &[":-"], &["^:-~encoding("]),
    row("R documentation", Ok("UTF-8"), &["\\name{", "\\encoding{", "\\docType{"], &["^\\encoding{"]),
    row("R vignette", Ok("UTF-8"), &["\\documentclass", "---", "%\\Vignette"], &["%\\VignetteEncoding{"]),
    row("Texinfo command", Ok("UTF-8"), &["\\input texinfo", "@c ", "@setfilename", "@documentencoding"],
        &["^@documentencoding "]),
    row("XQuery declaration", Ok("UTF-8"), &["xquery "], &["^xquery *encoding "]),

    VCARD,
    row("EDIFACT file", Err(Parts), &["UNA:", "UNB+"], &["UNB+§UNO"])
        .with("unoc=latin1 unod=latin2 unoe=iso-8859-5 unof=iso-8859-7 unow=utf-8"),
    row("SGF file", Err(Parts), &["(~;"], &["CA["]),
    row("Windows resource script", Err(Parts), &["//~Microsoft", "#include", "#pragma code_page"],
        &["^#pragma code_page~("]),

    // These name the encoding of a word list, an index, a package, a table or a program's output.
    row("Hunspell or MyThes file", Err(Shared),
        &["SET ", "LANG ", "FLAG ", "TRY ", "NAME ", "VERSION ", "ISO8859-", "KOI8-", "microsoft-cp"],
        &["^SET §ISO8859$", "^SET §ISO-8859$", "^SET §KOI8$", "^SET §microsoft-cp$", "^SET §TIS620$",
          "^§ISO8859-$", "^§KOI8-$", "^§microsoft-cp$"])
        .with("microsoft-cp1251=windows-1251"),
    row("R package description", Err(Shared), &["Package:", "Type: Package"], &["^Encoding:$"]),
    row("MapInfo file", Err(Shared), &["Version ", "!table"], &["^Charset §\"", "^!charset "])
        .with("windowslatin1=cp1252 windowslatin2=cp1250 windowscyrillic=cp1251"),
    row("script", Err(Shared), &["<?php", "<%@", "#!/usr/bin/perl", "use strict"],
        &["header(*charset=", "^use encoding ", "^<%@*codepage~="]),

    row("RTF document", Err(NoUtf8), &["{\\rtf"], &["\\ansicpg"]),
    row("DXF drawing", Err(NoUtf8), &["0~SECTION~2", "999*0~SECTION~2"], &["^$DWGCODEPAGE~3"]),
    row("old LyX document", Err(NoUtf8), &["#LyX 1.1", "#LyX 1.2", "#LyX 1.3", "#LyX 1.4"],
        &["^\\inputencoding "]),
];

pub(super) const fn row(
    name: &'static str,
    utf8: Result<&'static str, Obstacle>,
    starts: &'static [&'static str],
    keys: &'static [&'static str],
) -> KeywordForm {
    KeywordForm { name, utf8, dialect: "", starts, keys }
}

/// How many bytes `*` stands for at most.
const MAX_GAP: usize = 100;

/// By a byte in lower case, a bit for each row that can start with it. Most texts try no row.
static ROWS: [u32; 256] = {
    let (mut rows, mut row) = ([0; 256], 0);
    while row < TABLE.len() {
        let mut starts = TABLE[row].starts;
        while let [start, rest @ ..] = starts {
            rows[start.as_bytes()[0].to_ascii_lowercase() as usize] |= 1 << row;
            starts = rest;
        }
        row += 1;
    }
    rows
};

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    for (_, row) in rows_in(rows_of(text)) {
        let (form, count) = (Form::Other(row), found.labels.len());
        row.keys.iter().for_each(|key| found.extend(form, labels(text, key)));
        if row.utf8 == Err(NoUtf8) && found.labels.len() == count {
            found.implied = Some(form);
        }
    }
}

/// The rows that start as `text` does, at or after any of its opening comments.
fn rows_of(mut text: Cursor<'_>) -> u32 {
    let mut rows = 0;
    loop {
        text.skip_space();
        let Some(first) = text.peek() else { return rows };
        for (bit, row) in rows_in(ROWS[usize::from(first.to_ascii_lowercase())] & !rows) {
            if row.starts.iter().any(|start| after(text, start.as_bytes()).is_some()) {
                rows |= bit;
            }
        }
        if text.eat(b"/*") {
            text.skip_past(b"*/");
        } else if let Some(comment) = text.sees(&["#", "%", "//"]).then(|| text.lines().next()) {
            text.at = comment.map_or(text.text.len(), |line| line.text.len());
        } else {
            return rows;
        }
    }
}

fn rows_in(mut bits: u32) -> impl Iterator<Item = (u32, &'static KeywordForm)> {
    std::iter::from_fn(move || {
        let index = bits.trailing_zeros();
        let row = TABLE.get(index as usize)?;
        bits &= bits - 1;
        Some((1 << index, row))
    })
}

fn labels(text: Cursor<'_>, key: &'static str) -> impl Iterator<Item = Range<usize>> {
    let (starts_line, ends_line) = (key.starts_with('^'), key.ends_with('$'));
    let key = key.trim_start_matches('^').trim_end_matches('$');
    let (key, label_start) = key.split_once('§').unwrap_or((key, ""));
    let keyword = key.split(['~', '*']).next().filter(|word| !word.is_empty());
    memmem::find_iter(text.rest(), keyword.unwrap_or(label_start)).filter_map(move |at| {
        let before = text.rest()[..at].iter().rfind(|byte| !b" \t".contains(byte));
        if starts_line && !matches!(before, None | Some(b'\n' | b'\r')) {
            return None;
        }
        let mut value = after(Cursor { at: text.at + at, ..text }, key.as_bytes())?;
        // Only a key that ends in a digit has its label on the next line.
        let is_below = key.ends_with(|last: char| last.is_ascii_digit());
        value.take_while(|byte| b" \t".contains(&byte) || is_below && byte.is_ascii_whitespace());
        let mut rest = after(value, label_start.as_bytes())?;
        if value.eat_any(&["\"", "'"]) {
            rest.at = value.at;
        }
        let label = value.at..rest.label().end;
        rest.take_while(|byte| b" \t".contains(&byte));
        (!ends_line || matches!(rest.peek(), None | Some(b'\n' | b'\r'))).then_some(label)
    })
}

/// The place after `pattern`, if that comes next, in any case.
pub(super) fn after<'a>(mut text: Cursor<'a>, pattern: &[u8]) -> Option<Cursor<'a>> {
    for (index, byte) in pattern.iter().enumerate() {
        match byte {
            b'~' => drop(text.skip_space()),
            b'&' if text.take_while(|byte| byte.is_ascii_digit()).is_empty() => return None,
            b'&' => {}
            b'*' => {
                let mut places = (text.at..text.text.len()).take(MAX_GAP);
                return places.find_map(|at| after(Cursor { at, ..text }, &pattern[index + 1..]));
            }
            _ if text.peek()?.eq_ignore_ascii_case(byte) => text.at += 1,
            _ => return None,
        }
    }
    Some(text)
}
