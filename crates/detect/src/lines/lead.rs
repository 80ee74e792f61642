//! By how much one single-byte reading of a whole text is better spelled than another.

use std::collections::HashSet;

use super::contender::Contender;
use super::line::{HOPELESS, Line, OTHER_LANGUAGE};
use crate::Encoding;

/// The most lines that are read, so that a close call stays quick.
const MOST_LINES: usize = 128;

/// What `text` costs more in `rival` than in `own`, ASCII words and priors included. There is no
/// lead unless both are among the usual single-byte encodings.
pub(crate) fn spelling_lead(own: Encoding, rival: Encoding, text: &[u8]) -> Option<i32> {
    let usual = Contender::all(&[]);
    let find = |wanted| usual.iter().find(|it| it.encoding == wanted && it.table.is_some());
    let (own, rival) = (find(own)?, find(rival)?);
    let (mut line, mut seen, mut at) = (Line::default(), HashSet::new(), 0);
    let (mut lead, mut languages) = (rival.prior - own.prior, [*own.languages, *rival.languages]);
    for _ in 0..MOST_LINES {
        let Some(range) = Line::find(text, at) else { break };
        at = range.end;
        if !seen.insert(&text[range.clone()]) {
            continue;
        }
        let ours = line.read(&text[range], own, &mut seen);
        let theirs = line.read_as(rival, own).map_or(ours.shifted(HOPELESS), |(costs, _)| costs);
        let [ours, theirs] = [(0, own, ours), (1, rival, theirs)].map(|(side, it, costs)| {
            languages[side] =
                languages[side].or(&it.languages.shifted(OTHER_LANGUAGE)).plus(&costs);
            languages[side].rebase()
        });
        // A word that comes again is no new evidence.
        lead += (theirs - ours) * (line.words - line.repeated) / line.words;
    }
    Some(lead)
}
