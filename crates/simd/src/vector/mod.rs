//! A kernel for any SIMD instruction set, built from the few steps that the set supplies.
//!
//! `simd` names those steps, and `kernel` builds on them. A set picks its checks from `narrow`,
//! `nibbles` and `pairs`.

// Only x86-64 has a use for every check.
#![cfg_attr(not(all(target_arch = "x86_64", target_feature = "sse2")), allow(dead_code))]

mod kernel;
pub(crate) mod narrow;
pub(crate) mod nibbles;
pub(crate) mod padded;
pub(crate) mod pairs;
mod search;
mod short;
pub(crate) mod simd;
