//! Words findings for people or for programs. There can be millions, so formatting is avoided.

mod excerpt;
mod json;
mod put;
mod text;

use std::cmp::Reverse;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use utf8scan_engine::Name;
use utf8scan_engine::check::{Counts, Finding};

pub use self::{json::push_fields, text::reason};
use crate::report::{self, Flags, Report, push};
use crate::{escape, status::Status};

/// What most lines fit in.
const LINE_LEN: usize = 192;

/// How findings read.
#[derive(Default)]
pub struct Wording {
    flags: Flags,
    /// Those of names, of places and of bad bytes.
    colours: [Style; 3],
}

/// Some findings of one text, in words.
pub struct Worded {
    pub lines: Vec<u8>,
    counts: Counts,
}

impl Wording {
    /// In colour, if standard output takes that.
    pub fn new(flags: Flags) -> Self {
        let [name, place, bad] =
            [AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Red].map(AnsiColor::on_default);
        let is_plain =
            AutoStream::auto(std::io::stdout()).current_choice() != ColorChoice::AlwaysAnsi;
        Self {
            flags,
            colours: if is_plain { Default::default() } else { [name, place, bad.bold()] },
        }
    }

    pub fn word(&self, name: &Name, findings: &[Finding]) -> Worded {
        let (Flags { json, verbose, .. }, [colour, place, bad]) = (self.flags, self.colours);
        let (mut start, mut lines) = (Vec::new(), Vec::with_capacity(findings.len() * LINE_LEN));
        match json {
            true => report::json::push_start(&mut start, "finding", Some(name)),
            false => {
                push(&mut start, format_args!("{colour}{}{colour:#}:{place}", escape::name(name)))
            }
        }
        let (reset, mut counts) = (format!("{place:#}"), Counts::default());
        for finding in findings {
            counts.add(finding);
            lines.extend_from_slice(&start);
            if json {
                push_fields(&mut lines, finding)
            } else {
                text::push_rest(&mut lines, finding, &reset)
            }
            if verbose && !json {
                excerpt::push_lines(&mut lines, finding, bad);
            }
        }
        Worded { lines, counts }
    }
}

impl Worded {
    /// Prints them, and adds them to `totals`.
    pub fn print(&self, totals: &mut Counts, report: &mut Report) {
        totals.merge(&self.counts);
        report.raise(Status::Finding);
        report.result(|out| out.extend_from_slice(&self.lines));
    }
}

/// Prints `totals` as a table, the most frequent first.
pub fn print_totals(totals: Counts, report: &mut Report) {
    for (title, mut rows) in [("kind", totals.kinds), ("encoding", totals.encodings)] {
        rows.sort_by_key(|&(_, count)| Reverse(count));
        rows.first().inspect(|_| report.note(format_args!("records  {title}")));
        rows.iter().for_each(|(name, count)| report.note(format_args!("{count:7}  {name}")));
    }
}
