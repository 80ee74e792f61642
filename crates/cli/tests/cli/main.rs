//! Tests that drive the real binary.

mod archives;
mod check;
mod detect;
mod jobs;
mod manual;
mod postgres;
mod rewrite;
mod split;
mod support;
