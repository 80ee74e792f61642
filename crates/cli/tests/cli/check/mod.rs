//! `utf8scan check`.

mod agreement;
#[cfg(unix)]
mod faults;
mod findings;
mod limits;
mod records;
mod trees;
