//! Comments that Python, Ruby, Perl and editors obey.

use std::ops::Range;

use memchr::{memchr_iter, memmem, memrchr};

use super::cursor::Cursor;
use super::form::{Form, Found};

/// How Erlang, BibTeX, ERB, Haml and reStructuredText start a comment that may give the coding.
const COMMENTS: [&str; 4] = ["%", "<%#", "-#", ".. "];
/// How many lines Vim looks at, at each end of a file.
const MODELINES: usize = 5;
/// How many lines TeX's editors look at.
const TEX_LINES: usize = 20;
/// How far from the end Emacs looks for local variables.
const LOCAL_VARIABLES_SPAN: usize = 3000;

pub(super) fn find_opening(text: Cursor<'_>, found: &mut Found) {
    let (mut python_reads, mut emacs_reads) = (true, true);
    for (line, number) in text.lines().zip(1..=MODELINES) {
        // PEP 263: the second line counts too, unless the first holds code.
        python_reads &= number <= 2 && matches!(line.trimmed().peek(), None | Some(b'#'));
        if python_reads {
            found.extend(Form::Coding, coding_label(line));
        }
        if emacs_reads {
            found.extend(Form::Emacs, emacs_label(line));
        }
        emacs_reads = number == 1 && line.sees(&["#!", "'\\\"", "<?xml"]);
        find_modeline(line, found);
    }
    found.extend(Form::Vim, script_encoding(text));
    found.extend(Form::TexEditor, text.lines().take(TEX_LINES).find_map(tex_label));
    found.extend(Form::Pod, pod_label(text));
    let comments =
        text.lines().take(2).filter_map(|mut line| line.eat_any(&COMMENTS).then_some(line));
    found.extend(Form::Coding, comments.filter_map(coding_label));
}

fn tex_label(mut line: Cursor<'_>) -> Option<Range<usize>> {
    let mut words = ["%", "!", "tex", "encoding", "="].into_iter();
    let is_label = words.all(|word| {
        line.skip_space();
        line.eat(word.as_bytes())
    });
    is_label.then_some(line.at..line.text.len())
}

fn pod_label(text: Cursor<'_>) -> Option<Range<usize>> {
    memmem::find_iter(text.rest(), "=encoding ")
        .find_map(|at| pod_command(Cursor { at: text.at + at, ..text }))
}

/// The command is a paragraph of its own.
pub(super) fn pod_command(mut text: Cursor<'_>) -> Option<Range<usize>> {
    let starts_paragraph = matches!(
        text.text[..text.at],
        [] | [0xEF, 0xBB, 0xBF] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n']
    );
    let line = (starts_paragraph && text.eat(b"=encoding ")).then(|| text.lines().next())??;
    Some(line.at..line.text.len())
}

pub(super) fn find_closing(text: Cursor<'_>, found: &mut Found) {
    let earlier = text.lines().count().saturating_sub(MODELINES);
    text.lines().skip(earlier).for_each(|line| find_modeline(line, found));
    found.extend(Form::Emacs, local_variable(text));
}

/// Python and Ruby obey any comment with `coding:` in it. An unknown label counts only if it stands
/// alone, since other files start with comments such as `# Decoding: the hard part`.
fn coding_label(mut line: Cursor<'_>) -> Option<Range<usize>> {
    line.take_while(|byte| byte == b'#' || byte.is_ascii_whitespace());
    let is_first_word = line.sees(&["coding", "encoding"]);
    loop {
        line.peek()?;
        if !line.eat(b"coding") {
            line.at += 1;
            continue;
        }
        let mut value = line.trimmed();
        if value.eat_any(&[":", "="]) {
            let label = coding_system(&mut value);
            let is_alone = is_first_word && value.trimmed().peek().is_none();
            let name = str::from_utf8(&line.text[label.clone()]).ok()?;
            if is_alone || Form::Coding.meaning(name).is_some() {
                return Some(label);
            }
            line = value;
        }
    }
}

/// A label, less the suffix by which Emacs gives the line ending. That stays true.
fn coding_system(cursor: &mut Cursor<'_>) -> Range<usize> {
    cursor.skip_space();
    let label = cursor.label();
    let mut name = &cursor.text[label.clone()];
    // The dash is that of `-*-`, and the dot ends a sentence.
    for suffix in ["-", ".", "-unix", "-dos", "-mac"] {
        name = name.strip_suffix(suffix.as_bytes()).unwrap_or(name);
    }
    label.start..label.start + name.len()
}

fn emacs_label(line: Cursor<'_>) -> Option<Range<usize>> {
    let mut variables = line;
    variables.skip_past(b"-*-")?;
    if is_quoted(line, variables.at) {
        return None;
    }
    let start = variables.at;
    variables.skip_past(b"-*-")?;
    variables = line.within(start..variables.at - 3);
    loop {
        if let Some(label) = coding_variable(variables) {
            return Some(label);
        }
        variables.skip_past(b";")?;
    }
}

fn coding_variable(variable: Cursor<'_>) -> Option<Range<usize>> {
    let mut variable = variable.trimmed();
    (variable.eat(b"coding") && variable.trimmed().sees(&[":"])).then(|| {
        variable.skip_past(b":");
        coding_system(&mut variable)
    })
}

/// The list is on the last page, and each of its lines starts as the first does.
fn local_variable(text: Cursor<'_>) -> Option<Range<usize>> {
    let span = text.text.len().saturating_sub(LOCAL_VARIABLES_SPAN);
    let page = memrchr(b'\x0C', text.text).map_or(span, |feed| span.max(feed + 1));
    let mut lines = text.within(page..text.text.len()).lines();
    let prefix = lines.find_map(|line| {
        let start = (line.at..line.text.len())
            .find(|&at| Cursor { at, ..line }.sees(&["local variables:"]))?;
        (!is_quoted(line, start)).then(|| line.text[line.at..start].trim_ascii_end())
    })?;
    let mut label = None;
    for mut line in lines {
        if !line.eat(prefix) {
            break;
        } else if line.trimmed().sees(&["end:"]) {
            return label;
        }
        label = label.or(coding_variable(line));
    }
    None
}

/// Reads `vim: a=1:b=2` or `vim: set a=1 b=2 :`, where `vim` may also be `vi`, `ex` or `vim>800`.
fn find_modeline(line: Cursor<'_>, found: &mut Found) {
    let text = line.rest();
    let Some(colon) = memchr_iter(b':', text).find(|&colon| ends_with_vim(&text[..colon])) else {
        return;
    };
    let mut options = Cursor { at: line.at + colon + 1, ..line }.trimmed();
    if is_quoted(line, options.at) {
        return;
    }
    let ends_at_colon = options.eat_any(&["set ", "se "]);
    while options.peek().is_some() {
        if options.eat_any(&["fileencoding=", "fenc=", "encoding=", "enc="]) {
            options.eat_any(&["8bit-", "2byte-"]);
            found.extend(Form::Vim, Some(options.label()));
        }
        let option = options.take_while(|byte| byte != b':' && !byte.is_ascii_whitespace());
        let is_escaped = line.text[option].ends_with(b"\\");
        if options.eat(b":") && ends_at_colon && !is_escaped {
            return;
        }
        options.skip_space();
    }
}

fn ends_with_vim(text: &[u8]) -> bool {
    let is_version = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'<' | b'=' | b'>');
    match &text[..text.len() - text.iter().rev().take_while(is_version).count()] {
        [before @ .., b'v' | b'V', b'i', b'm'] | [before @ .., b'v', b'i'] => {
            before.last().is_none_or(u8::is_ascii_whitespace)
        }
        [.., space, b'e', b'x'] => space.is_ascii_whitespace(),
        _ => false,
    }
}

/// The command by which a Vim script names its encoding. Help files, which start otherwise, show
/// examples of it.
fn script_encoding(text: Cursor<'_>) -> Option<Range<usize>> {
    const COMMAND: &[u8] = b"scriptencoding ";
    let starts_line = |&at: &usize| {
        let before = text.rest()[..at].iter().rfind(|byte| !b" \t".contains(byte));
        matches!(before, None | Some(b'\n' | b'\r'))
    };
    let is_script =
        text.trimmed().sees(&["\"", "scriptencoding", "vim9script", "if ", "set ", "let "]);
    let at = is_script.then(|| memmem::find_iter(text.rest(), COMMAND).find(starts_line))??;
    Some(Cursor { at: text.at + at + COMMAND.len(), ..text }.label())
}

/// Whether `at` lies in a string, and so is code that writes such a comment. A quote that starts
/// the line may itself start a comment, as in Vim script, Basic and troff.
fn is_quoted(mut line: Cursor<'_>, at: usize) -> bool {
    line.eat_any(&["\"", ".\\\"", "'\\\"", "'"]);
    let before = line.text.get(line.at..at).unwrap_or_default();
    b"\"'`".iter().any(|&quote| memchr_iter(quote, before).count() % 2 == 1)
}
