//! Validates a column of strings, as Apache Arrow lays them out.
//!
//! Row `i` is `values[offsets[i]..offsets[i + 1]]`. It is not enough that the whole buffer is
//! UTF-8, since an offset may fall inside a character.
//!
//! ```
//! use utf8scan::columns::validate;
//!
//! assert!(validate("é".as_bytes(), &[0, 2]).is_ok());
//! assert_eq!(validate("é".as_bytes(), &[0, 1, 2]).unwrap_err().row(), 0);
//! ```

use core::fmt;

use utf8scan_scalar::is_continuation;

use crate::{Error, from_utf8, is_valid};

/// So many rows of ordinary length are still in the nearest cache when their edges are looked at.
const BATCH_ROWS: usize = 1024;

/// Up to so many rows are quicker taken one by one.
const FEW_ROWS: usize = 4;

/// Loops over offsets take so many at a time, for the compiler to unroll.
const GROUP: usize = 16;

/// Checks that every row lies inside `values` and is UTF-8, or finds the first that is not.
///
/// The offsets need not start at 0 or end at the end of `values`, as in a sliced array: the bytes
/// outside are ignored. Null rows are checked like any other, as arrow-rs does. An empty `offsets`
/// has no rows, and so has a single offset, which still has to lie inside `values`.
///
/// ```
/// use utf8scan::columns::validate;
///
/// let values = b"\xFFonetwo\xFF";
/// assert!(validate(values, &[1_i64, 4, 7]).is_ok());
/// assert_eq!(validate(values, &[1_i64, 4, 7, 8]).unwrap_err().row(), 2);
/// ```
#[inline]
pub fn validate<O: Offset>(values: &[u8], offsets: &[O]) -> Result<(), ColumnError> {
    match *offsets {
        [only] => validate_rows(values, &[only, only], 0),
        _ if offsets.len() <= FEW_ROWS + 1 => validate_rows(values, offsets, 0),
        _ => validate_batches(values, offsets),
    }
}

fn validate_batches<O: Offset>(values: &[u8], offsets: &[O]) -> Result<(), ColumnError> {
    let rows = offsets.len() - 1;
    for first in (0..rows).step_by(BATCH_ROWS) {
        let batch = &offsets[first..=rows.min(first + BATCH_ROWS)];
        if !is_surely_valid(values, batch) {
            validate_rows(values, batch, first)?;
        }
    }
    Ok(())
}

/// Takes the rows one by one. The first is row number `first` of its column.
#[inline]
fn validate_rows<O: Offset>(values: &[u8], offsets: &[O], first: usize) -> Result<(), ColumnError> {
    for (row, ends) in (first..).zip(offsets.windows(2)) {
        validate_row(values, ends[0], ends[1]).map_err(|kind| ColumnError { row, kind })?;
    }
    Ok(())
}

/// Whether the offsets rise, the rows are UTF-8 when joined, and none starts inside a character.
fn is_surely_valid<O: Offset>(values: &[u8], offsets: &[O]) -> bool {
    let Ok(joined) = row_bytes(values, offsets[0], offsets[offsets.len() - 1]) else {
        return false;
    };
    rise(offsets) && (is_ascii(joined) || is_valid(joined) && !any_cuts(values, offsets))
}

/// Quicker than std's on long input, since it branches less often.
fn is_ascii(bytes: &[u8]) -> bool {
    let (strides, rest) = bytes.as_chunks::<512>();
    strides.iter().all(|stride| stride.iter().fold(0, |all, byte| all | byte).is_ascii())
        && rest.is_ascii()
}

/// Whether a row starts with a continuation byte, given that the offsets rise within `values`.
fn any_cuts<O: Offset>(values: &[u8], offsets: &[O]) -> bool {
    let end = offsets[offsets.len() - 1].into();
    let starts = &offsets[..offsets.partition_point(|&offset| offset.into() < end)];
    let cuts = |&at: &O| values.get(at.into() as usize).is_none_or(|&byte| is_continuation(byte));
    let (groups, rest) = starts.as_chunks::<GROUP>();
    groups.iter().any(|group| group.iter().any(cuts)) || rest.iter().any(cuts)
}

/// Whether no offset is below the one before, given that the first is not negative.
///
/// It gathers sign bits in lanes, with no early exit, which compiles to vector code on any CPU.
fn rise<O: Offset>(offsets: &[O]) -> bool {
    let mut signs = [offsets[0]; GROUP];
    let mut add = |starts: &[O], ends: &[O]| {
        for ((signs, &start), &end) in signs.iter_mut().zip(starts).zip(ends) {
            *signs = *signs | start.fall_to(end);
        }
    };
    let (groups, rest) = offsets[1..].as_chunks::<GROUP>();
    offsets.as_chunks::<GROUP>().0.iter().zip(groups).for_each(|(starts, ends)| add(starts, ends));
    add(&offsets[groups.len() * GROUP..], rest);
    signs.into_iter().fold(offsets[0], O::bitor).into() >= 0
}

#[inline]
fn validate_row<O: Offset>(values: &[u8], start: O, end: O) -> Result<(), ColumnErrorKind> {
    from_utf8(row_bytes(values, start, end)?).map(drop).map_err(ColumnErrorKind::IllFormed)
}

fn row_bytes<O: Offset>(values: &[u8], start: O, end: O) -> Result<&[u8], ColumnErrorKind> {
    let index = |offset: O| {
        let index = usize::try_from(offset.into()).ok().filter(|&index| index <= values.len());
        index.ok_or(ColumnErrorKind::OffsetOutOfRange)
    };
    values.get(index(start)?..index(end)?).ok_or(ColumnErrorKind::FallingOffset)
}

/// The type of a column's offsets: `i32` or `i64`. It cannot be implemented for others.
///
/// ```
/// use utf8scan::columns::{Offset, validate};
///
/// fn is_text<O: Offset>(values: &[u8], offsets: &[O]) -> bool {
///     validate(values, offsets).is_ok()
/// }
/// assert!(is_text(b"ab", &[0_i32, 2]) && is_text(b"ab", &[0_i64, 2]));
/// ```
pub trait Offset: sealed::Integer {}

impl Offset for i32 {}
impl Offset for i64 {}

mod sealed {
    pub trait Integer: Copy + Into<i64> + core::ops::BitOr<Output = Self> {
        /// A negative number exactly if `next` is below `self`, given that `self` is not negative.
        fn fall_to(self, next: Self) -> Self;
    }

    impl Integer for i32 {
        #[inline]
        fn fall_to(self, next: Self) -> Self {
            -Self::from(next < self)
        }
    }

    impl Integer for i64 {
        /// SSE2 cannot compare 64-bit lanes.
        #[inline]
        fn fall_to(self, next: Self) -> Self {
            next | next.wrapping_sub(self)
        }
    }
}

/// The first bad row of a column.
///
/// ```
/// let error = utf8scan::columns::validate(b"ab", &[0, 2, 1]).unwrap_err();
/// assert_eq!(error.to_string(), "row 1: it ends before it starts");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnError {
    row: usize,
    kind: ColumnErrorKind,
}

/// What is wrong with a row.
///
/// ```
/// use utf8scan::columns::{ColumnErrorKind, validate};
///
/// assert_eq!(validate(b"ab", &[-1, 2]).unwrap_err().kind(), ColumnErrorKind::OffsetOutOfRange);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColumnErrorKind {
    /// One of its offsets is negative, or past the end of the values.
    OffsetOutOfRange,
    /// Its second offset is less than its first.
    FallingOffset,
    /// Its bytes are not UTF-8. The error counts from the start of the row.
    IllFormed(Error),
}

impl ColumnError {
    /// The row's index, from 0.
    ///
    /// ```
    /// assert_eq!(utf8scan::columns::validate(b"a\xFF", &[0, 1, 2]).unwrap_err().row(), 1);
    /// ```
    pub fn row(&self) -> usize {
        self.row
    }

    /// What is wrong with it.
    ///
    /// ```
    /// # use utf8scan::columns::{ColumnErrorKind, validate};
    /// assert_eq!(validate(b"ab", &[2, 1]).unwrap_err().kind(), ColumnErrorKind::FallingOffset);
    /// ```
    pub fn kind(&self) -> ColumnErrorKind {
        self.kind
    }
}

impl fmt::Display for ColumnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}: ", self.row)?;
        match self.kind {
            ColumnErrorKind::OffsetOutOfRange => f.write_str("an offset lies outside the values"),
            ColumnErrorKind::FallingOffset => f.write_str("it ends before it starts"),
            ColumnErrorKind::IllFormed(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ColumnError {}
