//! What a fix did or why it did not, in words and in JSON. Without an `output`, it was in place.

use std::path::Path;

use serde_json::{Value, json};
use utf8scan_engine::fix::{Fix, Fixed, Refusal};
use utf8scan_engine::{Label, Name};

use super::advice;
use crate::escape;
use crate::report::{Report, counted, json::rounded};

pub fn fixed(name: &Name, fixed: &Fixed, fix: &Fix, output: Option<&Path>, report: &mut Report) {
    let Fixed { from, ref relabelled, cesu8, fallback, replaced, .. } = *fixed;
    let encoding = match fix {
        Fix::Repair(options) => options.fallback.map(|it| it.label().name()),
        // A guess at Big5 is decoded as the part of it that is beyond doubt.
        Fix::Convert(options) if options.from.is_none() => from.map(|it| it.encoding().name()),
        _ => from.map(Label::name),
    };
    let line = format!("{}: {}", escape::name(name), describe(fixed, encoding.unwrap_or_default()));
    let fields = json!({
        "encoding": encoding, "relabelled": relabelled,
        "cesu8": cesu8, "fallback": fallback, "replaced": replaced,
    });
    match output {
        _ if !fixed.is_change() => {}
        _ if report.flags.json => report.record("rewritten", name, &fields),
        None => report.line(line),
        Some(_) => report.note(line),
    }
    if let Some(warning) = &fixed.warning {
        object("warning", name, warning, &format!("warning: {warning}"), None, report);
    }
}

fn describe(fixed: &Fixed, encoding: &str) -> String {
    let Fixed { from, cesu8, fallback, replaced, boms, .. } = *fixed;
    let ways = [
        (cesu8, "read as ", "CESU-8"),
        (fallback, "read as ", encoding),
        (replaced, "replaced by ", "U+FFFD"),
    ];
    let ways =
        ways.iter().filter(|way| way.0 > 0).map(|(count, how, by)| format!("{count} {how}{by}"));
    let mut parts = Vec::from_iter(from.map(|_| format!("converted from {encoding}")));
    match (from, cesu8 + fallback + replaced, boms) {
        (_, 0, 0) => {}
        (_, 0, 1) => parts.push("removed the BOM".into()),
        (_, 0, _) => parts.push(format!("removed {boms} BOMs")),
        (Some(_), lost, _) => parts.push(counted(lost, "undecodable byte") + " replaced by U+FFFD"),
        (None, all, _) => parts.push(format!(
            "repaired {}: {}",
            counted(all, "ill-formed byte"),
            Vec::from_iter(ways).join(", ")
        )),
    }
    let old = fixed.relabelled.iter().map(|old| escape::text(old.as_bytes()));
    parts.extend(old.map(|old| format!("corrected the declaration from {old} to UTF-8")));
    parts.join("; ")
}

pub fn refused(
    name: &Name,
    refusal: &Refusal,
    fix: &Fix,
    output: Option<&Path>,
    report: &mut Report,
) {
    let command = refusal.remedy.as_ref().map(|remedy| advice::command(remedy, name, output));
    let hint = advice::hint(refusal, fix).map(|hint| format!("; {hint}")).unwrap_or_default();
    object("refused", name, refusal, &format!("{refusal}{hint}"), command, report);
}

/// Prints `message`, the readings of `refusal` side by side, and the `advice`.
fn object(
    kind: &str,
    name: &Name,
    refusal: &Refusal,
    message: &str,
    advice: Option<String>,
    report: &mut Report,
) {
    let (mut note, mut readings) =
        (format!("{}: {}", escape::name(name), escape::text(message.as_bytes())), Vec::new());
    for it in &refusal.readings {
        let (encoding, text) = (it.encoding.name(), escape::text(it.text.as_bytes()));
        let percent = it.confidence.map(|it| format!("{:5.1}%  ", it * 100.0)).unwrap_or_default();
        note += &format!("\n  {encoding:<14} {percent}{text}");
        readings.push(json!({"encoding": encoding, "confidence": it.confidence.map(rounded), "preview": it.text}));
    }
    note.extend(advice.as_ref().map(|command| format!("\n  try: {command}")));
    let (line, offset) = refusal.place.map(|place| (place.line, place.offset)).unzip();
    let fields: Value = json!({
        "cause": refusal.reason.name(), "message": refusal.reason.to_string(),
        "line": line, "offset": offset, "readings": readings, "advice": advice,
    });
    report.flags.json.then(|| report.record(kind, name, &fields));
    report.note(note);
}
