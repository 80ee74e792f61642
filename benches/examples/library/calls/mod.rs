//! Each call of the library beside its nearest rivals, by length of input, valid and not.

mod adapters;
mod job;
mod rivals;
mod slices;
mod streams;

use crate::bench::{Bench, Cell, Contender};
use job::{Call, Job};
use std::cell::RefCell;
use std::hint::black_box;
use utf8scan::Backend;
use utf8scan_benches::sample::{boundary_before, parts};
use utf8scan_benches::table::{self, figure};

type Damage = fn(&mut [u8]);

const DAMAGES: [(&str, Damage); 2] =
    [("valid", |_| {}), ("one bad byte", |bytes| bytes[bytes.len() / 2] = 0xFF)];

pub fn print(bench: &Bench, only: &str) {
    let longest = bench.samples.iter().map(|sample| sample.text.len()).max().unwrap_or(0);
    let lengths = [16, 256, 8000.min(longest), longest / 10, longest];
    let header = ["call"].into_iter().chain(DAMAGES.map(|(name, _)| name));
    let mut rows = vec![Vec::from_iter(header.map(String::from))];
    let (mut losses, mut steepest) = (Vec::new(), (0.0, String::new()));
    let jobs = [slices::JOBS, streams::JOBS, adapters::JOBS].into_iter().flatten();
    for job in jobs.filter(|job| job.name.contains(only)) {
        let cells = lengths.map(|len| {
            DAMAGES.map(|(_, damage)| on_each_text(bench, job, len, len.max(longest / 10), damage))
        });
        for (len, cells) in lengths.iter().zip(&cells) {
            let mut row = vec![format!("{}, {len} B", job.name)];
            for ((damage, _), (mean, worst)) in DAMAGES.iter().zip(cells) {
                let (ns, ratio) = (1.0 / mean.speed, mean.ratio);
                row.push(format!("{} ({ratio:.2}x, {worst:.2}x)", figure(ns)));
                let behind = ns - ns * ratio;
                if ratio < 0.95 && behind > 1.0 {
                    losses.push(format!("{}, {damage}: {ratio:.2}x, by {behind:.0} ns", row[0]));
                }
            }
            rows.push(row);
        }
        let [.., tenth, whole] = &cells;
        for (((damage, _), (tenth, _)), (whole, _)) in DAMAGES.iter().zip(tenth).zip(whole) {
            if tenth.speed / whole.speed > steepest.0 {
                steepest = (tenth.speed / whole.speed, format!("{}, {damage}", job.name));
            }
        }
    }
    let title = "each call: mean ns (ratio to the best rival: mean, worst text)";
    table::print(&format!("{}: {title}", Backend::best().name()), &rows);
    let (cells, (growth, name)) = ((rows.len() - 1) * DAMAGES.len(), steepest);
    println!("Ten times the length takes at most {growth:.1} times as long ({name}).\n");
    println!("{} of {cells} means lose by over 5% and 1 ns.\n", losses.len());
    losses.iter().for_each(|loss| println!("- {loss}"));
}

/// Races on `total` bytes of each text, in parts of `len`: the mean cell, and the worst ratio.
fn on_each_text(bench: &Bench, job: &Job, len: usize, total: usize, damage: Damage) -> (Cell, f64) {
    let timer = Bench { samples: Vec::new(), budget: bench.budget / bench.samples.len() as u32 };
    let cells = Vec::from_iter(bench.samples.iter().map(|sample| {
        let text = &sample.text[..boundary_before(&sample.text, total)];
        let mut inputs = Vec::from_iter(parts(text, || len).into_iter().map(<[u8]>::to_vec));
        inputs.iter_mut().for_each(|input| damage(input));
        race(&timer, inputs, job)
    }));
    (Cell::mean(cells.iter()), cells.iter().map(|cell| cell.ratio).fold(f64::INFINITY, f64::min))
}

/// The cell's speed is in calls a nanosecond.
fn race(bench: &Bench, inputs: Vec<Vec<u8>>, job: &Job) -> Cell {
    let (count, inputs) = (inputs.len(), RefCell::new(inputs));
    let total = |call: Call| inputs.borrow_mut().iter_mut().map(black_box(call)).sum::<usize>();
    let expected = total(job.rivals[0]);
    let rivals = Vec::from_iter(job.rivals.iter().map(|&rival| move || total(rival) == expected));
    let rivals = Vec::from_iter(rivals.iter().map(|rival| rival as Contender<'_>));
    bench.race(count, &|| total(job.ours) == expected, &rivals)
}
