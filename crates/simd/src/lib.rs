//! The kernels of [utf8scan](https://docs.rs/utf8scan), and the choice between them.
//!
//! A kernel only finds the first suspect place in its input. The scalar reference describes the
//! error from there.
//!
//! - `backend` lists the kernels and picks one.
//! - `scan` is the driving loop that all of them share. It decides which bytes need checking.
//! - `edges` is what lies around an input, which may be a fragment of a stream.
//! - `kernel` is what that loop asks of a kernel.
//! - `vector` answers it for any SIMD instruction set, and `portable` for any CPU.
//! - `class` names the bytes that a profile looks for, and `vector::search` finds them.
//! - `arch` holds the few steps that each instruction set supplies.

#![no_std]
#![allow(unsafe_code)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod arch;
mod backend;
mod class;
mod edges;
mod kernel;
mod portable;
#[cfg(test)]
mod proof;
mod rules;
mod scan;
#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
))]
mod vector;

pub use backend::{Backend, from_utf8, is_valid};
pub use class::ByteClass;
