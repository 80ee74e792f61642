//! Words findings for people or for programs. There can be millions, so formatting is avoided.

mod excerpt;
mod json;
mod put;
mod text;

use std::{cmp::Reverse, io, sync::Mutex};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor::{Green, Magenta, Red};
use utf8scan_engine::Name;
use utf8scan_engine::check::{Counts, Finding};

pub use self::{json::push_fields, text::reason};
use crate::escape;
use crate::report::{Flags, Report, json::push_start, push};

/// What most lines fit in.
const LINE_LEN: usize = 192;

/// How findings read.
#[derive(Default)]
pub struct Wording {
    flags: Flags,
    /// Those of names, of places and of bad bytes.
    colours: [anstyle::Style; 3],
    /// Of all that has been worded, if they are wanted.
    totals: Option<Mutex<Counts>>,
}

impl Wording {
    /// In colour, if standard output takes that.
    pub fn new(flags: Flags, has_totals: bool) -> Self {
        let colours = [Magenta.on_default(), Green.on_default(), Red.on_default().bold()];
        let is_plain = AutoStream::auto(io::stdout()).current_choice() != ColorChoice::AlwaysAnsi;
        let colours = if is_plain { Default::default() } else { colours };
        Self { flags, colours, totals: has_totals.then(Mutex::default) }
    }

    /// The lines for some findings of one text.
    pub fn word(&self, name: &Name, findings: &[Finding]) -> Vec<u8> {
        if let Some(Ok(mut totals)) = self.totals.as_ref().map(Mutex::lock) {
            findings.iter().for_each(|finding| totals.add(finding));
        }
        let (mut start, mut lines) = (Vec::new(), Vec::with_capacity(findings.len() * LINE_LEN));
        if self.flags.json {
            push_start(&mut start, "finding", Some(name));
            findings.iter().for_each(|finding| push_fields(&mut lines, &start, finding));
            return lines;
        }
        let [colour, place, bad] = self.colours;
        push(&mut start, format_args!("{colour}{}{colour:#}:{place}", escape::name(name)));
        let reset = format!("{place:#}");
        for finding in findings {
            text::push_line(&mut lines, &start, finding, &reset);
            if self.flags.verbose {
                excerpt::push_lines(&mut lines, finding, bad);
            }
        }
        lines
    }

    pub fn totals(self) -> Counts {
        self.totals.and_then(|totals| totals.into_inner().ok()).unwrap_or_default()
    }
}

/// Prints `totals` as a table, the most frequent first.
pub fn print_totals(totals: Counts, report: &mut Report) {
    let tables = [("kind", totals.kinds), ("encoding", totals.encodings)];
    for (title, mut rows) in tables.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        rows.sort_by_key(|&(name, count)| (Reverse(count), name));
        report.note(format_args!("records  {title}"));
        rows.iter().for_each(|(name, count)| report.note(format_args!("{count:7}  {name}")));
    }
}
