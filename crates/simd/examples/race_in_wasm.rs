//! Times the validation of standard input under `run-wasm.mjs`, for `cargo compare-wasm`.
//!
//! It prints the median seconds of utf8scan, of simdutf8's `basic`, and of its `compat`.

#![allow(unsafe_code)]

#[cfg(target_family = "wasm")]
fn main() {
    use std::hint::black_box;

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn read(start: *mut u8, len: usize) -> usize;
        fn write(start: *const u8, len: usize) -> usize;
        safe fn milliseconds() -> f64;
    }
    const ROUNDS: usize = 31;

    let (mut text, mut buffer) = (Vec::new(), [0; 4096]);
    // SAFETY: the host writes only within the buffer.
    while let len @ 1.. = unsafe { read(buffer.as_mut_ptr(), buffer.len()) } {
        text.extend_from_slice(&buffer[..len]);
    }
    let contenders: [fn(&[u8]) -> bool; 3] = [
        |bytes| utf8scan_simd::from_utf8(bytes).is_ok(),
        |bytes| simdutf8::basic::from_utf8(bytes).is_ok(),
        |bytes| simdutf8::compat::from_utf8(bytes).is_ok(),
    ];
    // A short text is repeated, so that the clock's own cost is lost.
    let repeats = (2 << 20_usize) / text.len() + 1;
    let mut times = [[0.0; ROUNDS]; 3];
    for round in 0..ROUNDS {
        for (is_valid, times) in contenders.iter().zip(&mut times) {
            let start = milliseconds();
            assert!((0..repeats).all(|_| is_valid(black_box(&text))));
            times[round] = (milliseconds() - start) / 1e3 / repeats as f64;
        }
    }
    for mut times in times {
        times.sort_by(f64::total_cmp);
        let line = format!("{}\n", times[ROUNDS / 2]);
        // SAFETY: the host only reads the line.
        unsafe { write(line.as_ptr(), line.len()) };
    }
}

#[cfg(not(target_family = "wasm"))]
fn main() -> Result<(), &'static str> {
    Err("build this for wasm32-unknown-unknown")
}
