//! Labels that their readers obey at any depth of a text.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use super::cursor::Cursor;
use super::form::{Form, Found};
use super::{comment, latex, markup, sql, table};

/// Every label that is known by its line or its tag has one of these. Each costs a pass over the text.
const CLUES: [&str; 5] = ["encoding", "SET", "set names", "_binary", "harset"];

/// A block of LaTeX with a label has one of these.
const LATEX_CLUES: [&str; 2] = ["inputen", "{CJK"];

/// Labels that `accept` takes, among which is the first. No line is parsed twice for one clue.
pub(super) fn find<T>(
    text: &[u8],
    accept: impl Fn(Form, Range<usize>) -> Option<T> + Copy,
) -> impl Iterator<Item = T> {
    let whole = Cursor { text, at: 0 };
    let (mut accepted, mut has_stale_tag) = (Vec::new(), false);
    // One byte is found faster than a word, and most texts lack these.
    let (has_tags, has_commands) = (memchr(b'<', text).is_some(), memchr(b'\\', text).is_some());
    for clue in CLUES.into_iter().filter(|&clue| has_tags || clue != "harset") {
        let mut end = 0;
        accepted.extend(memmem::find_iter(text, clue).find_map(|at| {
            let can_be_in_tag = match clue {
                "SET" => text[..at].ends_with(b"CHAR"),
                _ => matches!(clue, "encoding" | "harset"),
            };
            let tag = can_be_in_tag.then(|| markup::label_around(Cursor { text, at })).flatten();
            if let Some((form, label, counts)) = tag {
                match accept(form, label) {
                    Some(stale) if counts => return Some(stale),
                    stale => has_stale_tag |= stale.is_some(),
                }
            }
            if at < end || clue == "harset" {
                return None;
            }
            let start = memrchr(b'\n', &text[..at]).map_or(0, |before| before + 1);
            end = memchr(b'\n', &text[at..]).map_or(text.len(), |len| at + len);
            let line = whole.within(start..end);
            let mut labels = sql::line_labels(line, whole).chain(label(line));
            labels.find_map(|(form, place)| accept(form, place))
        }));
    }
    // Only what comes before these tells a label from a mention, so their block is parsed.
    let mut found = Found::default();
    let page = Cursor::after_bom(text);
    if has_stale_tag {
        markup::find_late(page, &mut found);
    }
    if has_commands && LATEX_CLUES.iter().any(|clue| memmem::find(text, clue.as_bytes()).is_some())
    {
        latex::find_late(page, &mut found);
    }
    let parsed = found.labels.into_iter().filter_map(move |(form, place)| accept(form, place));
    accepted.into_iter().chain(parsed)
}

fn label(line: Cursor<'_>) -> Option<(Form, Range<usize>)> {
    let switch = || {
        let mut command = line.trimmed();
        let label = command.eat(b"\\inputencoding{").then(|| command.label())?;
        command.sees(&["}"]).then_some((Form::Latex, label))
    };
    let pod = || Some((Form::Pod, comment::pod_command(line)?));
    pod().or_else(switch).or_else(|| vcard_label(line))
}

/// A parameter of a property, as in `FN;CHARSET=x:`.
fn vcard_label(mut line: Cursor<'_>) -> Option<(Form, Range<usize>)> {
    let name = line.label();
    let colon = line.at + memchr(b':', line.rest())?;
    let mut parameters = line.within(name.end..colon);
    (!name.is_empty() && line.sees(&[";"])).then(|| parameters.skip_past(b";CHARSET="))??;
    Some((Form::Other(&table::VCARD), parameters.label()))
}
