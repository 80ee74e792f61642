//! Is this buffer UTF-8?

use pyo3::{prelude::*, types::PyBytes};
use utf8scan::{Cause, Profile, StreamError, profile::ProfileValidator};
use utf8scan_engine::check::{Check, Kind};

use crate::buffer::{frozen, frozen_pieces, with_bytes};
use crate::support::{detach_if, parse};

pyo3::import_exception!(utf8scan._errors, Utf8Error);

/// From this many bytes on, validation releases the GIL, and an error holds no copy of its input.
pub const LONG: usize = 1 << 20;

/// Whether `data`, which is any buffer, is well-formed UTF-8.
#[pyfunction]
pub fn is_valid(data: &Bound<'_, PyAny>) -> PyResult<bool> {
    with_bytes(data, |bytes| {
        detach_if(data.py(), bytes.len() >= LONG, || utf8scan::is_valid(bytes))
    })
}

/// Raises `Utf8Error` unless `data` is UTF-8 that `profile`, such as "postgres,xml", accepts.
#[pyfunction]
#[pyo3(signature = (data, profile=None))]
pub fn validate(data: &Bound<'_, PyAny>, profile: Option<&str>) -> PyResult<()> {
    let py = data.py();
    let Ok(characters) = profile.map_or(Ok(Profile::default()), str::parse) else {
        return validate_in_context(&frozen(data)?, profile.unwrap_or_default());
    };
    // A profile decodes the characters that it has validated.
    let needs_copies = profile.is_some() && !data.is_exact_instance_of::<PyBytes>();
    with_bytes(data, |bytes| {
        let check = || {
            if !needs_copies {
                return characters.check(bytes);
            }
            let mut validator = ProfileValidator::new(characters);
            frozen_pieces(bytes).try_for_each(|piece| validator.push(&piece))?;
            validator.finish()
        };
        let Err(found) = detach_if(py, bytes.len() >= LONG, check) else { return Ok(()) };
        let input = match data.cast::<PyBytes>() {
            Ok(input) => input.clone(),
            Err(_) => PyBytes::new(py, if bytes.len() < LONG { bytes } else { &[] }),
        };
        let reason = match found.cause() {
            Cause::IllFormed(kind) => kind.to_string(),
            Cause::Refused { .. } => found.to_string(),
        };
        Err(error(&input, found.offset(), found.bytes(), found.cause().into(), reason))
    })?
}

/// For the profiles that look at more than one character, which only the engine has.
fn validate_in_context(data: &Bound<'_, PyBytes>, profile: &str) -> PyResult<()> {
    let check = Check { profile: parse("profile", profile)?, ..Check::default() };
    let bytes = data.as_bytes();
    let first = || check.value(bytes).pop();
    let Some(found) = detach_if(data.py(), bytes.len() >= LONG, first) else { return Ok(()) };
    let reason = utf8scan_cli::reason(&found);
    Err(error(data, found.offset, found.excerpt.bytes(), found.kind, reason))
}

/// Validates a stream that comes in pieces, which may cut it anywhere.
///
/// The positions in an error count from the start of the stream, and the error stays.
#[pyclass(module = "utf8scan")]
pub struct Validator(utf8scan::Validator);

#[pymethods]
impl Validator {
    #[new]
    fn new() -> Self {
        Self(utf8scan::Validator::new())
    }

    /// Takes the next piece, and raises `Utf8Error` at the first byte that nothing could mend.
    fn push(&mut self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = data.py();
        with_bytes(data, |bytes| detach_if(py, bytes.len() >= LONG, || self.0.push(bytes)))?
            .map_err(|error| stream_error(py, error))
    }

    /// Raises `Utf8Error` if the stream ends inside a character. If not, a new one can follow.
    fn finish(&mut self, py: Python<'_>) -> PyResult<()> {
        self.0.finish().map_err(|error| stream_error(py, error))
    }
}

fn stream_error(py: Python<'_>, found: StreamError) -> PyErr {
    let (input, kind) = (PyBytes::new(py, &[]), found.kind());
    error(&input, found.offset(), found.bytes(), Kind::IllFormed(kind), kind.to_string())
}

#[cold]
fn error(input: &Bound<'_, PyBytes>, start: u64, bad: &[u8], kind: Kind, reason: String) -> PyErr {
    let end = start + bad.len() as u64;
    let error = Utf8Error::new_err(("utf-8", input.clone().unbind(), start, end, reason));
    error.value(input.py()).setattr("kind", kind.name()).err().unwrap_or(error)
}
