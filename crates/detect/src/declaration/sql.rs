//! The client encodings of PostgreSQL and MySQL dumps.

use std::ops::Range;

use memchr::{memmem, memrchr2};

use super::cursor::Cursor;
use super::form::{Form, Found};
use super::table::after;

/// How a dump's statements start, before its data.
const STATEMENTS: [&str; 9] =
    ["set ", "create ", "drop ", "begin", "start ", "select ", "alter ", "use ", "/*!"];

/// What `SET NAMES` takes besides the encodings that can be decoded here.
const MYSQL_ONLY: [&str; 10] = [
    "armscii8", "binary", "dec8", "default", "eucjpms", "geostd8", "hp8", "keybcs2", "macce",
    "swe7",
];

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    let script = first_statement(text);
    let lines = || script.into_iter().flat_map(statement_lines).flat_map(statements);
    if let Some(label) = lines().find_map(mysql_label).or_else(|| blob_label(text)) {
        return found.extend(Form::Mysql, Some(label));
    }
    let Some(script) = script else { return };
    let mut comments = text.within(text.at..script.at).lines();
    let is_cluster = comments.any(|line| line.sees(&["-- PostgreSQL database cluster dump"]));
    let labels: Vec<_> = lines().filter_map(|line| postgres_label(line, text)).collect();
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

/// The rest of `line` from the start of each of its statements.
fn statements(line: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    // An indented line may go on with a statement, as in `ALTER ROLE`, or be an example in prose.
    let follows_statement = || {
        let before = line.text[..line.at].trim_ascii_end();
        let start = memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        matches!(before, [] | [.., b';'] | [.., b'*', b'/'])
            || memmem::find(&before[start..], b"--").is_some()
    };
    let first = line.trimmed();
    let can_be_label = first.sees(&STATEMENTS) || first.sees(&["set", "commit;", "\\", ")"]);
    let first = (can_be_label && (first.at == line.at || follows_statement())).then_some(first);
    std::iter::successors(first, |&(mut rest)| {
        loop {
            rest.take_while(|byte| !b";'\"-".contains(&byte));
            if rest.eat(b";") {
                return Some(rest.trimmed());
            } else if rest.sees(&["'", "\""]) {
                rest.quoted()?;
            } else if rest.sees(&["--"]) || !rest.eat(b"-") {
                return None;
            }
        }
    })
}

/// The labels of a line of `text` that is taken out of its script.
pub(super) fn line_labels<'a>(
    line: Cursor<'a>,
    text: Cursor<'a>,
) -> impl Iterator<Item = (Form, Range<usize>)> {
    let is_statement = line.rest().trim_ascii_end().ends_with(b";") || line.sees(&["\\"]);
    let labels = statements(line).filter_map(move |statement| {
        let postgres = postgres_label(statement, text).map(|label| (Form::Postgres, label));
        let found = postgres.or_else(|| Some((Form::Mysql, mysql_label(statement)?)));
        found.filter(|(_, label)| is_statement || ends_statement(text, label))
    });
    // Some dumps give each row a line.
    let is_row = line.trimmed().sees(&["insert ", "replace ", "(", ",("]);
    labels.chain(is_row.then(|| blob_mark(line)).flatten().map(|mark| (Form::Mysql, mark)))
}

fn ends_statement(text: Cursor<'_>, label: &Range<usize>) -> bool {
    let mut rest = Cursor { at: label.end, ..text };
    rest.eat_any(&["'", "\""]);
    rest.trimmed().sees(&[";"])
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
        if postgres_label(text, text).is_some_and(|label| ends_statement(text, &label)) {
            return Some(text);
        }
        // MariaDB starts with a comment that only its newer clients obey.
        if text.sees(&STATEMENTS) && !text.sees(&["/*!999999"]) {
            // Prose starts with such words too.
            let line = text.lines().next()?;
            let code =
                memmem::find(line.rest(), b"--").map_or(line.rest(), |len| &line.rest()[..len]);
            return matches!(code.trim_ascii_end(), [.., b';' | b'(']).then_some(text);
        } else if text.sees(&["\\restrict ", "\\connect ", "\\c ", "\\set ", "\\encoding "]) {
            return Some(text);
        } else if text.eat(b"/*") {
            text.skip_past(b"*/")?;
        } else if text.eat_any(&["--", "#"]) {
            text.skip_to_line_end();
        } else {
            return None;
        }
    }
}

/// `SET client_encoding = 'x'` or `set_config` to that effect, which may run on into the rest of
/// `text`, or psql's `\encoding x`.
fn postgres_label(mut line: Cursor<'_>, text: Cursor<'_>) -> Option<Range<usize>> {
    if line.eat(b"\\encoding") && line.skip_space() {
        return Some(value(line));
    }
    let mut rest = Cursor { at: line.at, ..text };
    if eat_word(&mut rest, "select") {
        rest.eat(b"pg_catalog.");
        return after(rest, b"set_config~(~'client_encoding'~,").map(value);
    }
    eat_word(&mut rest, "set").then_some(())?;
    let _ = eat_word(&mut rest, "session") || eat_word(&mut rest, "local");
    let is_label = rest.eat_any(&["client_encoding", "\"client_encoding\""])
        && (rest.eat_equals() || rest.eat(b"to"));
    is_label.then(|| value(rest))
}

/// Passes `word` and the white space after it, if both come next.
fn eat_word(text: &mut Cursor<'_>, word: &str) -> bool {
    let mut rest = *text;
    let found = rest.eat(word.as_bytes()) && rest.skip_space();
    text.at = if found { rest.at } else { text.at };
    found
}

/// `SET NAMES x`, which may be in a comment that MySQL obeys. A dump that lacks it still gives the
/// character set of each table.
fn mysql_label(mut line: Cursor<'_>) -> Option<Range<usize>> {
    if line.eat(b"/*!") {
        line.take_while(|byte| byte.is_ascii_digit() || byte == b' ');
    }
    if line.sees(&[")", "create table "]) {
        // Each statement of a line is asked, so none looks into the next.
        line =
            line.within(line.at..statements(line).nth(1).map_or(line.text.len(), |next| next.at));
        line.skip_past(b"CHARSET=")?;
        return Some(line.label());
    }
    let is_label = eat_word(&mut line, "set")
        && (eat_word(&mut line, "names")
            || eat_word(&mut line, "character") && eat_word(&mut line, "set"));
    // Prose and Tcl say "set names" too.
    let is_known = |label: &Range<usize>| {
        let name = str::from_utf8(&line.text[label.clone()]).unwrap_or_default();
        Form::Mysql.meaning(name).is_some()
            || MYSQL_ONLY.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    is_label.then(|| value(line)).filter(is_known)
}

fn value(line: Cursor<'_>) -> Range<usize> {
    let mut line = line.trimmed();
    line.quoted().unwrap_or_else(|| line.label())
}
