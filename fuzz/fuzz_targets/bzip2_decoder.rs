//! mibz2 against libbz2: the same verdict, and the same bytes.

#![no_main]

use std::io::{Read, Write};

use bzip2::{Compression, read::MultiBzDecoder, write::BzEncoder};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mibz2::{ErrorKind, Kernels, bwt::Segmented};

mod streams;

fuzz_mutator!(|data: &mut [u8], len: usize, max_len: usize, seed: u32| {
    streams::mutate(data, len, max_len, seed, |plain, level| {
        let mut encoder = BzEncoder::new(Vec::new(), Compression::new(level));
        encoder.write_all(plain).unwrap();
        encoder.finish().unwrap()
    })
});

fuzz_target!(|data: &[u8]| {
    let mut stream = data.to_vec();
    let kernels = if data.len().is_multiple_of(4) { Kernels::scalar() } else { Kernels::detect() };
    let ours = decode_mending_checksums(&mut stream, kernels);
    let mut expected = Vec::new();
    let theirs = MultiBzDecoder::new(&stream[..]).read_to_end(&mut expected);
    match (ours, theirs) {
        (Ok(bytes), Ok(_)) => assert!(bytes == expected, "the outputs differ"),
        (Ok(_), Err(error)) => panic!("only libbz2 refuses this: {error}"),
        // The reader hands randomised blocks to libbz2, and is never given an empty input.
        (Err(ErrorKind::Randomised | ErrorKind::Empty), _) | (Err(_), Err(_)) => {}
        (Err(error), Ok(_)) => panic!("only mibz2 refuses this: {error}"),
    }
});

/// Nearly every mutation breaks a checksum, which would hide a wrong output. So each is set to
/// what mibz2 computes, and libbz2 must then agree with it.
fn decode_mending_checksums(stream: &mut [u8], kernels: Kernels) -> Result<Vec<u8>, ErrorKind> {
    let mut result = mibz2::decode_with::<Segmented>(stream, kernels);
    for _ in 0..3 {
        let Err(mibz2::Error {
            kind: ErrorKind::BlockCrc { computed, .. } | ErrorKind::StreamCrc { computed, .. },
            bit: Some(item),
            ..
        }) = result
        else {
            break;
        };
        for (place, bit) in (0..32).rev().zip(item as usize + 48..) {
            let mask = 0x80 >> (bit % 8);
            stream[bit / 8] = stream[bit / 8] & !mask | (mask * (computed >> place & 1) as u8);
        }
        result = mibz2::decode_with::<Segmented>(stream, kernels);
    }
    result.map_err(|error| error.kind)
}
