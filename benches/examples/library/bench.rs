//! Races, and tables of their results.

use std::time::Duration;
use utf8scan::Backend;
use utf8scan_benches::sample::Sample;
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::{Work, best_times, geometric_mean};

/// One way to do a job, which says whether it got the right answer.
pub type Contender<'a> = &'a dyn Fn() -> bool;

/// Our speed at a job in GB/s, and its ratio to the best rival's.
pub struct Cell {
    pub speed: f64,
    pub ratio: f64,
}

impl Cell {
    pub fn mean<'a>(cells: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let speed = geometric_mean(cells.clone().map(|cell| cell.speed));
        Self { speed, ratio: geometric_mean(cells.map(|cell| cell.ratio)) }
    }
}

pub struct Bench {
    pub samples: Vec<Sample>,
    pub budget: Duration,
}

impl Bench {
    /// Times `ours` beside `rivals` at a job of `len` bytes.
    pub fn race(&self, len: usize, ours: Contender<'_>, rivals: &[Contender<'_>]) -> Cell {
        let all = [&[ours], rivals].concat();
        let times = best_times(Work::Fresh, all.len(), self.budget, |contender, repeats| {
            assert!((0..repeats).all(|_| all[contender]()), "a wrong answer");
        });
        let best_rival = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
        Cell { speed: len as f64 / times[0] / 1e9, ratio: best_rival / times[0] }
    }

    /// Prints a row of cells for each sample, and the geometric mean of each column.
    pub fn print<const N: usize>(
        &self,
        title: &str,
        jobs: [&str; N],
        row: impl Fn(&str) -> [Cell; N],
    ) {
        let mut rows = Vec::from_iter(self.samples.iter().map(|one| (&*one.name, row(&one.text))));
        let means = std::array::from_fn(|job| Cell::mean(rows.iter().map(|(_, row)| &row[job])));
        rows.push(("geometric mean", means));

        let mut lines = vec![["text"].into_iter().chain(jobs).map(String::from).collect()];
        for (name, cells) in rows {
            let cells = cells.map(|cell| format!("{} ({:.2}x)", figure(cell.speed), cell.ratio));
            lines.push([name.to_owned()].into_iter().chain(cells).collect());
        }
        table::print(&format!("{}: {title}", Backend::best().name()), &lines);
    }
}
