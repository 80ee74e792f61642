//! The summary of a byte range, which pickle can carry between machines.

use pyo3::{exceptions::PyValueError, prelude::*};
use utf8scan_engine::check::{self, Ends, Extent, Guess, Quotes};

use crate::support::parse;

type State = ([u64; 3], [(u64, u64); 3], bool, Option<u64>, Option<(String, bool)>);

/// What a range of a text holds.
#[pyclass(frozen, from_py_object, module = "utf8scan._native")]
#[derive(Clone, Default)]
pub struct RangeSummary(pub check::RangeSummary);

#[pymethods]
impl RangeSummary {
    /// Whether the range has a finding.
    #[getter]
    fn is_faulty(&self) -> bool {
        self.0.fault.is_some()
    }

    /// The summary of this range and the one that follows it.
    fn merge(&self, following: &Self) -> PyResult<Self> {
        let merged = self.0.merge(following.0).map(Self);
        merged.ok_or_else(|| PyValueError::new_err("the ranges do not meet"))
    }

    #[new]
    fn new(state: State) -> PyResult<Self> {
        let ([start, end, backslashes_from], ends, is_odd, fault, guess) = state;
        let [lines, outside, within] = ends.map(|(count, next_start)| Ends { count, next_start });
        let quotes = Quotes { ends: [outside, within], is_odd };
        let extent = Extent { end, lines, quotes, backslashes_from };
        let guess = guess.map(|(name, is_clear)| {
            parse("encoding", &name).map(|encoding| Guess { encoding, is_clear })
        });
        Ok(Self(check::RangeSummary { start, extent, fault, guess: guess.transpose()? }))
    }

    fn __getnewargs__(&self) -> (State,) {
        let check::RangeSummary { start, extent, fault, guess } = self.0;
        let Extent { end, lines, quotes, backslashes_from } = extent;
        let ends = [lines, quotes.ends[0], quotes.ends[1]].map(|it| (it.count, it.next_start));
        let guess = guess.map(|guess| (guess.encoding.name().to_owned(), guess.is_clear));
        (([start, end, backslashes_from], ends, quotes.is_odd, fault, guess),)
    }
}
