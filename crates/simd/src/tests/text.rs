//! The text that the tests plant errors in, and what they plant.

use crate::kernel::BLOCK;
use std::ops::{Deref, DerefMut};
use std::{format, vec::Vec};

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
