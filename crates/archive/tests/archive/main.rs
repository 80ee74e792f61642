//! The crate as a caller sees it, on archives that the tests build.

mod build;
mod compression;
mod faults;
mod limits;
mod open;
mod parallel;
mod pieces;
mod scan;
mod sniff;
mod tar;
mod zip;
