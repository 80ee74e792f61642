//! `columns::validate` beside arrow-rs turning a binary array into a string array.

use crate::bench::{Bench, Cell};
use arrow_array::{GenericBinaryArray, GenericStringArray, OffsetSizeTrait};
use std::hint::black_box;
use utf8scan::columns::{Offset, validate};
use utf8scan_benches::sample::parts;

pub fn print(bench: &Bench) {
    let title = "columns::validate, rows of 4-40 bytes: GB/s (ratio to arrow-rs)";
    bench.print(title, ["i32 offsets", "i64 offsets"], |text| {
        let mut rng = fastrand::Rng::with_seed(5);
        let rows = parts(text, || rng.usize(4..=40));
        [against_arrow::<i32>(bench, &rows), against_arrow::<i64>(bench, &rows)]
    });
}

/// arrow-rs has the easier job: its array already vouches that the offsets rise.
fn against_arrow<O: Offset + OffsetSizeTrait>(bench: &Bench, rows: &[&[u8]]) -> Cell {
    let array = GenericBinaryArray::<O>::from_iter_values(rows);
    let ours = || validate(black_box(array.value_data()), array.value_offsets()).is_ok();
    let arrow = || GenericStringArray::try_from_binary(black_box(array.clone())).is_ok();
    bench.race(array.value_data().len(), &ours, &[&arrow])
}
