//! The keywords that stand for the command's flags.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::{prelude::*, types::PyDict};
use utf8scan_engine::check::{Records, Wanted};
use utf8scan_engine::{Backend, Limits};

use super::Check;
use crate::support::{Strings, cores, invalid, parse};

const MAX_THREADS: u64 = 1024;

pub fn parse_all(flags: Option<&Bound<'_, PyDict>>) -> PyResult<Check> {
    let mut check = Check { threads: cores(), ..Check::default() };
    // As in the command's JSON, the summary counts all bytes.
    check.check.read_to_end = true;
    for (name, value) in flags.into_iter().flatten() {
        let name: String = name.extract()?;
        set(&mut check, &name, &value).inspect_err(|error| {
            let _ = error.add_note(value.py(), format!("while processing '{name}'"));
        })?;
    }
    if check.run.raw && check.run.text_only {
        return Err(PyValueError::new_err("raw and text_only exclude each other"));
    }
    Ok(check)
}

fn set(
    Check { check, run, threads }: &mut Check,
    name: &str,
    value: &Bound<PyAny>,
) -> PyResult<()> {
    let number = |min: u64, max: u64| {
        let number: i128 = value.extract()?;
        u64::try_from(number).ok().filter(|number| (min..=max).contains(number)).ok_or_else(|| {
            PyValueError::new_err(format!("{name} must be from {min} to {max}, not {number}"))
        })
    };
    match name {
        "profile" | "records" | "backend" | "glob" | "threads" if value.is_none() => {}
        "all" | "each_record" if !value.is_truthy()? => {}
        "all" | "each_record" if check.wanted != Wanted::First => {
            return Err(PyValueError::new_err("all and each_record exclude each other"));
        }
        "all" => check.wanted = Wanted::All,
        "each_record" => check.wanted = Wanted::EachRecord,
        "profile" => check.profile = parse(name, &value.extract::<Strings>()?.0.join(","))?,
        "records" => {
            let forms = [("lines", Records::Lines), ("csv", Records::Csv)];
            check.records = Some(choose(name, value, &forms)?);
        }
        "bom" => check.forbid_bom = choose(name, value, &[("allow", false), ("forbid", true)])?,
        "backend" => {
            let kernels = Vec::from_iter(Backend::available().map(|it| (it.name(), it)));
            check.backend = Some(choose(name, value, &kernels)?);
        }
        "raw" => run.raw = value.extract()?,
        "text_only" => run.text_only = value.extract()?,
        "glob" => {
            let Strings(globs) = value.extract()?;
            run.filter.globs = globs.iter().map(|it| parse(name, it)).collect::<PyResult<_>>()?;
        }
        "gitignore" => run.filter.gitignore = value.extract()?,
        "threads" => *threads = number(1, MAX_THREADS)? as usize,
        "max_depth" => run.limits.depth = number(0, Limits::MAX_DEPTH.into())? as u32,
        "max_tar_header" => run.limits.tar_header = number(0, u64::MAX)?,
        "max_expansion" => run.limits.expansion = number(0, u64::MAX)?,
        "window_budget" => run.limits.window_budget = number(0, u64::MAX)?,
        _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
    }
    Ok(())
}

fn choose<T: Copy>(name: &str, value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let word: &str = value.extract()?;
    let chosen = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(word));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let known = Vec::from_iter(choices.iter().map(|&(known, _)| known)).join(", ");
        invalid(name, word, format_args!("it must be one of {known}"))
    })
}
