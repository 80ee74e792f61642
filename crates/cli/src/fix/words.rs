//! What a fix did or why it did not, in words and in JSON.

use serde::Serialize;
use utf8scan_engine::Label;
use utf8scan_engine::fix::{Fix, Fixed, Refusal};
use utf8scan_engine::{Name, Summary};

use super::advice::{self, Destination};
use crate::report::Report;
use crate::report::json::{JsonName, SummaryRecord};
use crate::{escape, status::Status};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Record<'a> {
    Rewritten {
        #[serde(flatten)]
        name: JsonName<'a>,
        encoding: Option<&'static str>,
        relabelled: Option<&'a str>,
        cesu8: u64,
        fallback: u64,
        replaced: u64,
    },
    Refused(Objection<'a>),
    Warning(Objection<'a>),
}

#[derive(Serialize)]
struct Objection<'a> {
    #[serde(flatten)]
    name: JsonName<'a>,
    cause: &'static str,
    message: String,
    line: Option<u64>,
    offset: Option<u64>,
    readings: Vec<Reading<'a>>,
    advice: Option<String>,
}

#[derive(Serialize)]
struct Reading<'a> {
    encoding: &'static str,
    confidence: Option<f64>,
    preview: &'a str,
}

pub fn fixed(name: &Name, fixed: &Fixed, fix: &Fix, to: Destination<'_>, report: &mut Report) {
    let Fixed { from, cesu8, fallback, replaced, .. } = *fixed;
    let read_as = match fix {
        Fix::Repair(options) => options.fallback.map(|fallback| fallback.label()),
        _ => None,
    };
    // A guess at Big5 is decoded as the part of it that is beyond doubt.
    let is_given = matches!(fix, Fix::Convert(options) if options.from.is_some());
    let from = from.map(|from| if is_given { from.name() } else { from.encoding().name() });
    let line = format!("{}: {}", escape::name(name), describe(fixed, from, read_as));
    match to {
        _ if !fixed.is_change() => {}
        _ if report.format.json => report.record(&Record::Rewritten {
            name: JsonName(name),
            encoding: from.or(read_as.map(Label::name)),
            relabelled: fixed.relabelled.as_deref(),
            cesu8,
            fallback,
            replaced,
        }),
        Destination::InPlace => report.line(line),
        Destination::Copy(_) => report.note(line),
    }
    if let Some(warning) = &fixed.warning {
        if report.format.json {
            report.record(&Record::Warning(objection(name, warning, None)));
        }
        report.note(format_args!(
            "{}: warning: {warning}{}",
            escape::name(name),
            readings(warning)
        ));
    }
}

fn describe(fixed: &Fixed, from: Option<&str>, read_as: Option<Label>) -> String {
    let Fixed { cesu8, fallback, replaced, boms, .. } = *fixed;
    let bytes = |count| if count == 1 { "byte" } else { "bytes" };
    let ways = [
        (cesu8, "read as CESU-8".into()),
        (fallback, format!("read as {}", read_as.map_or("", Label::name))),
        (replaced, "replaced by U+FFFD".into()),
    ];
    let ways = ways.iter().filter(|way| way.0 > 0).map(|(count, way)| format!("{count} {way}"));
    let ways = ways.collect::<Vec<_>>().join(", ");
    let change = match (from, cesu8 + fallback + replaced, boms) {
        (Some(from), 0, _) => Some(format!("converted from {from}")),
        (Some(from), lost, _) => Some(format!(
            "converted from {from}; {lost} undecodable {} replaced by U+FFFD",
            bytes(lost)
        )),
        (_, 0, 0) => None,
        (_, 0, 1) => Some("removed the BOM".into()),
        (_, 0, _) => Some(format!("removed {boms} BOMs")),
        (_, total, _) => Some(format!("repaired {total} ill-formed {}: {ways}", bytes(total))),
    };
    let label =
        fixed.relabelled.iter().map(|old| format!("corrected the declaration from {old} to UTF-8"));
    change.into_iter().chain(label).collect::<Vec<_>>().join("; ")
}

pub fn refused(
    name: &Name,
    refusal: &Refusal,
    fix: &Fix,
    to: Destination<'_>,
    report: &mut Report,
) {
    report.raise(Status::Finding);
    let command = refusal.remedy.as_ref().map(|remedy| advice::command(remedy, name, to));
    let hint = advice::hint(refusal, fix).map_or_else(String::new, |hint| format!("; {hint}"));
    let advice = command.as_ref().map_or_else(String::new, |words| format!("\n  try: {words}"));
    if report.format.json {
        report.record(&Record::Refused(objection(name, refusal, command)));
    }
    report.note(format_args!(
        "{}: {refusal}{hint}{}{advice}",
        escape::name(name),
        readings(refusal)
    ));
}

/// The readings side by side, each on a line of its own.
fn readings(refusal: &Refusal) -> String {
    let lines = refusal.readings.iter().map(|reading| {
        let percent = reading.confidence.map(|confidence| format!("{:5.1}%  ", confidence * 100.0));
        let (name, text) = (reading.encoding.name(), escape::text(reading.text.as_bytes()));
        format!("\n  {name:<14} {}{text}", percent.unwrap_or_default())
    });
    lines.collect()
}

fn objection<'a>(name: &'a Name, refusal: &'a Refusal, advice: Option<String>) -> Objection<'a> {
    let readings = refusal.readings.iter().map(|reading| Reading {
        encoding: reading.encoding.name(),
        confidence: reading.confidence.map(|confidence| (confidence * 1000.0).round() / 1000.0),
        preview: &reading.text,
    });
    Objection {
        name: JsonName(name),
        cause: refusal.reason.name(),
        message: refusal.reason.to_string(),
        line: refusal.place.map(|place| place.line),
        offset: refusal.place.map(|place| place.offset),
        readings: readings.collect(),
        advice,
    }
}

/// The last JSON record, in which the refused files count as invalid.
pub fn summary(summary: &Summary, rewritten: u64, report: &mut Report) {
    #[derive(Serialize)]
    struct Record {
        #[serde(flatten)]
        summary: SummaryRecord,
        rewritten: u64,
    }
    if report.format.json {
        report.record(&Record { summary: SummaryRecord::new(summary), rewritten });
    }
}
