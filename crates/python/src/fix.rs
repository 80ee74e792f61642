//! Makes a `str` of a buffer that is not UTF-8.

use pyo3::prelude::*;
use utf8scan_engine::fix::{self, Refusal};

use crate::buffer::frozen;
use crate::detect::{LONG, encodings};
use crate::support::{Strings, cores, detach_if, parse, pool};

pyo3::import_exception!(utf8scan._errors, Refused);

/// The engine does a text shorter than this in one block, on the calling thread.
const NEEDS_POOL: usize = 128 << 10;

/// Decodes `data` from `encoding`, or from the one that is detected `among` these or all.
///
/// Raises `Refused` rather than lose or garble text. With `lossy`, bytes that cannot be decoded
/// become U+FFFD.
#[pyfunction]
#[pyo3(signature = (data, encoding=None, among=None, lossy=false))]
pub fn convert(
    data: &Bound<'_, PyAny>,
    encoding: Option<&str>,
    among: Option<Strings>,
    lossy: bool,
) -> PyResult<String> {
    let encoding = encoding.map(|label| parse("encoding", label)).transpose()?;
    let among = encodings(among)?;
    apply(data, |bytes| fix::convert(bytes, encoding, &among, lossy))?
        .or_else(|refusal| Err(refused(data.py(), &refusal)?))
}

/// Decodes `data` as UTF-8, with U+FFFD for what is ill-formed.
///
/// Such bytes are first tried in the encoding `fallback`, and with `cesu8` as surrogate pairs.
#[pyfunction]
#[pyo3(signature = (data, fallback=None, cesu8=false))]
pub fn repair(data: &Bound<'_, PyAny>, fallback: Option<&str>, cesu8: bool) -> PyResult<String> {
    let fallback = fallback.map(|label| parse("fallback", label)).transpose()?;
    apply(data, |bytes| fix::repair(bytes, fallback, cesu8))
}

/// A fix reads its input twice and as text, so it gets bytes that no other thread can change.
fn apply<T: Send>(data: &Bound<'_, PyAny>, fix: impl FnOnce(&[u8]) -> T + Send) -> PyResult<T> {
    let data = frozen(data)?;
    let bytes = data.as_bytes();
    detach_if(data.py(), bytes.len() >= LONG, || match bytes.len() {
        ..NEEDS_POOL => Ok(fix(bytes)),
        len => Ok(pool(cores().min(len / NEEDS_POOL))?.install(|| fix(bytes))),
    })
}

fn refused(py: Python<'_>, refusal: &Refusal) -> PyResult<PyErr> {
    let error = Refused::new_err(refusal.to_string());
    let readings = refusal.readings.iter().map(|it| (it.encoding.name(), &it.text));
    let fields = error.value(py);
    fields.setattr("cause", refusal.reason.name())?;
    fields.setattr("line", refusal.place.map(|place| place.line))?;
    fields.setattr("offset", refusal.place.map(|place| place.offset))?;
    fields.setattr("readings", Vec::from_iter(readings))?;
    Ok(error)
}
