//! sirocco against zlib-rs: the same verdict, the same bytes and the same end, at any split.

#![no_main]

use std::io::Write;

use flate2::write::{DeflateEncoder, GzEncoder};
use flate2::{Compression, Decompress, FlushDecompress, Status};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sirocco::{Format, inflate::Decoder};

mod streams;

fuzz_mutator!(|data: &mut [u8], len: usize, max_len: usize, seed: u32| {
    streams::mutate(data, len, max_len, seed, |plain, level| {
        // Mostly bare streams, where no checksum hides a wrong output.
        let level = Compression::new(level - seed % 2);
        if plain.len().is_multiple_of(4) {
            let mut encoder = GzEncoder::new(Vec::new(), level);
            encoder.write_all(plain).unwrap();
            return encoder.finish().unwrap();
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), level);
        encoder.write_all(plain).unwrap();
        encoder.finish().unwrap()
    })
});

/// The output and the length of a stream, if it is whole and sound.
type Decoded = Option<(Vec<u8>, usize)>;

fuzz_target!(|stream: &[u8]| {
    let format = if stream.starts_with(b"\x1F\x8B") { Format::Gzip } else { Format::Deflate };
    let expected = zlib_rs(stream, format);
    for step in [usize::MAX, 1 + crc32fast::hash(stream) as usize % 600] {
        let ours = sirocco(stream, format, step);
        assert_eq!(ours.is_some(), expected.is_some(), "the verdicts differ, in steps of {step}");
        assert!(ours == expected, "the outputs differ, in steps of {step}");
    }
});

fn sirocco(stream: &[u8], format: Format, step: usize) -> Decoded {
    let mut decoder = Decoder::new(format);
    let (mut buffer, mut end) = (vec![0; 64 << 10], 0);
    let (mut output, mut read) = (Vec::new(), 0);
    loop {
        if end == buffer.len() {
            end -= decoder.make_room(&mut buffer);
        }
        let input = &stream[read..][..step.min(stream.len() - read)];
        let progress = decoder.decompress(input, &mut buffer, false).ok()?;
        output.extend_from_slice(progress.output);
        read += progress.consumed;
        end += progress.output.len();
        if progress.done {
            return Some((output, read));
        }
        if progress.consumed == 0 && progress.output.is_empty() {
            return None;
        }
    }
}

fn zlib_rs(stream: &[u8], format: Format) -> Decoded {
    let mut decoder = match format {
        Format::Gzip => Decompress::new_gzip(15),
        _ => Decompress::new(false),
    };
    let mut output = Vec::new();
    loop {
        output.reserve(64 << 10);
        let input = &stream[decoder.total_in() as usize..];
        match decoder.decompress_vec(input, &mut output, FlushDecompress::None).ok()? {
            Status::StreamEnd => return Some((output, decoder.total_in() as usize)),
            _ if output.len() < output.capacity() => return None,
            _ => {}
        }
    }
}
