//! Proof by exhaustion that each check gives the reference's verdict on every window of four bytes.
//!
//! `lanes` gives each window a lane, and is quick enough for an emulator. `blocks` gives each a
//! block or a short input of its own, and so also covers the ways that bytes reach their lanes.
//!
//! Both take a sample, except on the kernels that `UTF8SCAN_PROVE_LANES` or `_BLOCKS` lists.

mod blocks;
mod lanes;
mod required;

use super::avx512_model::{self, Avx512Model};
use super::host::{report, setting, show_panics};
use crate::vector::simd::Simd;
use crate::{Backend, portable::Portable};
use required::Context;
use std::{boxed::Box, format, string::String, vec, vec::Vec};

/// Panics unless a kernel is right about every byte after each of some contexts.
type Proof = Box<dyn Fn(&mut dyn Iterator<Item = Context>)>;

struct Subject {
    name: &'static str,
    lanes: Option<Proof>,
    blocks: Proof,
}

fn subject<S: Simd + 'static>(name: &'static str, simd: S) -> Subject {
    Subject {
        name,
        lanes: Some(Box::new(move |contexts| lanes::prove(name, simd, contexts))),
        blocks: Box::new(move |contexts| blocks::prove(name, simd, contexts)),
    }
}

/// The model, and then every kernel that this CPU can run.
fn subjects() -> Vec<Subject> {
    show_panics();
    let mut all = vec![subject(avx512_model::ENTRY.name, Avx512Model)];
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    {
        use crate::arch::x86::{avx2::Avx2, avx512::Avx512, sse4::Sse4};
        all.extend(Avx512::detect().map(|simd| subject("avx512", simd)));
        all.extend(Avx2::detect().map(|simd| subject("avx2", simd)));
        all.extend(Sse4::detect().map(|simd| subject("sse4", simd)));
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    all.push(subject("neon", crate::arch::neon::Neon));
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    all.push(subject("simd128", crate::arch::simd128::Simd128));
    let blocks: Proof = Box::new(|contexts| blocks::prove("portable", Portable, contexts));
    all.push(Subject { name: "portable", lanes: None, blocks });

    assert!(all[1..].iter().map(|one| one.name).eq(Backend::available().map(Backend::name)));
    all
}

/// Runs each subject's `proof`: in full if `listed` names it, and on a sample if there is no list.
fn run(way: &str, listed: Option<String>, proof: fn(&Subject) -> Option<&Proof>) {
    let subjects = subjects();
    let Some(listed) = listed else {
        const BEFORE: [u8; 11] = [b'a', 0x80, 0xBF, 0xC2, 0xDD, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4];
        let pairs = BEFORE.into_iter().flat_map(|first| BEFORE.map(|second| (first, second)));
        let sample =
            pairs.flat_map(|(first, second)| (0..=255).map(move |third| [first, second, third]));
        return subjects.iter().filter_map(proof).for_each(|proof| proof(&mut sample.clone()));
    };
    for name in listed.split(',') {
        let subject = subjects.iter().find(|subject| subject.name == name);
        let proof =
            subject.and_then(proof).unwrap_or_else(|| panic!("{name} has no proof {way} here"));
        proof(&mut (0..1_u32 << 24).map(|bits| [16, 8, 0].map(|by| (bits >> by) as u8)));
        report(&format!("{name}: every window agrees with the reference, {way}"));
    }
}

#[test]
fn in_lanes() {
    run("in lanes", setting!("UTF8SCAN_PROVE_LANES"), |subject| subject.lanes.as_ref());
}

#[test]
fn in_blocks() {
    run("in blocks", setting!("UTF8SCAN_PROVE_BLOCKS"), |subject| Some(&subject.blocks));
}
