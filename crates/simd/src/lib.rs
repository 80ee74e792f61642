//! The kernels of [utf8scan](https://docs.rs/utf8scan), and the choice between them.
//!
//! A kernel only finds the first suspect place in its input. The scalar reference describes the
//! error from there.
//!
//! - `backend` lists the kernels, each an `entry`, and picks one.
//! - `scan` is the driving loop that all of them share. It decides which bytes need checking.
//! - `tuning` is where each kernel changes from one way to another.
//! - `edges` is what lies around an input, which may be a fragment of a stream.
//! - `kernel` is what that loop asks of a kernel.
//! - `vector` answers it for any SIMD instruction set, and `portable` for any CPU.
//! - `class` names the bytes that a profile looks for, which a kernel can find.
//! - `arch` holds the few steps that each instruction set supplies.

#![no_std]
#![allow(unsafe_code)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod arch;
mod backend;
mod class;
mod edges;
mod entry;
mod kernel;
mod portable;
mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod tuning;
mod vector;

pub use backend::{Backend, from_utf8, is_valid};
pub use class::ByteClass;
