//! What a fix did or why it did not, in words and in JSON.

use std::path::Path;

use serde_json::json;
use utf8scan_engine::fix::{Fix, Fixed, Outcome, Refusal};
use utf8scan_engine::{Label, Name};

use super::advice;
use crate::escape;
use crate::report::{Report, counted, json::rounded};

pub struct Words<'a> {
    pub name: &'a Name,
    pub fix: &'a Fix,
    /// None if the fix is made in place.
    pub output: Option<&'a Path>,
    pub report: &'a mut Report,
}

impl Words<'_> {
    pub fn print(&mut self, outcome: &Outcome) {
        match outcome {
            Ok(fixed) if fixed.is_change() => self.change(fixed),
            Ok(_) => {}
            Err(it) => {
                let hint = advice::hint(it, self.fix).map(|hint| format!("; {hint}"));
                self.objection("refused", it, format!("{it}{}", hint.unwrap_or_default()));
            }
        }
        if let Ok(Fixed { warning: Some(warning), .. }) = outcome {
            self.objection("warning", warning, format!("warning: {warning}"));
        }
    }

    fn change(&mut self, fixed: &Fixed) {
        let encoding = match self.fix {
            Fix::Repair(options) => options.fallback.map(|it| it.label().name()),
            // A guess at Big5 is decoded as the part of it that is beyond doubt.
            Fix::Convert(it) if it.from.is_none() => fixed.from.map(|it| it.encoding().name()),
            _ => fixed.from.map(Label::name),
        };
        let line = escape::name(self.name) + ": " + &describe(fixed, encoding.unwrap_or_default());
        let fields = json!({
            "encoding": encoding, "relabelled": fixed.relabelled,
            "cesu8": fixed.cesu8, "fallback": fixed.fallback, "replaced": fixed.replaced,
        });
        match self.output {
            _ if self.report.flags.json => self.report.record("rewritten", self.name, &fields),
            None => self.report.line(line),
            Some(_) => self.report.note(line),
        }
    }

    /// Prints `message`, the readings of `refusal` side by side, and its remedy.
    fn objection(&mut self, kind: &str, refusal: &Refusal, message: String) {
        let mut note = escape::name(self.name) + ": " + &escape::text(message.as_bytes());
        let mut readings = Vec::new();
        for it in &refusal.readings {
            let (name, text) = (it.encoding.name(), escape::text(it.text.as_bytes()));
            let percent = it.confidence.map(|it| format!("{:5.1}%  ", it * 100.0));
            note += &format!("\n  {name:<14} {}{text}", percent.unwrap_or_default());
            let confidence = it.confidence.map(rounded);
            readings.push(json!({"encoding": name, "confidence": confidence, "preview": it.text}));
        }
        let advice = refusal.remedy.as_ref().map(|it| advice::command(it, self.name, self.output));
        note.extend(advice.as_ref().map(|command| format!("\n  try: {command}")));
        let (line, offset) = refusal.place.map(|place| (place.line, place.offset)).unzip();
        let fields = json!({
            "cause": refusal.reason.name(), "message": refusal.reason.to_string(),
            "line": line, "offset": offset, "readings": readings, "advice": advice,
        });
        if self.report.flags.json {
            self.report.record(kind, self.name, &fields);
        }
        self.report.note(note);
    }
}

fn describe(fixed: &Fixed, encoding: &str) -> String {
    let Fixed { from, cesu8, fallback, replaced, boms, .. } = *fixed;
    let read_as = format!("read as {encoding}");
    let ways = [(cesu8, "read as CESU-8"), (fallback, &read_as), (replaced, "replaced by U+FFFD")];
    let ways = ways.iter().filter(|way| way.0 > 0).map(|(count, way)| format!("{count} {way}"));
    let ways = Vec::from_iter(ways).join(", ");
    let mut parts = Vec::from_iter(from.map(|_| format!("converted from {encoding}")));
    parts.extend(match (from, cesu8 + fallback + replaced, boms) {
        (_, 0, 0) => None,
        (_, 0, 1) => Some("removed the BOM".into()),
        (_, 0, _) => Some(format!("removed {boms} BOMs")),
        (Some(_), lost, _) => Some(counted(lost, "undecodable byte") + " replaced by U+FFFD"),
        (None, all, _) => Some(format!("repaired {}: {ways}", counted(all, "ill-formed byte"))),
    });
    let old = fixed.relabelled.iter().map(|old| escape::text(old.as_bytes()));
    parts.extend(old.map(|old| format!("corrected the declaration from {old} to UTF-8")));
    parts.join("; ")
}
