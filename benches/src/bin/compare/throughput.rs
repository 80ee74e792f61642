//! The hot, fresh, records and short tables.

use crate::contenders::Field;
use std::ops::RangeInclusive;
use utf8scan_benches::sample::{self, FRESH_BYTES, Sample};
use utf8scan_benches::table::{self, figure};
use utf8scan_benches::timing::{Work, geometric_mean};

const SHORT_LENGTHS: [RangeInclusive<usize>; 4] = [1..=16, 16..=64, 64..=256, 256..=1024];

/// A label, and each contender's time.
type Row = (String, Vec<f64>);

/// Each sample, validated over and over. Returns the mean row, in seconds a byte.
pub fn hot(field: &Field, samples: &[Sample]) -> Vec<f64> {
    let rows = samples
        .iter()
        .map(|sample| per_byte(field, Work::Hot, sample, &[sample.text.as_bytes()]))
        .collect();
    summarise("Hot, GB/s", field, samples, rows)
}

/// Each sample's lines in random order, then the `mixes`. Returns the mean row, in seconds a byte.
pub fn fresh(field: &Field, samples: &[Sample], mixes: [&Sample; 2]) -> Vec<f64> {
    let rows = samples.iter().map(|sample| {
        per_byte(field, Work::Fresh, sample, &[sample.fresh(FRESH_BYTES).as_bytes()])
    });
    let mixed = mixes.iter().map(|mix| per_byte(field, Work::Fresh, mix, &[mix.text.as_bytes()]));
    summarise("Fresh, GB/s", field, samples, rows.chain(mixed).collect())
}

/// The same fresh text, a record at a time. Returns the mean row, in seconds a byte.
pub fn records(field: &Field, samples: &[Sample]) -> Vec<f64> {
    let rows = samples.iter().map(|sample| {
        per_byte(field, Work::Fresh, sample, &sample::records(&sample.fresh(FRESH_BYTES)))
    });
    summarise("Records of 256 to 4,096 bytes, GB/s", field, samples, rows.collect())
}

/// Random slices of each sample, by length. Returns the mean row, in seconds a slice.
pub fn short(field: &Field, samples: &[Sample], slices: usize) -> Vec<f64> {
    let mut rows = Vec::new();
    for lengths in SHORT_LENGTHS {
        let time = |sample: &Sample| {
            field.time(Work::Fresh, &sample.slices(slices, lengths.clone()), true)
        };
        let times: Vec<_> = counted(samples).map(|index| time(&samples[index])).collect();
        let each = column_means(times.iter()).iter().map(|time| time / slices as f64).collect();
        rows.push((format!("{}-{} B", lengths.start(), lengths.end()), each));
    }
    let mean = column_means(rows.iter().map(|row| &row.1));
    rows.push(("**mean**".into(), mean.clone()));
    print("Short, ns a slice", field, &rows, |time| time * 1e9);
    mean
}

fn per_byte(field: &Field, work: Work, sample: &Sample, inputs: &[&[u8]]) -> Row {
    let len: usize = inputs.iter().map(|input| input.len()).sum();
    let times = field.time(work, inputs, true);
    (sample.name.clone(), times.iter().map(|time| time / len as f64).collect())
}

/// The samples that means are taken over. Pure ASCII would flatter everyone, so it counts only alone.
fn counted(samples: &[Sample]) -> impl Iterator<Item = usize> {
    let all_ascii = samples.iter().all(|sample| sample.text.is_ascii());
    (0..samples.len()).filter(move |&index| all_ascii || !samples[index].text.is_ascii())
}

fn column_means<'a>(rows: impl Iterator<Item = &'a Vec<f64>>) -> Vec<f64> {
    let rows: Vec<_> = rows.collect();
    (0..rows[0].len()).map(|column| geometric_mean(rows.iter().map(|row| row[column]))).collect()
}

fn summarise(title: &str, field: &Field, samples: &[Sample], mut rows: Vec<Row>) -> Vec<f64> {
    let mean = column_means(counted(samples).map(|index| &rows[index].1));
    rows.insert(samples.len(), ("**mean**".into(), mean.clone()));
    print(title, field, &rows, |time| 1e-9 / time);
    mean
}

pub fn print(title: &str, field: &Field, rows: &[Row], unit: impl Fn(f64) -> f64) {
    let matches = field.matches();
    let mut header = vec![String::new()];
    header.extend(field.names.iter().map(|name| name.to_string()));
    header.extend(matches.iter().map(|pair| pair.label.clone()));
    let mut cells = vec![header];
    for (label, times) in rows {
        let figures = times.iter().map(|&time| figure(unit(time)));
        let ratios = matches.iter().map(|pair| format!("{:.2}x", pair.ratio(times)));
        cells.push([label.clone()].into_iter().chain(figures).chain(ratios).collect());
    }
    table::print(title, &cells);
}
