//! Criterion benchmarks of each kernel on generated text, for tracking a change against a baseline.

use criterion::{BenchmarkId, Criterion, Throughput};
use std::hint::black_box;
use utf8scan::Backend;
use utf8scan_benches::sample::{self, FRESH_BYTES, Sample};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for sample in sample::generated() {
        let fresh = sample.fresh(FRESH_BYTES);
        bench(&mut criterion, "hot", &sample, &[sample.text.as_bytes()]);
        bench(&mut criterion, "fresh", &sample, &[fresh.as_bytes()]);
        bench(&mut criterion, "records", &sample, &sample::records(&fresh));
        bench(&mut criterion, "short", &sample, &sample.slices(20_000, 1..=256));
    }
    criterion.final_summary();
}

fn bench(criterion: &mut Criterion, work: &str, sample: &Sample, inputs: &[&[u8]]) {
    let mut group = criterion.benchmark_group(work);
    group.throughput(Throughput::Bytes(inputs.iter().map(|input| input.len() as u64).sum()));
    let mut add = |name: &str, is_valid: &dyn Fn(&[u8]) -> bool| {
        group.bench_function(BenchmarkId::new(name, &sample.name), |bencher| {
            bencher.iter(|| assert!(black_box(inputs).iter().all(|input| is_valid(input))));
        });
    };
    for backend in Backend::available() {
        add(backend.name(), &|bytes| backend.from_utf8(bytes).is_ok());
    }
    add("simdutf8", &|bytes| simdutf8::basic::from_utf8(bytes).is_ok());
}
