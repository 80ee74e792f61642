//! One very large input: valid, with an error at its end, and on all threads.

use crate::contenders::{Contender, Field, READING, READING_IN_PARALLEL, read};
use crate::grid::fill;
use crate::throughput;
use rayon::prelude::*;
use std::time::Duration;
use utf8scan_benches::sample::Sample;
use utf8scan_benches::timing::Work;

/// Prints the times on `len` bytes of `text`.
pub fn print(text: &Sample, len: usize, budget: Duration) {
    let vectors = pulp::Arch::new();
    let [sequential, parallel] = Contender::entry_points();
    let contenders = vec![
        sequential,
        Contender::new("is_valid", utf8scan::is_valid),
        Contender::new("simdutf8", |bytes| simdutf8::compat::from_utf8(bytes).is_ok()),
        Contender::limit(READING, move |bytes| read(vectors, bytes)),
        parallel,
        Contender::limit(READING_IN_PARALLEL, move |bytes| {
            bytes.par_chunks(1 << 20).for_each(|chunk| read(vectors, chunk));
        }),
    ];
    let field = Field::new(contenders, budget);

    let mut input = vec![0; len];
    fill(&mut input, &text.text);
    let mut rows = vec![("valid".to_string(), field.time(Work::Hot, &[&input], true))];
    input[len - 1] = 0xFF;
    rows.push(("last byte bad".into(), field.time(Work::Hot, &[&input], false)));
    let title = format!(
        "{len} bytes of {}, on {} threads where parallel, µs",
        text.name,
        rayon::current_num_threads()
    );
    throughput::print(&title, &field, &rows, |time| time * 1e6);
}
