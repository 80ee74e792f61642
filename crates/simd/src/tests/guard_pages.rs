//! Inputs that touch an unreadable page at either end. A stray read ends the test run.

use super::oracle::{assert_agreement, assert_agreement_with};
use super::text::{KINDS, text};
use crate::kernel::BLOCK;
use crate::scan::{LONG, ascii::STRIDE, stretch::STRETCH};

/// A multiple of any page size in use.
const PAGES: usize = 64 << 10;

/// Readable memory between two unreadable stretches. It lasts as long as the process.
fn guarded() -> &'static mut [u8] {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
    // SAFETY: the mapping is new, and only its middle third, made readable here, is handed out.
    unsafe {
        let all = libc::mmap(std::ptr::null_mut(), 3 * PAGES, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(all, libc::MAP_FAILED);
        let middle = all.byte_add(PAGES);
        assert_eq!(libc::mprotect(middle, PAGES, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(middle.cast(), PAGES)
    }
}

#[test]
fn no_kernel_reads_outside_its_input() {
    let memory = guarded();
    let long = [LONG, 2 * STRETCH].into_iter().flat_map(|len| len - 2..len + 2 * BLOCK);
    for len in (0..3 * STRIDE).chain(long).chain([PAGES]) {
        for (kind, start) in KINDS.into_iter().flat_map(|kind| [(kind, 0), (kind, PAGES - len)]) {
            let input = &mut memory[start..start + len];
            input.copy_from_slice(&text(kind, len));
            assert_agreement(input);
            super::search::assert_found(input);
            assert_agreement_with(input, len.saturating_sub(1), b"\xF1");
            assert_agreement_with(input, 0, b"\x80");
        }
    }
}
