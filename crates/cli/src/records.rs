//! The lines of `check --json`, for the Python wheel.

use utf8scan_engine::check::{Counts, Finding};
use utf8scan_engine::{Event, Summary};

use crate::findings;
use crate::report::describe;
use crate::report::json::{self, JsonName, SummaryRecord, Unread};

/// Appends the line for `event`, if it has one.
pub fn push(out: &mut Vec<u8>, event: &Event<Finding>) {
    let name = JsonName(event.name());
    match event {
        Event::Found(name, finding) => {
            findings::json::push_prefix(out, name);
            return findings::json::push_rest(out, finding);
        }
        Event::Judged(..) => return,
        Event::Skipped(_, reason) => json::push(out, &Unread::Skipped { name, reason }),
        Event::Failed(_, why) => {
            json::push(out, &Unread::Failure { name, message: &describe(why) })
        }
    }
    out.push(b'\n');
}

/// Appends the last line.
pub fn push_summary(out: &mut Vec<u8>, summary: &Summary, counts: &Counts) {
    json::push(out, &SummaryRecord::new(summary).with_counts(counts));
    out.push(b'\n');
}

/// What is wrong, in words.
pub fn reason(finding: &Finding) -> String {
    let mut words = Vec::new();
    findings::push_kind(&mut words, finding);
    String::from_utf8_lossy(&words).into()
}
