//! Labels that their readers obey at any depth of a text.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use super::cursor::Cursor;
use super::form::Form;
use super::{comment, sql, table};

/// Every such label is on a line with one of these. Each costs a pass over the text.
const CLUES: [&str; 4] = ["encoding", "SET", "set names", "_binary"];

/// The first label that `accept` takes, for each clue. No line is parsed twice for one clue.
pub(super) fn find<T>(
    text: &[u8],
    accept: impl Fn(Form, Range<usize>) -> Option<T> + Copy,
) -> impl Iterator<Item = T> {
    CLUES.into_iter().filter_map(move |clue| {
        let (finder, mut end) = (memmem::Finder::new(clue), 0);
        loop {
            let at = end + finder.find(&text[end..])?;
            let start = memrchr(b'\n', &text[..at]).map_or(0, |before| before + 1);
            end = memchr(b'\n', &text[at..]).map_or(text.len(), |len| at + len);
            let label = label(Cursor { text: &text[..end], at: start });
            if let Some(accepted) = label.and_then(|(form, place)| accept(form, place)) {
                return Some(accepted);
            }
        }
    })
}

fn label(line: Cursor<'_>) -> Option<(Form, Range<usize>)> {
    let switch = || {
        let mut command = line.trimmed();
        let label = command.eat(b"\\inputencoding{").then(|| command.label())?;
        command.sees(&["}"]).then_some((Form::Latex, label))
    };
    let pod = || Some((Form::Pod, comment::pod_command(line)?));
    sql::line_label(line).or_else(pod).or_else(switch).or_else(|| vcard_label(line))
}

/// A parameter of a property, as in `FN;CHARSET=x:`.
fn vcard_label(mut line: Cursor<'_>) -> Option<(Form, Range<usize>)> {
    let name = line.label();
    let colon = line.at + memchr(b':', line.rest())?;
    let mut parameters = line.within(name.end..colon);
    (!name.is_empty() && line.sees(&[";"])).then(|| parameters.skip_past(b";CHARSET="))??;
    Some((Form::Other(&table::VCARD), parameters.label()))
}
