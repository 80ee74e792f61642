//! The oracle, and the text that the tests plant errors in.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;
use utf8scan_scalar::{Error, ErrorKind, Tail};
use utf8scan_simd::Backend;

// The driving loop's sizes, whose edges the tests aim at.
pub const BLOCK: usize = 64;
pub const STRIDE: usize = 256;
pub const LONG: usize = 4352;
pub const NEAR: usize = 512;
pub const ALWAYS_SURVEYED: usize = 32 << 10;
pub const STRETCH: usize = 4096;

/// The first and last byte of every range that UTF-8 or a kernel tells apart.
pub const EDGE_BYTES: [u8; 25] = [
    0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xEC, 0xED,
    0xEE, 0xEF, 0xF0, 0xF1, 0xF3, 0xF4, 0xF5, 0xF8, 0xFF,
];

/// Each way to be wrong at each width, and a right character of each width.
pub const PLANTS: [&[u8]; 22] = [
    b"\x80",
    b"\xC2",
    b"\xE1",
    b"\xE1\x80",
    b"\xF1",
    b"\xF1\x80",
    b"\xF1\x80\x80",
    b"\xC2\x80\x80",
    b"\xE1\x80\x80\x80",
    b"\xF1\x80\x80\x80\x80",
    b"\xC1\xBF",
    b"\xE0\x9F\xBF",
    b"\xF0\x8F\xBF\xBF",
    b"\xED\xA0\x80",
    b"\xF4\x90\x80\x80",
    b"\xF5\x80\x80\x80",
    b"\xFF",
    b"\xC2\x80",
    b"\xE0\xA0\x80",
    b"\xED\x9F\xBF",
    b"\xF0\x90\x80\x80",
    b"\xF4\x8F\xBF\xBF",
];

static BACKENDS: LazyLock<Vec<Backend>> = LazyLock::new(|| Backend::available().collect());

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
        let answers = (backend.from_utf8(bytes).map(str::len), backend.is_valid(bytes));
        let (len, misalignment) = (bytes.len(), bytes.as_ptr().addr() % BLOCK);
        let start = &rest[..rest.len().min(300)];
        assert_eq!(
            answers,
            (expected, expected.is_ok()),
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

/// A kind of text: a character, and how many ASCII bytes come before each one.
pub type Kind = (char, usize);

pub const ASCII: Kind = ('a', 0);

/// A kind for each way that the driving loop can treat a stretch.
pub const KINDS: [Kind; 6] = [ASCII, ('水', 700), ('🌲', 700), ('é', 1), ('水', 2), ('🌲', 1)];

/// Exactly `len` bytes of valid text.
pub fn text((character, gap): Kind, len: usize) -> Vec<u8> {
    let unit = format!("{}{character}", "x".repeat(gap));
    let mut text = unit.repeat(len / unit.len()).into_bytes();
    text.resize(len, b'.');
    text
}

/// Bytes that start at a chosen distance past the start of a cache line.
pub struct Placed {
    buffer: Vec<u8>,
    start: usize,
}

impl Placed {
    pub fn new(bytes: &[u8], misalignment: usize) -> Self {
        let mut buffer = Vec::<u8>::with_capacity(bytes.len() + 2 * BLOCK);
        let start = buffer.as_ptr().align_offset(BLOCK) + misalignment;
        // A kernel that looked before the start would be misled by these leads.
        buffer.resize(start, 0xF1);
        buffer.extend_from_slice(bytes);
        Self { buffer, start }
    }
}

impl Deref for Placed {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

impl DerefMut for Placed {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..]
    }
}
