//! Words findings for people or for programs.

mod cause;
mod excerpt;
pub mod json;
mod palette;
mod text;

use std::{cmp::Reverse, slice};

use utf8scan_engine::Name;
use utf8scan_engine::check::{Counts, Finding};

pub use self::cause::NotText;
use self::palette::Palette;
pub use self::text::push_kind;
use crate::report::{Format, Report};
use crate::status::Status;

/// What most lines fit in.
const LINE_LEN: usize = 192;

/// How findings read.
pub struct Wording {
    format: Format,
    palette: Palette,
}

/// Some findings of one text, in words.
pub struct Worded {
    lines: Vec<u8>,
    counts: Counts,
}

impl Wording {
    pub fn new(format: Format) -> Self {
        Self { format, palette: Palette::of_stdout() }
    }

    pub fn word(&self, name: &Name, findings: &[Finding]) -> Worded {
        let (Format { json, verbose, .. }, mut prefix) = (self.format, Vec::new());
        match json {
            true => json::push_prefix(&mut prefix, name),
            false => text::push_prefix(&mut prefix, name, &self.palette),
        }
        let (mut lines, mut counts) =
            (Vec::with_capacity(findings.len() * LINE_LEN), Counts::default());
        for finding in findings {
            counts.add(finding);
            lines.extend_from_slice(&prefix);
            match json {
                true => json::push_rest(&mut lines, finding),
                false => text::push_rest(&mut lines, finding, &self.palette),
            }
            if verbose && !json {
                excerpt::push_lines(&mut lines, finding, &self.palette);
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

/// A finding as plain text, without its line end.
pub fn line(name: &Name, finding: &Finding) -> String {
    let plain = Wording { format: Format::default(), palette: Palette::default() };
    String::from_utf8_lossy(plain.word(name, slice::from_ref(finding)).lines.trim_ascii_end())
        .into()
}

/// Prints `totals` as a table, the most frequent first.
pub fn print_totals(totals: Counts, report: &mut Report) {
    for (title, mut rows) in [("kind", totals.kinds), ("encoding", totals.encodings)] {
        rows.sort_by_key(|&(_, count)| Reverse(count));
        if !rows.is_empty() {
            report.note(format_args!("records  {title}"));
        }
        rows.iter().for_each(|(name, count)| report.note(format_args!("{count:7}  {name}")));
    }
}
