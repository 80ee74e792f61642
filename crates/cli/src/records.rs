//! The lines of `check --json`, for the Python wheel.

use utf8scan_engine::{Event, check::Finding};

pub use crate::findings::reason;
pub use crate::report::json::{count_fields, push_summary};
use crate::{findings, report::json};

/// Appends the line for `event`, if it has one.
pub fn push(out: &mut Vec<u8>, event: &Event<Finding>) {
    let Event::Found(name, finding) = event else { return json::push_unread(out, event) };
    json::push_start(out, "finding", Some(name));
    findings::push_fields(out, &[], finding);
}
