//! Takes arrays through Arrow's PyCapsule interface, without a copy.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::{prelude::*, types::PyCapsule};

type Capsule<'py> = Bound<'py, PyCapsule>;

/// Gives `visit` the chunks of `array`, which must hold strings or bytes.
pub fn for_each_chunk(
    array: &Bound<'_, PyAny>,
    mut visit: impl FnMut(&ArrayData) -> PyResult<()>,
) -> PyResult<()> {
    let mut visit = |chunk: FFI_ArrowArray, data_type: DataType| {
        // There are no values, and Polars gives it a buffer that arrow-rs refuses.
        if data_type == DataType::Null {
            return Ok(());
        }
        // SAFETY: its producer promises that it is laid out as the type says. Nothing here relies
        // on its text being UTF-8, nor on its offsets, views and keys.
        let imported = unsafe { from_ffi_and_data_type(chunk, data_type) };
        let mut chunk = imported.map_err(|error| PyValueError::new_err(error.to_string()))?;
        chunk.align_buffers();
        visit(&chunk)
    };
    if let Some(export) = array.getattr_opt("__arrow_c_array__")? {
        let (schema, chunk): (Capsule<'_>, Capsule<'_>) = export.call0()?.extract()?;
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast();
        let chunk = chunk.pointer_checked(Some(c"arrow_array"))?.cast();
        // SAFETY: the name of a capsule says what it holds, and a consumer may move that out.
        let chunk = unsafe { FFI_ArrowArray::from_raw(chunk.as_ptr()) };
        if chunk.is_released() {
            return Err(consumed());
        }
        // SAFETY: as above.
        let schema = unsafe { FFI_ArrowSchema::from_raw(schema.as_ptr()) };
        return visit(chunk, text_type(&schema)?);
    }
    let Some(export) = array.getattr_opt("__arrow_c_stream__")? else {
        let found = array.get_type().name()?;
        return Err(PyTypeError::new_err(format!("expected an Arrow array, not {found}")));
    };
    let capsule: Capsule<'_> = export.call0()?.cast_into()?;
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast();
    // SAFETY: as above.
    let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr()) };
    let (get_schema, get_next) = (stream.get_schema, stream.get_next);
    let data_type = text_type(&ask(&mut stream, get_schema, FFI_ArrowSchema::empty())?)?;
    loop {
        match ask(&mut stream, get_next, FFI_ArrowArray::empty())? {
            end if end.is_released() => return Ok(()),
            chunk => visit(chunk, data_type.clone())?,
        }
    }
}

/// Has one of the callbacks of `stream` fill in `answer`. arrow-rs does this for tables only.
fn ask<T>(
    stream: &mut FFI_ArrowArrayStream,
    callback: Option<unsafe extern "C" fn(*mut FFI_ArrowArrayStream, *mut T) -> c_int>,
    mut answer: T,
) -> PyResult<T> {
    let callback = stream.release.and(callback).ok_or_else(consumed)?;
    // SAFETY: the callback is this stream's, which has not been released.
    if unsafe { callback(stream, &mut answer) } == 0 {
        return Ok(answer);
    }
    // SAFETY: after a failure, this gives null or a C string that lasts until the next call.
    let message = unsafe {
        let text = stream.get_last_error.map(|get| get(stream)).filter(|text| !text.is_null());
        text.map_or(c"the Arrow stream failed", |text| CStr::from_ptr(text))
    };
    Err(PyValueError::new_err(message.to_string_lossy().into_owned()))
}

fn consumed() -> PyErr {
    PyValueError::new_err("the Arrow capsule has been consumed already")
}

fn text_type(schema: &FFI_ArrowSchema) -> PyResult<DataType> {
    let found = match DataType::try_from(schema) {
        Ok(found) if is_text(&found) => return Ok(found),
        Ok(found) => found.to_string(),
        Err(_) => schema.format().to_owned(),
    };
    Err(PyTypeError::new_err(format!("expected an array of strings or bytes, not of {found}")))
}

fn is_text(data_type: &DataType) -> bool {
    use DataType::*;
    match data_type {
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | Null => true,
        FixedSizeBinary(width) => *width >= 0,
        Dictionary(key, value) => key.is_dictionary_key_type() && is_text(value),
        _ => false,
    }
}
