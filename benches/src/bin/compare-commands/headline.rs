//! The table of the jobs at full size.

use crate::inputs::size;
use crate::measure::{self, Outcome, Untimed};
use crate::process::{Places, in_markdown};
use crate::rows::{Contender, RowName};
use std::time::Duration;
use utf8scan_benches::table::{self, figure};

/// Quick commands are repeated for this long.
const BUDGET: Duration = Duration::from_secs(1);

/// Prints the table. False if a command gave a wrong result.
pub fn run(names: &[RowName], places: &Places) -> bool {
    let outcomes: Vec<_> =
        names.iter().map(|name| measure::row(name.row(), places, BUDGET)).collect();
    let header = ["Input, size on disk", "Command", "ms", "Peak MiB", "Time ÷ ours", "Note"];
    let mut lines = vec![header.map(String::from).to_vec()];
    lines.extend(outcomes.iter().flat_map(|row| table_lines(row, places)));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    table::print(&format!("Whole process, {cores} cores"), &lines);
    println!("Peak memory includes mapped pages, and is never less than this program's few MiB.");
    !outcomes.iter().flatten().any(|(_, outcome)| matches!(outcome, Err(Untimed::Wrong(_))))
}

/// One line for each contender of a row, ours first.
fn table_lines(row: &[(Contender, Outcome)], places: &Places) -> Vec<Vec<String>> {
    let (ours, our_outcome) = &row[0];
    let line = |(index, (contender, outcome)): (usize, &(Contender, Outcome))| {
        let Contender { command, input } = contender;
        let mut cells = vec![String::new(); 6];
        if index == 0 || *input != ours.input {
            cells[0] = format!("{}, {}", input.kind.describe(), size(places.size_of(*input)));
        }
        cells[1] = in_markdown(command);
        match outcome {
            Ok(timed) => {
                cells[2] = figure(timed.seconds * 1e3);
                cells[3] = figure(timed.peak_bytes as f64 / f64::from(1 << 20));
                if let (1.., Ok(ours)) = (index, our_outcome) {
                    cells[4] = figure(timed.seconds / ours.seconds);
                }
                cells[5] = timed.note.clone();
            }
            Err(untimed) => cells[5] = untimed.to_string(),
        }
        cells
    };
    row.iter().enumerate().map(line).collect()
}
