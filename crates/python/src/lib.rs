//! The native half of the `utf8scan` wheel. `python/utf8scan/_native.pyi` gives its types.

#![cfg(feature = "extension")]

mod arrow;
mod buffer;
mod check;
mod detect;
mod fix;
mod shortcut;
mod support;
mod validate;

#[pyo3::pymodule(name = "_native", gil_used = true)]
mod native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrow::invalid_rows,
        check::{Check, RangeSummary, Scan, failure, skipped_column},
        detect::{Candidate, Detection, detect},
        fix::{convert, repair},
        validate::{Validator, is_valid, validate},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::shortcut::install(module)
    }

    /// Runs the command, which may end the process, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| utf8scan_cli::run(&arguments));
        // Rust does this after its own `main` only.
        let _ = io::stdout().flush();
        status as u8
    }
}
