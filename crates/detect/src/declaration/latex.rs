//! The input encodings of a LaTeX document.

use std::ops::Range;

use super::cursor::Cursor;
use super::form::{Form, Found};

/// Environments whose content is shown, and not obeyed.
const VERBATIM: [&str; 4] = ["{verbatim", "{lstlisting", "{minted", "{comment"];

pub(super) fn find(text: Cursor<'_>, found: &mut Found) {
    let first_line = text.lines_after_comments("%").next().map(Cursor::trimmed);
    let Some(start) = first_line.filter(|line| line.sees(&["\\"])) else { return };
    let labels = labels(Cursor { at: start.at, ..text });
    let is_mixed = !text.are_alike(&labels);
    found.extend(if is_mixed { Form::MixedLatex } else { Form::Latex }, labels);
}

fn labels(mut text: Cursor<'_>) -> Vec<Range<usize>> {
    // In the preamble, a switch in braces is part of a definition.
    let (mut labels, mut depth, mut is_preamble) = (Vec::new(), 0_usize, true);
    while let Some(byte) = text.peek() {
        text.at += 1;
        match byte {
            b'%' => drop(text.take_while(|byte| !matches!(byte, b'\n' | b'\r'))),
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'\\' if text.eat_any(&["%", "{", "}", "\\"]) => {}
            b'\\' if text.eat(b"begin") => {
                is_preamble &= !text.sees(&["{document}"]);
                if text.sees(&VERBATIM) {
                    while text.skip_past(b"\\end").is_some() && !text.sees(&VERBATIM) {}
                }
            }
            b'\\' if text.eat(b"verb") => {
                if let Some(delimiter) = text.peek().filter(|byte| !byte.is_ascii_alphabetic()) {
                    text.at += 1;
                    text.take_while(|byte| byte != delimiter && byte != b'\n');
                }
            }
            b'\\' if text.eat(b"inputencoding") => {
                let mut argument = text;
                let label = argument.eat(b"{").then(|| argument.label());
                labels.extend(
                    label.filter(|_| argument.sees(&["}"]) && (depth == 0 || !is_preamble)),
                );
            }
            b'\\' if is_preamble && text.eat_any(&["usepackage", "RequirePackage"]) => {
                labels.extend(inputenc_options(text).unwrap_or_default());
            }
            _ => {}
        }
    }
    labels
}

/// Reads `[a,b]{inputenc}`.
fn inputenc_options(arguments: Cursor<'_>) -> Option<Vec<Range<usize>>> {
    let (mut arguments, mut options) = (arguments.trimmed(), Vec::new());
    while arguments.eat(if options.is_empty() { b"[" } else { b"," }) {
        arguments.skip_space();
        options.push(arguments.label());
        arguments.skip_space();
    }
    let packages = ["{inputenc}", "{inputenx}", "{luainputenc}"];
    (arguments.eat(b"]") && arguments.trimmed().sees(&packages)).then_some(options)
}
