//! Derives the tables in `../model` from packages on crates.io. From the repository's root:
//!
//! ```sh
//! cargo run --locked --manifest-path crates/detect/generator/Cargo.toml
//! ```

#![forbid(unsafe_code)]

mod characters;
mod classes;
mod corpus;
#[path = "../../src/model/layout.rs"]
mod layout;
mod pairs;
mod sources;
mod spellings;
mod transitions;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let classes = classes::Classes::new();
    let corpora = sources::load(&classes)?;
    let characters::Tables { pages, characters, rows } = characters::tables(&classes, &corpora)?;
    let pairs::Tables { pairs, rare_pairs } = pairs::tables(&classes, &corpora);
    let tables = [
        ("pages.bin", pages),
        ("characters.bin", characters),
        ("rows.bin", rows),
        ("transitions.bin", transitions::table(&classes, &corpora)),
        ("pairs.bin", pairs),
        ("rare-pairs.bin", rare_pairs),
        ("spellings.bin", spellings::table(&classes, &sources::latin_words()?)),
    ];
    for (name, bytes) in tables {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../model").join(name);
        fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}

/// The cost of a probability, or of a ratio of two.
fn cost(probability: f64) -> f64 {
    -probability.log2() * f64::from(layout::BIT)
}
