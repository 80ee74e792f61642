//! Answers `is_valid` for short `bytes` ahead of PyO3, whose entry takes longer than the answer.

#![allow(unsafe_code)]

use std::sync::OnceLock;
use std::{mem, ptr, slice};

use pyo3::ffi::{self, Py_ssize_t, PyCFunctionFastWithKeywords, PyObject};
use pyo3::{prelude::*, types::PyCFunction};

use crate::validate::LONG;

const CONVENTION: i32 = ffi::METH_FASTCALL | ffi::METH_KEYWORDS;

/// PyO3's entry, for all other arguments.
static GENERAL: OnceLock<PyCFunctionFastWithKeywords> = OnceLock::new();

/// Replaces `is_valid` in `module` by a function that does the same.
pub fn install(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let general = module.getattr("is_valid")?.cast_into::<PyCFunction>()?;
    let doc = format!("is_valid(data)\n--\n\n{}\0", general.getattr("__doc__")?);
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: c"is_valid".as_ptr(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunctionFastWithKeywords: is_valid },
        ml_flags: CONVENTION,
        ml_doc: doc.leak().as_ptr().cast(),
    }));
    let name = module.name()?;
    // SAFETY: the flags of a function give the true type of its entry, which is static code. The
    // new definition is never freed, and the result is a new reference or null.
    let shortcut = unsafe {
        assert_eq!(ffi::PyCFunction_GetFlags(general.as_ptr()) & !ffi::METH_STATIC, CONVENTION);
        let entry = ffi::PyCFunction_GetFunction(general.as_ptr()).expect("it is a function");
        let _ = GENERAL.set(mem::transmute::<ffi::PyCFunction, PyCFunctionFastWithKeywords>(entry));
        let function = ffi::PyCFunction_NewEx(definition, module.as_ptr(), name.as_ptr());
        Bound::from_owned_ptr_or_err(module.py(), function)?
    };
    module.setattr("is_valid", shortcut)
}

unsafe extern "C" fn is_valid(
    module: *mut PyObject,
    arguments: *const *mut PyObject,
    count: Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls this with the GIL, and with `count` live objects at `arguments`. For
    // `bytes`, `PyBytes_AsStringAndSize` cannot fail, and gives memory that never changes.
    unsafe {
        if count == 1 && keywords.is_null() && ffi::PyBytes_CheckExact(*arguments) != 0 {
            let (mut start, mut len) = (ptr::null_mut(), 0);
            ffi::PyBytes_AsStringAndSize(*arguments, &mut start, &mut len);
            let bytes = slice::from_raw_parts(start.cast(), len as usize);
            if bytes.len() < LONG {
                return ffi::PyBool_FromLong(utf8scan::is_valid(bytes).into());
            }
        }
        GENERAL.wait()(module, arguments, count, keywords)
    }
}
