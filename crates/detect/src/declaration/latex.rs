//! The input encodings of a LaTeX document.

use std::ops::Range;

use memchr::memmem;

use super::cursor::Cursor;
use super::form::{Form, Found};

/// Environments whose content is shown, and not obeyed.
const VERBATIM: [&str; 4] = ["{verbatim", "{lstlisting", "{minted", "{comment"];

const INPUTENC: [&str; 3] = ["inputenc", "inputenx", "luainputenc"];

/// The labels of a document, by what reads them.
#[derive(Default)]
struct Labels {
    inputenc: Vec<Range<usize>>,
    loads_inputenc: bool,
    /// Options of the class, which each package sees too.
    global: Vec<Range<usize>>,
    /// Those of CJK and other packages, whose fonts and tables go with one encoding.
    other: Vec<Range<usize>>,
}

impl Labels {
    fn report(mut self, text: Cursor<'_>, found: &mut Found) {
        if self.loads_inputenc { &mut self.inputenc } else { &mut self.other }
            .append(&mut self.global);
        let is_mixed = !text.are_alike(&self.inputenc);
        found.extend(if is_mixed { Form::MixedLatex } else { Form::Latex }, self.inputenc);
        found.extend(Form::LatexArgument, self.other);
    }
}

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    if starts_with_command(text) {
        labels(text).report(text, found);
    }
}

/// As [`find`], in a block that may start anywhere in a document.
pub(super) fn find_late(text: Cursor<'_>, found: &mut Found) {
    let has = |word: &str| memmem::find(text.text, word.as_bytes()).is_some();
    // Prose that shows a document shows its start too, or fences it.
    let is_rest = || {
        !has("\\documentclass") && !has("```") && (has("\\begin{document}") || has("\n\\begin{CJK"))
    };
    if starts_with_command(text) || is_rest() {
        labels(text).report(text, found);
    }
}

/// Or with a chunk of Sweave, a template's tag, or a group.
fn starts_with_command(text: Cursor<'_>) -> bool {
    let starts = ["\\", "<<", "<%", "{%", "{\\"];
    text.lines_after_comments("%").next().is_some_and(|line| line.trimmed().sees(&starts))
}

fn labels(mut text: Cursor<'_>) -> Labels {
    // In the preamble, a switch in braces is part of a definition.
    let (mut labels, mut depth, mut is_preamble) = (Labels::default(), 0_usize, true);
    while let Some(byte) = text.peek() {
        text.at += 1;
        match byte {
            b'%' => text.skip_to_line_end(),
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'\\' if text.eat_any(&["%", "{", "}", "\\"]) => {}
            b'\\' if text.eat(b"begin") => {
                is_preamble &= !text.sees(&["{document}"]);
                let mut arguments = text;
                if arguments.eat_any(&["{CJK}", "{CJK*}"]) {
                    list(&mut arguments, b"[]");
                    labels.other.extend(list(&mut arguments, b"{}"));
                } else if text.sees(&VERBATIM) {
                    while text.skip_past(b"\\end").is_some() && !text.sees(&VERBATIM) {}
                }
            }
            // A file that the preamble writes may be a document itself.
            b'\\' if text.eat(b"end{filecontents") => is_preamble = true,
            b'\\' if text.eat(b"verb") => {
                if let Some(delimiter) = text.peek().filter(|byte| !byte.is_ascii_alphabetic()) {
                    text.at += 1;
                    text.take_while(|byte| byte != delimiter && byte != b'\n');
                }
            }
            b'\\' if text.eat(b"inputencoding") => {
                let mut argument = text;
                let label = argument.eat(b"{").then(|| argument.label());
                labels.inputenc.extend(
                    label.filter(|_| argument.sees(&["}"]) && (depth == 0 || !is_preamble)),
                );
            }
            b'\\' if text.eat_any(&["CJKencoding", "CJKenc"]) => {
                labels.other.extend(list(&mut text, b"{}"));
            }
            b'\\' if is_preamble && text.eat_any(&["documentclass", "LoadClass"]) => {
                let options = list(&mut text, b"[]").into_iter();
                labels.global.extend(options.filter(|option| is_encoding(text, option)));
            }
            b'\\' if is_preamble && text.eat_any(&["usepackage", "RequirePackage"]) => {
                let options = list(&mut text, b"[]");
                read_packages(&mut text, options, &mut labels);
            }
            b'\\' if is_preamble && text.eat(b"PassOptionsToPackage") => {
                let options = list(&mut text, b"{}");
                read_packages(&mut text, options, &mut labels);
            }
            _ => {}
        }
    }
    labels
}

fn read_packages(text: &mut Cursor<'_>, options: Vec<Range<usize>>, labels: &mut Labels) {
    let packages = list(text, b"{}");
    let has = |names: &[&str]| {
        packages.iter().any(|package| names.iter().any(|name| text.is(package, name.as_bytes())))
    };
    if has(&INPUTENC) {
        labels.loads_inputenc = true;
        labels.inputenc.extend(options);
    } else if has(&["ctex", "ctexcap"]) {
        labels.other.extend(options.into_iter().filter(|option| is_encoding(*text, option)));
    }
}

/// Many names of encodings elsewhere, such as `greek` and `latin`, are languages here.
fn is_encoding(text: Cursor<'_>, option: &Range<usize>) -> bool {
    let mut name = text.within(option.clone());
    name.sees(&["ansinew", "applemac", "maccyr", "macce", "decmulti", "gbk", "utf8"])
        || name.eat_any(&["latin", "cp", "koi", "iso8859"])
            && name.peek().is_some_and(|byte| byte.is_ascii_digit())
}

/// Reads `[a,b]` or `{a,b}`, if that comes next, and returns the items that are plain words. Of
/// `key=value`, that is the value.
fn list(text: &mut Cursor<'_>, &[open, close]: &[u8; 2]) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    skip_blank(text);
    let mut has_more = text.eat(&[open]);
    while has_more {
        skip_blank(text);
        let item = text.label();
        skip_blank(text);
        let is_end = |byte| byte == b',' || byte == close;
        if text.peek().is_some_and(is_end) {
            items.extend((!item.is_empty()).then_some(item));
        } else if text.eat(b"=") {
            continue;
        }
        text.take_while(|byte| !is_end(byte));
        has_more = text.eat(b",");
        if !has_more {
            text.eat(&[close]);
        }
    }
    items
}

/// Passes white space and comments.
fn skip_blank(text: &mut Cursor<'_>) {
    text.skip_space();
    while text.eat(b"%") {
        text.skip_to_line_end();
        text.skip_space();
    }
}
