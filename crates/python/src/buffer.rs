//! The bytes of any Python buffer.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::slice;

use pyo3::types::{PyBytes, PyMemoryView};
use pyo3::{ffi, prelude::*};

/// Lends `work` the bytes of `data`, which stay where they are even if it releases the GIL.
///
/// Unless `data` is `bytes`, another thread or process may write to them meanwhile. So `work` must
/// only compare and copy them, and never trust that what it has validated is still text.
#[inline]
pub fn with_bytes<T>(data: &Bound<'_, PyAny>, work: impl FnOnce(&[u8]) -> T) -> PyResult<T> {
    if let Ok(bytes) = data.cast_exact::<PyBytes>() {
        return Ok(work(bytes.as_bytes()));
    }
    let mut view = MaybeUninit::uninit();
    // SAFETY: the GIL is held, and `view` is room for the answer.
    if unsafe { ffi::PyObject_GetBuffer(data.as_ptr(), view.as_mut_ptr(), ffi::PyBUF_SIMPLE) } < 0 {
        // It is either strided, and has to be gathered, or no buffer, which the copy reports.
        drop(PyErr::take(data.py()));
        return Ok(work(frozen(data)?.as_bytes()));
    }
    // SAFETY: the call succeeded, and so has filled it in.
    let export = Export(unsafe { view.assume_init_mut() });
    Ok(work(match export.0.len {
        0 => &[],
        // SAFETY: a simple buffer is `len` bytes at `buf`, which its owner can neither free nor
        // resize until it is released.
        len => unsafe { slice::from_raw_parts(export.0.buf.cast(), len as usize) },
    }))
}

/// `data` as bytes that nothing can change: itself or a copy.
pub fn frozen<'py>(data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    match data.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.clone()),
        Err(_) => Ok(PyMemoryView::from(data)?.call_method0("tobytes")?.cast_into()?),
    }
}

/// Copies of `bytes`, small enough to stay in the cache, for work that reads them as text.
pub fn frozen_pieces(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    bytes.chunks(256 << 10).map(<[u8]>::to_vec)
}

struct Export<'a>(&'a mut ffi::Py_buffer);

impl Drop for Export<'_> {
    fn drop(&mut self) {
        // SAFETY: it was exported once, and the GIL is held again by the time that `work` is left.
        unsafe { ffi::PyBuffer_Release(self.0) }
    }
}
