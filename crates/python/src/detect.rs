//! Which encoding is this buffer in?

use std::borrow::Cow;

use pyo3::{prelude::*, types::PyBytes};
use utf8scan_detect::{Detector, Encoding, detect_among};

use crate::buffer::{frozen_pieces, with_bytes};
use crate::support::{Strings, detach_if, invalid, parse};

/// From this many bytes on, reading text as language releases the GIL.
pub const LONG: usize = 4 << 10;

/// Tells which encoding `data` is in: of all that are known, or of those named in `among`.
///
/// The names are WHATWG's. `bytes.decode` lacks some, such as windows-874, and reads others
/// differently, such as shift_jis, which is its cp932. Decode with `convert(data, encoding)`.
#[pyfunction]
#[pyo3(signature = (data, among=None))]
pub fn detect(data: &Bound<'_, PyAny>, among: Option<Strings>) -> PyResult<Detection> {
    let (among, is_frozen) = (encodings(among)?, data.is_exact_instance_of::<PyBytes>());
    with_bytes(data, |bytes| {
        detach_if(data.py(), bytes.len() >= LONG, || {
            if is_frozen {
                return detect_among(bytes, &among).into();
            }
            let mut detector = Detector::among(&among);
            frozen_pieces(bytes).for_each(|piece| detector.push(&piece));
            detector.finish().into()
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
pub struct Detection {
    /// The best answer, or None if no encoding gives good text.
    ///
    /// It is a name for `convert(data, encoding)`. `bytes.decode` may lack it or read it otherwise.
    #[pyo3(get)]
    encoding: Option<Label>,
    /// The probability that it is right.
    #[pyo3(get)]
    confidence: f64,
    /// Whether another encoding comes close.
    #[pyo3(get)]
    ambiguous: bool,
    /// Whether the text starts with a byte order mark.
    #[pyo3(get)]
    bom: bool,
    /// The encoding that the text would be in but for some damage, if any.
    #[pyo3(get)]
    damaged: Option<Label>,
    candidates: Candidates,
}

type Label = Cow<'static, str>;
type State<L> = (Option<L>, f64, bool, bool, Option<L>, Vec<Candidate>);

/// Previews take time, so they are made only when they are asked for.
enum Candidates {
    Of(Box<utf8scan_detect::Detection>),
    Unpickled(Vec<Candidate>),
}

impl From<utf8scan_detect::Detection> for Detection {
    fn from(found: utf8scan_detect::Detection) -> Self {
        Self {
            encoding: found.encoding().map(|it| it.name().into()),
            confidence: found.confidence(),
            ambiguous: found.is_ambiguous(),
            bom: found.has_bom(),
            damaged: found.damaged().map(|it| it.name().into()),
            candidates: Candidates::Of(found.into()),
        }
    }
}

#[pymethods]
impl Detection {
    /// The encodings that fit, the best first.
    #[getter]
    fn candidates(&self) -> Vec<Candidate> {
        let owned = |it: utf8scan_detect::Candidate<'_>| {
            Candidate::new(it.encoding().name().into(), it.confidence(), it.preview())
        };
        match &self.candidates {
            Candidates::Of(found) => found.candidates().map(owned).collect(),
            Candidates::Unpickled(candidates) => candidates.clone(),
        }
    }

    #[new]
    fn new(state: State<String>) -> Self {
        let (encoding, confidence, ambiguous, bom, damaged, candidates) = state;
        let (encoding, damaged) = (encoding.map(Label::from), damaged.map(Label::from));
        let candidates = Candidates::Unpickled(candidates);
        Self { encoding, confidence, ambiguous, bom, damaged, candidates }
    }

    fn __getnewargs__(&self) -> (State<Label>,) {
        let (encoding, damaged) = (self.encoding.clone(), self.damaged.clone());
        ((encoding, self.confidence, self.ambiguous, self.bom, damaged, self.candidates()),)
    }

    fn __repr__(&self) -> String {
        let (name, percent) = (self.encoding.as_deref().unwrap_or("none"), self.confidence * 100.0);
        let doubt = if self.ambiguous { ", ambiguous" } else { "" };
        format!("<Detection {name} {percent:.0}%{doubt}>")
    }
}

/// An encoding that fits.
#[pyclass(frozen, get_all, from_py_object, module = "utf8scan")]
#[derive(Clone)]
pub struct Candidate {
    /// Its name.
    encoding: String,
    /// The probability that it is right.
    confidence: f64,
    /// A few words as it reads them.
    preview: String,
}

#[pymethods]
impl Candidate {
    #[new]
    fn new(encoding: String, confidence: f64, preview: String) -> Self {
        Self { encoding, confidence, preview }
    }

    fn __getnewargs__(&self) -> (&str, f64, &str) {
        (&self.encoding, self.confidence, &self.preview)
    }

    fn __repr__(&self) -> String {
        format!("<Candidate {} {:.0}% {:?}>", self.encoding, self.confidence * 100.0, self.preview)
    }
}
