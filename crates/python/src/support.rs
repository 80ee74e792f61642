//! Arguments, the GIL and threads, for all calls.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::{marker::Ungil, prelude::*, types::PyString};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// `text` as the value of the argument called `name`.
pub fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| invalid(name, text, error))
}

pub fn invalid(name: &str, value: &str, why: impl Display) -> PyErr {
    PyValueError::new_err(format!("invalid value {value:?} for {name}: {why}"))
}

/// An argument that is one string or any number of them.
#[derive(Default)]
pub struct Strings(pub Vec<String>);

impl FromPyObject<'_, '_> for Strings {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return Ok(Self(vec![object.extract()?]));
        }
        object.try_iter()?.map(|item| item?.extract()).collect::<PyResult<_>>().map(Self)
    }
}

/// Lets other threads run during `work` if it `is_long`. Getting the GIL back can take
/// milliseconds, so short work keeps it.
#[inline]
pub fn detach_if<T: Ungil>(py: Python<'_>, is_long: bool, work: impl Ungil + FnOnce() -> T) -> T {
    if is_long { py.detach(work) } else { work() }
}

/// Threads for one call. rayon's global pool would have none left after a `fork`, and in any
/// shared pool a scan that nobody reads would hold up the others.
pub fn pool(threads: usize) -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| PyOSError::new_err(error.to_string()))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
