//! Times every job from tiny to large, and lists where ours loses or grows faster than its input.

mod jobs;

use crate::inputs::{Input, size};
use crate::measure::{self, Outcome, Untimed};
use crate::process::{Places, in_markdown};
use crate::rows::Row;
use anyhow::{Result, ensure};
use jobs::{JOBS, Job};
use std::time::Duration;
use utf8scan_benches::table::{self, figure};

/// The last is ten times the one before it.
const LENGTHS: [usize; 4] = [200, 100_000, 4_000_000, 40_000_000];

/// Quick commands are repeated for this long.
const BUDGET: Duration = Duration::from_millis(150);

/// Ten times the input may take this many times as long. Caches account for the excess.
const LINEAR_GROWTH: f64 = 13.0;

/// A loss of fewer seconds than this is only counted: it lies in starting the process.
const START_UP: f64 = 1e-3;

pub struct Sweep(Vec<Job>);

/// The seconds that we and the rival took, or why that is not known.
type Cell = Result<(f64, f64), Untimed>;

impl Sweep {
    /// The jobs whose input or command has `text` in it.
    pub fn matching(text: &str) -> Result<Self> {
        let jobs: Vec<_> = JOBS.iter().copied().filter(|job| title(job).contains(text)).collect();
        ensure!(!jobs.is_empty(), "no job has {text:?} in its name");
        Ok(Self(jobs))
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.0.iter().flat_map(|(kind, ..)| LENGTHS.map(|len| kind.of_len(len))).collect()
    }

    /// Prints the table and its closing list. False if a command gave a wrong result.
    pub fn run(&self, places: &Places, scale: f64) -> bool {
        let sizes = LENGTHS.map(|len| size((len as f64 * scale) as u64));
        let timed: Vec<_> =
            self.0.iter().map(|job| (job, LENGTHS.map(|len| time(job, len, places)))).collect();

        let header = ["Input and command", "Rival"].map(String::from).into_iter();
        let header = header.chain(sizes.clone()).chain(["ms".into(), "Growth".into()]);
        let mut lines = vec![header.collect()];
        lines.extend(timed.iter().map(|(job, cells)| table_line(job, cells)));
        table::print("The rival's time ÷ ours, and our time on the largest input", &lines);

        let mut close_losses = 0;
        for (job, cells) in &timed {
            let remark = |(size, cell): (&String, &Cell)| match cell {
                Ok((ours, rival)) if ours - rival >= START_UP => {
                    Some(format!("{} ms behind on {size}", figure((ours - rival) * 1e3)))
                }
                Ok((ours, rival)) => {
                    close_losses += usize::from(ours > rival);
                    None
                }
                Err(untimed) => Some(format!("{untimed} on {size}")),
            };
            let mut remarks: Vec<_> = sizes.iter().zip(cells).filter_map(remark).collect();
            if growth(cells).is_some_and(|growth| growth > LINEAR_GROWTH) {
                remarks.push("grows faster than its input".into());
            }
            if !remarks.is_empty() {
                println!("- {}: {}.", title(job), remarks.join(", "));
            }
        }
        let (all, limit) = (timed.len() * LENGTHS.len(), START_UP * 1e3);
        println!("- {close_losses} of the {all} cells lose by less than {limit} ms.");
        !timed
            .iter()
            .flat_map(|(_, cells)| cells)
            .any(|cell| matches!(cell, Err(Untimed::Wrong(_))))
    }
}

fn time(&(kind, verdict, ours, rival): &Job, len: usize, places: &Places) -> Cell {
    let row = Row::new(kind.of_len(len), verdict, &[ours, rival]);
    let seconds = |(_, outcome): (_, Outcome)| outcome.map(|timed| timed.seconds);
    let seconds: Result<Vec<_>, _> =
        measure::row(row, places, BUDGET).into_iter().map(seconds).collect();
    seconds.map(|seconds| (seconds[0], seconds[1]))
}

fn growth(cells: &[Cell]) -> Option<f64> {
    let [.., Ok((tenth, _)), Ok((whole, _))] = cells else { return None };
    Some(whole / tenth)
}

fn title((kind, _, ours, _): &Job) -> String {
    format!("{}, {}", kind.describe(), in_markdown(&ours.replace("utf8scan ", "")))
}

fn table_line(job @ (.., rival): &Job, cells: &[Cell]) -> Vec<String> {
    let times = cells.iter().map(|cell| cell.as_ref().ok());
    let ratios = times.clone().map(|times| times.map(|(ours, rival)| rival / ours));
    let largest = times.clone().next_back().flatten().map(|(ours, _)| ours * 1e3);
    let figures = ratios.chain([largest, growth(cells)]);
    let figures = figures.map(|value| value.map(figure).unwrap_or_default());
    [title(job), programs(rival)].into_iter().chain(figures).collect()
}

/// The programs that do the work in `command`.
fn programs(command: &str) -> String {
    let stages =
        command.split(['|', ';']).map(|stage| stage.rsplit("-exec").next().unwrap_or(stage));
    let programs =
        stages.filter_map(|stage| stage.split_whitespace().find(|word| !word.contains('=')));
    let programs: Vec<_> = programs.filter(|name| !["cat", "cp", "sync"].contains(name)).collect();
    programs.join(", ")
}
