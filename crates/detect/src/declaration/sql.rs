//! The client encodings of PostgreSQL and MySQL dumps.

use std::ops::Range;

use super::cursor::Cursor;
use super::form::{Form, Found};

/// How a dump's statements start, before its data.
const STATEMENTS: [&str; 9] =
    ["set ", "create ", "drop ", "begin", "start ", "select ", "alter ", "use ", "/*!"];

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    let Some(script) = first_statement(text) else { return };
    let comments = text.within(text.at..script.at);
    let is_by = |tools: &[&str]| comments.lines().any(|line| line.sees(tools));
    let is_cluster = is_by(&["-- PostgreSQL database cluster dump"]);
    let is_mysql = is_by(&["-- MySQL dump", "-- MariaDB dump"]);

    let mut labels = Vec::new();
    // Rows and the bodies of functions can hold anything.
    let is_data =
        |line: &Cursor<'_>| line.sees(&["copy ", "insert "]) || line.rest().ends_with(b"$$");
    for line in script.lines().take_while(|line| !is_data(line)) {
        if let Some(label) = mysql_label(line, is_mysql) {
            return found.extend(Form::Mysql, Some(label));
        }
        labels.extend(postgres_label(line));
    }
    let is_mixed = !text.are_alike(&labels);
    found.extend(
        if is_cluster || is_mixed { Form::PostgresCluster } else { Form::Postgres },
        labels,
    );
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
fn mysql_label(mut line: Cursor<'_>, is_dump: bool) -> Option<Range<usize>> {
    if line.eat(b"/*!") {
        line.take_while(|byte| byte.is_ascii_digit() || byte == b' ');
    }
    if is_dump && line.sees(&[") "]) {
        line.skip_past(b"CHARSET=")?;
        return Some(line.label());
    }
    line.eat_any(&["set names ", "set character set "]).then(|| value(line))
}

fn value(line: Cursor<'_>) -> Range<usize> {
    let mut line = line.trimmed();
    line.quoted().unwrap_or_else(|| line.label())
}
