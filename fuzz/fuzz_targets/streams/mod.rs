//! Inputs for the targets that test a decompression library.

/// The fuzzer's usual mutation, or now and then a fresh, sound stream for it to work on.
pub fn mutate(
    data: &mut [u8],
    len: usize,
    max_len: usize,
    seed: u32,
    compress: impl Fn(&[u8], u32) -> Vec<u8>,
) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if rng.u32(..200) > 0 {
        return libfuzzer_sys::fuzzer_mutate(data, len, max_len);
    }
    let stream = compress(&plain(&mut rng), rng.u32(1..=9));
    let len = stream.len().min(max_len);
    data[..len].copy_from_slice(&stream[..len]);
    len
}

/// Literals, runs and copies. Up to 256 KiB, since decoders have other loops for long outputs.
fn plain(rng: &mut fastrand::Rng) -> Vec<u8> {
    let len = 1 << rng.u32(..19);
    let (alphabet, longest) = (rng.u8(..), 2 + len / rng.usize(1..400));
    let mut bytes = vec![0];
    while bytes.len() < len {
        let literals = rng.usize(..8);
        bytes.extend((0..literals).map(|_| rng.u8(..=alphabet)));
        let distance = if rng.u8(..8) == 0 { 1 } else { rng.usize(1..=bytes.len()) };
        for _ in 0..rng.usize(..longest) {
            bytes.push(bytes[bytes.len() - distance]);
        }
    }
    bytes
}
