//! Traces of earlier damage in well-formed text.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use utf8scan::parallel::View;
use utf8scan_detect::double_encoded;

use crate::check::kind::{Fault, Kind};

/// Four characters of three bytes.
const MAX_DOUBLE_LEN: usize = 12;
/// A fault is hidden by a double-encoded character that starts before it and covers it.
pub const REACH: usize = double_encoded::CONTEXT + MAX_DOUBLE_LEN;

const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// Adds those that start in `range`.
pub fn find(view: View<'_>, range: &Range<u64>, faults: &mut Vec<Fault>) {
    let [start, end] =
        [range.start, range.end].map(|at| (at.min(view.end()) - view.start) as usize);
    let mut found = Vec::new();
    let mut next = start.saturating_sub(MAX_DOUBLE_LEN);
    while let Some(double) = double_encoded::find(view.bytes, next..end) {
        next = double.span.start + 1;
        found.push((double.span, Kind::DoubleEncoded(double.original, double.encoding)));
    }
    for at in memchr_iter(0xC2, &view.bytes[start..end]).map(|at| start + at) {
        if let Some(&low @ 0x80..=0x9F) = view.bytes.get(at + 1) {
            found.push((at..at + 2, Kind::C1Control(low.into())));
        }
    }
    let replacements = memmem::find_iter(view.get(range.start..range.end + 2), REPLACEMENT);
    found.extend(replacements.map(|at| (start + at..start + at + 3, Kind::Replacement)));

    found.sort_by_key(|(span, _)| span.start);
    let mut covered = start;
    for (span, kind) in found {
        if span.start >= covered {
            faults.push(Fault { kind, offset: view.start + span.start as u64, len: span.len() });
        }
        covered = covered.max(span.end);
    }
}
