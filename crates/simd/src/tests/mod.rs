//! One suite over every kernel that this CPU can run, against the reference and std.

mod avx512_model;
#[cfg(unix)]
mod guard_pages;
mod host;
mod long;
mod medium;
mod oracle;
mod proof;
mod random;
mod search;
mod sequences;
mod text;

use crate::Backend;
use host::{report, setting};
use std::{format, vec::Vec};

/// CI names the kernels that a machine or an emulator must offer, so that none goes untested.
#[test]
fn the_expected_kernels_are_available() {
    let names: Vec<_> = Backend::available().map(Backend::name).collect();
    report(&format!("kernels: {}", names.join(",")));
    assert_eq!(names.last(), Some(&"portable"));
    assert_eq!(Backend::best().name(), names[0]);
    if let Some(expected) = setting!("UTF8SCAN_EXPECTED_KERNELS") {
        assert_eq!(names.join(","), expected);
    }
}
