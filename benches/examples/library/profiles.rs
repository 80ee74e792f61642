//! Each strict profile beside plain validation.

use crate::bench::Bench;
use std::hint::black_box;
use utf8scan::profile::{Rule, Strict};

const RULES: [Rule; 4] = [Rule::Postgres, Rule::MysqlUtf8mb3, Rule::Xml, Rule::W3c];

pub fn print(bench: &Bench) {
    bench.print("Strict profiles: GB/s (ratio to from_utf8)", RULES.map(Rule::name), |text| {
        RULES.map(|rule| {
            // A refusal would end the run, so a tab stands in for each.
            let text = text.replace(|character| rule.refuses(character), "\t");
            let bytes = text.as_bytes();
            let strict = || Strict::new(&[rule]).from_utf8(black_box(bytes)).is_ok();
            bench.race(bytes.len(), &strict, &[&|| utf8scan::from_utf8(black_box(bytes)).is_ok()])
        })
    });
}
