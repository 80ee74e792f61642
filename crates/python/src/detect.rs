//! Which encoding is this buffer in?

use pyo3::{prelude::*, types::PyBytes};
use utf8scan_detect::{Detector, Encoding, detect_among};

use crate::buffer::{frozen_pieces, with_bytes};
use crate::support::{Strings, detach_if, invalid, parse};

/// From this many bytes on, reading text as language releases the GIL.
pub const LONG: usize = 4 << 10;

/// Tells which encoding `data` is in: of all that are known, or of those named in `among`.
#[pyfunction]
#[pyo3(signature = (data, among=None))]
pub fn detect(data: &Bound<'_, PyAny>, among: Option<Strings>) -> PyResult<Detection> {
    let (among, is_frozen) = (encodings(among)?, data.is_exact_instance_of::<PyBytes>());
    with_bytes(data, |bytes| {
        detach_if(data.py(), bytes.len() >= LONG, || {
            if is_frozen {
                return Detection(detect_among(bytes, &among));
            }
            let mut detector = Detector::among(&among);
            frozen_pieces(bytes).for_each(|piece| detector.push(&piece));
            Detection(detector.finish())
        })
    })
}

/// What the argument `among` names. No encodings stand for all.
pub fn encodings(among: Option<Strings>) -> PyResult<Vec<Encoding>> {
    let Some(Strings(names)) = among else { return Ok(Vec::new()) };
    if names.is_empty() {
        return Err(invalid("among", "", "it names no encoding"));
    }
    names.iter().flat_map(|it| it.split(',')).map(|name| parse("among", name)).collect()
}

/// What `detect` has found.
#[pyclass(frozen, module = "utf8scan")]
pub struct Detection(utf8scan_detect::Detection);

#[pymethods]
impl Detection {
    /// The best answer, or None if no encoding gives good text.
    #[getter]
    fn encoding(&self) -> Option<&'static str> {
        self.0.encoding().map(Encoding::name)
    }

    /// The probability that it is right.
    #[getter]
    fn confidence(&self) -> f64 {
        self.0.confidence()
    }

    /// Whether another encoding comes close.
    #[getter]
    fn ambiguous(&self) -> bool {
        self.0.is_ambiguous()
    }

    /// The encodings that fit, the best first.
    #[getter]
    fn candidates(&self) -> Vec<Candidate> {
        let owned = |it: utf8scan_detect::Candidate<'_>| Candidate {
            encoding: it.encoding().name(),
            confidence: it.confidence(),
            preview: it.preview(),
        };
        self.0.candidates().map(owned).collect()
    }

    /// Whether the text starts with a byte order mark.
    #[getter]
    fn bom(&self) -> bool {
        self.0.has_bom()
    }

    /// The encoding that the text would be in but for some damage, if any.
    #[getter]
    fn damaged(&self) -> Option<&'static str> {
        self.0.damaged().map(Encoding::name)
    }

    fn __repr__(&self) -> String {
        let (name, percent) = (self.encoding().unwrap_or("none"), self.confidence() * 100.0);
        let doubt = if self.ambiguous() { ", ambiguous" } else { "" };
        format!("<Detection {name} {percent:.0}%{doubt}>")
    }
}

/// An encoding that fits.
#[pyclass(frozen, get_all, module = "utf8scan")]
pub struct Candidate {
    /// Its name.
    encoding: &'static str,
    /// The probability that it is right.
    confidence: f64,
    /// A few words as it reads them.
    preview: String,
}

#[pymethods]
impl Candidate {
    fn __repr__(&self) -> String {
        format!("<Candidate {} {:.0}% {:?}>", self.encoding, self.confidence * 100.0, self.preview)
    }
}
