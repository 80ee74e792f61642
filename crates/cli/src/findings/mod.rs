//! Words findings for people or for programs.

mod cause;
mod excerpt;
mod json;
mod palette;
mod text;

use utf8scan_engine::Name;
use utf8scan_engine::check::{Counts, Finding};

pub use self::cause::NotText;
use self::palette::Palette;
use crate::report::{Format, Report};
use crate::status::Status;

pub struct Printer {
    /// Of what it has printed.
    pub counts: Counts,
    palette: Palette,
    /// The text of the last finding, and how its lines start. There may be millions, so the name is
    /// escaped only once.
    name: Option<Name>,
    prefix: Vec<u8>,
}

impl Printer {
    pub fn new() -> Self {
        let (counts, palette) = (Counts::default(), Palette::of_stdout());
        Self { counts, palette, name: None, prefix: Vec::new() }
    }

    /// A finding as plain text, without its line end.
    pub fn line(name: &Name, finding: &Finding) -> String {
        let mut line = Vec::new();
        text::push_prefix(&mut line, name, &Palette::default());
        text::push_rest(&mut line, finding, &Palette::default());
        String::from_utf8_lossy(line.trim_ascii_end()).into()
    }

    #[inline]
    pub fn print(&mut self, name: &Name, finding: &Finding, report: &mut Report) {
        let Format { json, verbose, .. } = report.format;
        self.counts.add(finding);
        if self.name.as_ref() != Some(name) {
            self.name = Some(name.clone());
            self.prefix.clear();
            match json {
                true => json::push_prefix(&mut self.prefix, name),
                false => text::push_prefix(&mut self.prefix, name, &self.palette),
            }
            report.raise(Status::Finding);
        }
        report.result(|out| {
            out.extend_from_slice(&self.prefix);
            if json {
                return json::push_rest(out, finding);
            }
            text::push_rest(out, finding, &self.palette);
            if verbose {
                excerpt::push_lines(out, finding, &self.palette);
            }
        });
    }

    /// Prints the counts as a table, the most frequent first.
    pub fn print_totals(&self, report: &mut Report) {
        for (title, counts) in [("kind", &self.counts.kinds), ("encoding", &self.counts.encodings)]
        {
            let mut rows = counts.clone();
            rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            if !rows.is_empty() {
                report.note(format_args!("records  {title}"));
            }
            rows.iter().for_each(|(name, count)| report.note(format_args!("{count:7}  {name}")));
        }
    }
}
