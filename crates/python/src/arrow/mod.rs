//! Finds the rows of an Arrow array that are not UTF-8.

mod import;
mod views;

use std::ops::Range;

use arrow_data::ArrayData;
use arrow_schema::DataType;
use pyo3::{exceptions::PyValueError, prelude::*};
use utf8scan::columns;

use self::views::Views;
use crate::support::detach_if;

/// So many rows are tried at once, and then one by one if that fails.
const BATCH_ROWS: usize = 1024;

/// The rows of `array` that are not UTF-8, from 0. Nulls are passed over.
///
/// It takes any Arrow string or binary array, chunked or dictionary-encoded too, that has
/// `__arrow_c_array__` or `__arrow_c_stream__`: those of pyarrow and Polars, for example.
#[pyfunction]
pub fn invalid_rows(array: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
    faulty_rows(array, Rule { is_faulty: &|value| !utf8scan::is_valid(value), takes_utf8: true })
}

/// What makes a row faulty.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub is_faulty: &'a (dyn Fn(&[u8]) -> bool + Sync),
    /// Whether no row that is UTF-8 is faulty.
    pub takes_utf8: bool,
}

pub fn faulty_rows(array: &Bound<'_, PyAny>, rule: Rule<'_>) -> PyResult<Vec<usize>> {
    let (py, mut rows, mut first) = (array.py(), Vec::new(), 0);
    import::for_each_chunk(array, |chunk| {
        let is_long = chunk.get_buffer_memory_size() >= 1 << 20 || !chunk.child_data().is_empty();
        let found = detach_if(py, is_long, || rule.faulty_rows(chunk)).map_err(|Astray(row)| {
            let row = first + row;
            PyValueError::new_err(format!("the array is damaged: row {row} points outside it"))
        })?;
        rows.extend(found.into_iter().map(|row| first + row));
        first += chunk.len();
        py.check_signals()
    })?;
    Ok(rows)
}

/// A row whose offsets, view or key lead nowhere.
struct Astray(usize);

/// One of the ways in which Arrow lays out values.
trait Layout {
    fn value(&self, row: usize) -> Option<&[u8]>;

    /// Whether all `rows`, null or not, are UTF-8. A quick answer may be a wrong no.
    fn are_utf8(&mut self, rows: Range<usize>) -> bool;
}

impl Rule<'_> {
    fn faulty_rows(self, array: &ArrayData) -> Result<Vec<usize>, Astray> {
        use DataType::*;
        let values = |index: usize| array.buffers()[index].as_slice();
        match *array.data_type() {
            _ if array.is_empty() => Ok(Vec::new()),
            Utf8 | Binary => self.search(array, Offsets(values(1), array.buffer::<i32>(0))),
            LargeUtf8 | LargeBinary => {
                self.search(array, Offsets(values(1), array.buffer::<i64>(0)))
            }
            Utf8View | BinaryView => self.search(array, Views::of(array)),
            FixedSizeBinary(width) => {
                let width = width as usize;
                self.search(array, Fixed(&values(0)[array.offset() * width..], width))
            }
            Dictionary(ref key, _) => match **key {
                Int8 => self.look_up(array, array.buffer::<i8>(0)),
                Int16 => self.look_up(array, array.buffer::<i16>(0)),
                Int32 => self.look_up(array, array.buffer::<i32>(0)),
                Int64 => self.look_up(array, array.buffer::<i64>(0)),
                UInt8 => self.look_up(array, array.buffer::<u8>(0)),
                UInt16 => self.look_up(array, array.buffer::<u16>(0)),
                UInt32 => self.look_up(array, array.buffer::<u32>(0)),
                _ => self.look_up(array, array.buffer::<u64>(0)),
            },
            // The import lets through no other type but that of nulls, in a dictionary.
            _ => Ok(Vec::new()),
        }
    }

    fn search(self, array: &ArrayData, mut layout: impl Layout) -> Result<Vec<usize>, Astray> {
        let mut found = Vec::new();
        for start in (0..array.len()).step_by(BATCH_ROWS) {
            let batch = start..array.len().min(start + BATCH_ROWS);
            if self.takes_utf8 && layout.are_utf8(batch.clone()) {
                continue;
            }
            for row in batch.filter(|&row| array.is_valid(row)) {
                if (self.is_faulty)(layout.value(row).ok_or(Astray(row))?) {
                    found.push(row);
                }
            }
        }
        Ok(found)
    }

    fn look_up<K>(self, array: &ArrayData, keys: &[K]) -> Result<Vec<usize>, Astray>
    where
        K: Copy + TryInto<usize>,
    {
        let dictionary = &array.child_data()[0];
        let faulty = self.faulty_rows(dictionary)?;
        let mut found = Vec::new();
        if !faulty.is_empty() {
            for row in (0..array.len()).filter(|&row| array.is_valid(row)) {
                let key = keys[row].try_into().ok().filter(|&key| key < dictionary.len());
                if faulty.binary_search(&key.ok_or(Astray(row))?).is_ok() {
                    found.push(row);
                }
            }
        }
        Ok(found)
    }
}

struct Offsets<'a, O>(&'a [u8], &'a [O]);

impl<O: columns::Offset> Layout for Offsets<'_, O> {
    fn value(&self, row: usize) -> Option<&[u8]> {
        let offset = |row: usize| usize::try_from(self.1[row].into()).ok();
        self.0.get(offset(row)?..offset(row + 1)?)
    }

    fn are_utf8(&mut self, rows: Range<usize>) -> bool {
        columns::validate(self.0, &self.1[rows.start..=rows.end]).is_ok()
    }
}

/// Values of one width.
struct Fixed<'a>(&'a [u8], usize);

impl Layout for Fixed<'_> {
    fn value(&self, row: usize) -> Option<&[u8]> {
        self.0.get(row * self.1..(row + 1) * self.1)
    }

    fn are_utf8(&mut self, rows: Range<usize>) -> bool {
        self.0[rows.start * self.1..rows.end * self.1].is_ascii()
    }
}
