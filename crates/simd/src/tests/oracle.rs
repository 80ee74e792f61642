//! Holds every kernel to the reference's answer, and the reference to std's.

use super::text::PLANTS;
use super::{avx512_model, host};
use crate::Backend;
use crate::kernel::BLOCK;
use crate::scan::ascii::STRIDE;
use std::{sync::LazyLock, vec::Vec};
use utf8scan_scalar::{Error, ErrorKind, Tail};

/// Every kernel that this CPU can run, and the model of AVX-512, which is too slow for emulators.
pub static BACKENDS: LazyLock<Vec<Backend>> = LazyLock::new(|| {
    host::show_panics();
    let has_model = host::setting!("UTF8SCAN_EMULATED").is_none();
    Backend::available().chain(has_model.then(|| Backend::of(&avx512_model::ENTRY))).collect()
});

/// Asserts that the reference gives std's answer, and that every kernel gives the reference's.
#[track_caller]
pub fn assert_agreement(bytes: &[u8]) {
    assert_agreement_after(bytes, 0);
}

/// The same, where `bytes[..known]` is valid and the slow oracles need not read it.
#[track_caller]
fn assert_agreement_after(bytes: &[u8], known: usize) {
    let rest = &bytes[known..];
    let by_std =
        std::str::from_utf8(rest).map_err(|error| (error.valid_up_to(), error.error_len()));
    let expected = utf8scan_scalar::validate(rest);
    assert_eq!(
        expected.map_err(|error| (error.valid_up_to(), error.error_len())).err(),
        by_std.err()
    );

    let expected = expected.map(|()| bytes.len()).map_err(|error| error.after(known));
    for backend in BACKENDS.iter() {
        let answer = backend.from_utf8(bytes).map(str::len);
        let (len, misalignment) = (bytes.len(), bytes.as_ptr().addr() % BLOCK);
        let start = &rest[..rest.len().min(300)];
        assert_eq!(
            answer, expected,
            "{backend:?}, {len} bytes at +{misalignment}, from {known}: {start:02X?}"
        );
        assert_stream_agreement(*backend, bytes, known, expected.err());
    }
}

/// Asserts that `bytes`, as two fragments, fail where the reference's `error` says.
///
/// The cut takes turns: at the start, and at each of the first five places after `known`.
#[track_caller]
fn assert_stream_agreement(backend: Backend, bytes: &[u8], known: usize, error: Option<Error>) {
    let turn = bytes[known..].iter().take(4).fold(known, |sum, &byte| sum + usize::from(byte)) % 8;
    let cut = if turn < 5 { bytes.len().min(known + turn) } else { 0 };
    let (first, second) = bytes.split_at(cut);
    let suspect = backend.first_suspect_after(Tail::START, first).or_else(|| {
        backend.first_suspect_after(Tail::START.followed_by(first), second).map(|at| cut + at)
    });
    let is_right = match (suspect, error.filter(|error| error.kind() != ErrorKind::Truncated)) {
        (None, None) => true,
        (Some(suspect), Some(error)) => {
            let could_go_on = utf8scan_scalar::validate(&bytes[known.min(suspect)..suspect])
                .map_or_else(|error| error.kind() == ErrorKind::Truncated, |()| true);
            let leeway = if backend.name() == "portable" { STRIDE + 3 } else { 0 };
            could_go_on && suspect + leeway >= error.valid_up_to()
        }
        _ => false,
    };
    assert!(is_right, "{backend:?}, {} bytes cut at {cut}: {suspect:?}, {error:?}", bytes.len());
}

/// Writes `plant` over valid `text` at `at`, asserts agreement, and puts the text back.
///
/// What is left of the characters under it becomes ASCII, so that `plant` alone decides.
#[track_caller]
pub fn assert_agreement_with(text: &mut [u8], at: usize, plant: &[u8]) {
    let plant = &plant[..plant.len().min(text.len() - at)];
    let starts_character = |&at: &usize| !matches!(text.get(at), Some(0x80..=0xBF));
    let start = (0..=at).rfind(starts_character).unwrap();
    let end = (at + plant.len()..).find(starts_character).unwrap();
    let mut saved = [0; 16];
    saved[..end - start].copy_from_slice(&text[start..end]);
    text[start..end].fill(b' ');
    text[at..][..plant.len()].copy_from_slice(plant);
    assert_agreement_after(text, start);
    text[start..end].copy_from_slice(&saved[..end - start]);
}

/// Plants everything at each place within a few bytes of `edge`.
#[track_caller]
pub fn plant_around(text: &mut [u8], edge: usize) {
    for at in edge.saturating_sub(5)..text.len().min(edge + 3) {
        for plant in PLANTS {
            assert_agreement_with(text, at, plant);
        }
    }
}
