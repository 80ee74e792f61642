//! The client encodings of PostgreSQL and MySQL dumps.

use std::ops::Range;

use memchr::memmem;

use super::cursor::Cursor;
use super::form::{Form, Found};

/// How a dump's statements start, before its data.
const STATEMENTS: [&str; 9] =
    ["set ", "create ", "drop ", "begin", "start ", "select ", "alter ", "use ", "/*!"];

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    let script = first_statement(text);
    let lines = || script.into_iter().flat_map(statement_lines);
    if let Some(label) = lines().find_map(mysql_label).or_else(|| blob_label(text)) {
        return found.extend(Form::Mysql, Some(label));
    }
    let Some(script) = script else { return };
    let mut comments = text.within(text.at..script.at).lines();
    let is_cluster = comments.any(|line| line.sees(&["-- PostgreSQL database cluster dump"]));
    let labels: Vec<_> = lines().filter_map(postgres_label).collect();
    let is_mixed = !text.are_alike(&labels);
    found.extend(
        if is_cluster || is_mixed { Form::PostgresCluster } else { Form::Postgres },
        labels,
    );
}

/// The lines of `script` but for rows and the bodies of functions, which can hold anything.
fn statement_lines(script: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let (mut is_copy, mut is_insert, mut is_body) = (false, false, false);
    script.lines().filter(move |line| {
        let bytes = line.rest().trim_ascii_end();
        if is_copy {
            is_copy = bytes != b"\\.";
        } else if is_insert || !is_body && line.sees(&["insert "]) {
            is_insert = !bytes.ends_with(b");");
        } else if memmem::find_iter(bytes, b"$$").count() % 2 == 1 {
            is_body = !is_body;
        } else if !is_body {
            is_copy = line.sees(&["copy "]);
            return true;
        }
        false
    })
}

/// The label of a line that is taken out of its script.
pub(super) fn line_label(line: Cursor<'_>) -> Option<(Form, Range<usize>)> {
    let is_statement = line.rest().trim_ascii_end().ends_with(b";") || line.sees(&["\\"]);
    if let Some(label) = postgres_label(line).filter(|_| is_statement) {
        return Some((Form::Postgres, label));
    }
    // Some dumps give each row a line.
    let is_row = line.trimmed().sees(&["insert ", "replace ", "(", ",("]);
    let blob = || is_row.then(|| blob_mark(line))?;
    Some((Form::Mysql, is_statement.then(|| mysql_label(line)).flatten().or_else(blob)?))
}

/// A blob in a row, whatever the script starts with.
fn blob_label(text: Cursor<'_>) -> Option<Range<usize>> {
    blob_mark(text).filter(|mark| {
        let mut before = text.within(text.at..mark.start).lines();
        before.any(|line| line.trimmed().sees(&["insert ", "replace "]))
    })
}

/// The word by which MySQL marks a value as raw bytes.
fn blob_mark(text: Cursor<'_>) -> Option<Range<usize>> {
    const MARK: &[u8] = b"_binary";
    let is_value = |&at: &usize| {
        matches!(text.text[..at].trim_ascii_end(), [.., b'(' | b','])
            && Cursor { at: at + MARK.len(), ..text }.trimmed().sees(&["'", "\""])
    };
    let at = memmem::find_iter(text.rest(), MARK).map(|at| text.at + at).find(is_value)?;
    Some(at + 1..at + MARK.len())
}

/// The text from its first statement on, if it starts as an SQL script does.
fn first_statement(mut text: Cursor<'_>) -> Option<Cursor<'_>> {
    loop {
        text.skip_space();
        // MariaDB starts with a comment that only its newer clients obey.
        if text.sees(&STATEMENTS) && !text.sees(&["/*!999999"]) {
            // Prose starts with such words too.
            let line = text.lines().next()?;
            return matches!(line.rest().trim_ascii_end(), [.., b';' | b'(']).then_some(text);
        } else if text.sees(&["\\restrict ", "\\connect ", "\\c ", "\\set ", "\\encoding "]) {
            return Some(text);
        } else if text.eat(b"/*") {
            text.skip_past(b"*/")?;
        } else if text.eat_any(&["--", "#"]) {
            text.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        } else {
            return None;
        }
    }
}

/// `SET client_encoding = 'x'`, or psql's `\encoding x`.
fn postgres_label(mut line: Cursor<'_>) -> Option<Range<usize>> {
    let is_label = line.eat(b"\\encoding ")
        || line.eat(b"set client_encoding") && (line.eat_equals() || line.eat(b"to "));
    is_label.then(|| value(line))
}

/// `SET NAMES x`, which may be in a comment that MySQL obeys. A dump that lacks it still gives the
/// character set of each table.
fn mysql_label(mut line: Cursor<'_>) -> Option<Range<usize>> {
    if line.eat(b"/*!") {
        line.take_while(|byte| byte.is_ascii_digit() || byte == b' ');
    }
    if line.sees(&[")", "create table "]) {
        line.skip_past(b"CHARSET=")?;
        return Some(line.label());
    }
    line.eat_any(&["set names ", "set character set "]).then(|| value(line))
}

fn value(line: Cursor<'_>) -> Range<usize> {
    let mut line = line.trimmed();
    line.quoted().unwrap_or_else(|| line.label())
}
