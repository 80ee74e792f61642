//! `utf8scan detect`: which encoding is it?

use serde_json::{Value, json};
use utf8scan_detect::Candidate;
use utf8scan_engine::{Detection, Encoding, Event, Run, detect::Detect};

use crate::report::{Flags, Report, json::rounded};
use crate::{args::Inputs, escape, status::Status};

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
    let mut report = Report::new(Flags { json: args.json, verbose: args.verbose, quiet: false });
    let run = Run { raw: args.raw, ..args.inputs.start(&mut report) };
    let word = |report: &mut Report, event: &Event<Box<Detection>>| match event {
        Event::Found(name, it) if args.json => report.record("detection", name, &fields(it)),
        Event::Found(name, it) => report.line(escape::name(name) + ": " + &words(it, args.verbose)),
        _ => {}
    };
    let detect = Detect { among: args.among.clone() };
    let summary = detect.run(args.inputs.sources(), &run, &mut report.sink(word));
    report.summary(&summary, None);
    report.count_files(&summary, "read", "in no encoding");
    report.finish()
}

fn words(detection: &Detection, shows_all: bool) -> String {
    let reading = |it: Candidate<'_>| {
        let preview = escape::text(it.preview().as_bytes());
        format!("{} {:.0}% \"{preview}\"", it.encoding(), it.confidence() * 100.0)
    };
    let (mut candidates, is_ambiguous) = (detection.candidates(), detection.is_ambiguous());
    let best = detection.encoding().and_then(|_| candidates.next());
    let mut words = match (best, detection.damaged()) {
        (Some(best), _) => reading(best),
        (None, Some(encoding)) => format!("damaged {encoding}"),
        (None, None) => "unknown encoding (`iconv -l` lists more to try)".into(),
    };
    let declared = detection.declared().map(|it| escape::text(it.label().as_bytes()));
    words.extend(detection.has_bom().then_some(", with a BOM"));
    words.extend(declared.map(|label| format!(", declared as {label}")));
    words.extend(detection.encoding().filter(|_| is_ambiguous).map(|_| ", ambiguous"));
    let others =
        candidates.filter(|it| shows_all || is_ambiguous && it.confidence() >= WORTH_SHOWING);
    words.extend(others.map(|other| format!("\n    or {}", reading(other))));
    words
}

fn fields(detection: &Detection) -> Value {
    let candidates = detection.candidates().map(|it| {
        let (encoding, confidence) = (it.encoding().name(), rounded(it.confidence()));
        json!({"encoding": encoding, "confidence": confidence, "preview": it.preview()})
    });
    let declared = detection.declared().map(|it| it.encoding().map_or(it.label(), |it| it.name()));
    let mut fields = json!({
        "encoding": detection.encoding().map(Encoding::name),
        "confidence": rounded(detection.confidence()),
        "ambiguous": detection.is_ambiguous(),
        "declared": declared.map(str::to_lowercase),
        "bom": detection.has_bom(),
        "candidates": Value::from_iter(candidates),
    });
    if let Some(damaged) = detection.damaged() {
        fields["damaged"] = damaged.name().into();
    }
    fields
}
