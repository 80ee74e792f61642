//! Columns of strings, as Apache Arrow lays them out.

use std::ffi::c_void;

use utf8scan::columns::{self, ColumnErrorKind, Offset};

use crate::error::{Error, Kind};
use crate::memory::{report, slice};

/// The first bad row of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct ColumnError {
    /// Its index, from 0.
    pub row: u64,
    /// It counts from the start of the row. If the row's offsets are wrong, only its kind is not 0.
    pub error: Error,
}

/// Whether every row of an Arrow string column lies inside `values` and is UTF-8. Row `i` runs from
/// `offsets[i]` to `offsets[i + 1]`. Null rows are checked like any other.
///
/// # Safety
///
/// `values` must point to `len` bytes, `offsets` to `rows + 1` aligned numbers unless `rows` is 0,
/// and `error` be `NULL` or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validate_column(
    values: *const c_void,
    len: usize,
    offsets: *const i32,
    rows: usize,
    error: *mut ColumnError,
) -> bool {
    // SAFETY: it asks for the same promises.
    unsafe { validate(values, len, offsets, rows, error) }
}

/// The same as `utf8scan_validate_column`, for Arrow's large strings.
///
/// # Safety
///
/// As for `utf8scan_validate_column`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn utf8scan_validate_large_column(
    values: *const c_void,
    len: usize,
    offsets: *const i64,
    rows: usize,
    error: *mut ColumnError,
) -> bool {
    // SAFETY: it asks for the same promises.
    unsafe { validate(values, len, offsets, rows, error) }
}

/// # Safety
///
/// As for [`utf8scan_validate_column`].
unsafe fn validate<O: Offset>(
    values: *const c_void,
    len: usize,
    offsets: *const O,
    rows: usize,
    error: *mut ColumnError,
) -> bool {
    // SAFETY: those are the caller's promises.
    rows == 0
        || unsafe {
            report(columns::validate(slice(values.cast(), len), slice(offsets, rows + 1)), error)
        }
}

impl From<columns::ColumnError> for ColumnError {
    fn from(bad: columns::ColumnError) -> Self {
        let in_offsets = |kind| Error { offset: 0, length: 0, kind };
        let error = match bad.kind() {
            ColumnErrorKind::OffsetOutOfRange => in_offsets(Kind::UTF8SCAN_OFFSET_OUT_OF_RANGE),
            ColumnErrorKind::FallingOffset => in_offsets(Kind::UTF8SCAN_FALLING_OFFSET),
            ColumnErrorKind::IllFormed(error) => error.into(),
        };
        Self { row: bad.row() as u64, error }
    }
}
