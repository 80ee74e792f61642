//! `utf8scan detect`: which encoding is it?

use std::fmt;

use serde::Serialize;
use utf8scan_detect::Candidate;
use utf8scan_engine::{Detection, Encoding, Event, Name, Run, detect::Detect};

use crate::args::Inputs;
use crate::report::json::{JsonName, SummaryRecord};
use crate::report::{Format, Report, push};
use crate::{escape, status::Status};

/// The confidence from which an ambiguous answer shows another reading without `-v`.
const WORTH_SHOWING: f64 = 0.01;

#[derive(clap::Args)]
pub struct Args {
    /// Consider only these encodings
    #[arg(long, value_name = "ENC,...", value_delimiter = ',')]
    among: Vec<Encoding>,

    /// Write one JSON object a line
    #[arg(long)]
    json: bool,

    /// Show every candidate, and list what is skipped
    #[arg(short, long)]
    verbose: bool,

    /// Take the bytes as they are: open no archive and skip no binary format
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args) -> Status {
    let mut report = Report::new(Format { json: args.json, verbose: args.verbose, quiet: false });
    let run = Run { raw: args.raw, ..args.inputs.start(&mut report) };
    let word = |report: &mut Report, event: &Event<Box<Detection>>| match event {
        Event::Found(name, detection) if args.json => record(name, detection, report),
        Event::Found(name, detection) => lines(name, detection, report),
        _ => {}
    };
    let detect = Detect { among: args.among.clone() };
    let summary = detect.run(args.inputs.sources(), &run, &mut report.sink(word));
    if args.json {
        report.record(&SummaryRecord::new(&summary));
    }
    report.summary(&summary, "read", "in no encoding");
    report.finish()
}

fn lines(name: &Name, detection: &Detection, report: &mut Report) {
    let show_all = report.format.verbose;
    let is_shown = |other: &Candidate<'_>| {
        show_all || detection.is_ambiguous() && other.confidence() >= WORTH_SHOWING
    };
    let mut candidates = detection.candidates();
    report.result(|out| {
        push(out, format_args!("{}: ", escape::name(name)));
        match (detection.encoding().and_then(|_| candidates.next()), detection.damaged()) {
            (Some(best), _) => push(out, Reading(best)),
            (None, Some(encoding)) => push(out, format_args!("damaged {encoding}")),
            (None, None) => push(out, "unknown encoding (`iconv -l` lists more to try)"),
        }
        if detection.has_bom() {
            push(out, ", with a BOM");
        }
        if let Some(declared) = detection.declared() {
            push(out, format_args!(", declared as {}", escape::text(declared.label().as_bytes())));
        }
        if detection.is_ambiguous() && detection.encoding().is_some() {
            push(out, ", ambiguous");
        }
        for other in candidates.filter(is_shown) {
            push(out, format_args!("\n    or {}", Reading(other)));
        }
        out.push(b'\n');
    });
}

struct Reading<'a>(Candidate<'a>);

impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (encoding, percent) = (self.0.encoding(), self.0.confidence() * 100.0);
        write!(f, "{encoding} {percent:.0}% \"{}\"", escape::text(self.0.preview().as_bytes()))
    }
}

fn record(name: &Name, detection: &Detection, report: &mut Report) {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "detection")]
    struct Record<'a> {
        #[serde(flatten)]
        name: JsonName<'a>,
        encoding: Option<&'static str>,
        confidence: f64,
        ambiguous: bool,
        declared: Option<String>,
        bom: bool,
        candidates: Vec<CandidateRecord>,
        #[serde(skip_serializing_if = "Option::is_none")]
        damaged: Option<&'static str>,
    }
    #[derive(Serialize)]
    struct CandidateRecord {
        encoding: &'static str,
        confidence: f64,
        preview: String,
    }
    let candidates = detection.candidates().map(|candidate| CandidateRecord {
        encoding: candidate.encoding().name(),
        confidence: rounded(candidate.confidence()),
        preview: candidate.preview(),
    });
    let declared = detection.declared().map(|declared| match declared.encoding() {
        Some(encoding) => encoding.name().to_owned(),
        None => declared.label().to_lowercase(),
    });
    report.record(&Record {
        name: JsonName(name),
        encoding: detection.encoding().map(Encoding::name),
        confidence: rounded(detection.confidence()),
        ambiguous: detection.is_ambiguous(),
        declared,
        bom: detection.has_bom(),
        candidates: candidates.collect(),
        damaged: detection.damaged().map(Encoding::name),
    });
}

fn rounded(confidence: f64) -> f64 {
    (confidence * 1000.0).round() / 1000.0
}
