//! What the benchmarks share: their text, their timer and their tables.

mod generate;
pub mod sample;
pub mod table;
pub mod timing;
