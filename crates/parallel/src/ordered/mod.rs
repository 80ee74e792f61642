//! Runs jobs in the current rayon pool, and gives their results in the order of the jobs.
//!
//! [`scope`] is the executor, and suits jobs with one small result each. [`for_each`] runs jobs on
//! it whose output has no bound, and so is passed on while they run.

mod queue;
mod relay;

pub use queue::{Queue, map, scope};
pub use relay::{Outlet, Sink, Turn, for_each};
