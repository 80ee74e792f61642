//! Writers of streams that have the given pieces.

use std::io::Write;

use crate::build::{bzip2, gzip, skippable_frame, xz, zstd};

pub type Join = fn(&[&[u8]]) -> Vec<u8>;

pub const LAYOUTS: [(&str, Join); 8] = [
    ("gzip members", |pieces| each(pieces, gzip)),
    ("zstd frames", |pieces| each(pieces, zstd)),
    ("pzstd", |pieces| each(pieces, |piece| [skippable_frame(b"size"), zstd(piece)].concat())),
    ("bzip2 blocks", bzip2_blocks),
    ("bzip2 streams", |pieces| each(pieces, bzip2)),
    ("xz blocks", xz_blocks),
    ("xz blocks with sizes", xz_sized_blocks),
    ("xz streams", |pieces| each(pieces, xz)),
];

fn each(pieces: &[&[u8]], compress: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    pieces.iter().flat_map(|piece| compress(piece)).collect()
}

pub fn bzip2_blocks(pieces: &[&[u8]]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    for piece in pieces {
        encoder.write_all(piece).and_then(|()| encoder.flush()).unwrap();
    }
    encoder.finish().unwrap()
}

pub fn xz_blocks(pieces: &[&[u8]]) -> Vec<u8> {
    let mut encoder = liblzma::write::XzEncoder::new(Vec::new(), 0);
    for piece in pieces {
        encoder.write_all(piece).and_then(|()| encoder.flush()).unwrap();
    }
    encoder.finish().unwrap()
}

/// With sizes in each block's header, as `xz -T` writes them, and the data stored as it is.
pub fn xz_sized_blocks(pieces: &[&[u8]]) -> Vec<u8> {
    let crc = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes().to_vec();
    let padded = |mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    };
    let sealed = |bytes: Vec<u8>| [padded(bytes.clone()), crc(&padded(bytes))].concat();
    let flags = vec![0, 1];
    let mut stream = [b"\xFD7zXZ\0".to_vec(), flags.clone(), crc(&flags)].concat();
    let mut index = [vec![0], number(pieces.len())].concat();
    for piece in pieces {
        let chunk =
            |chunk: &[u8]| [&[1][..], &((chunk.len() - 1) as u16).to_be_bytes(), chunk].concat();
        let data = Vec::from_iter(piece.chunks(1 << 16).flat_map(chunk).chain([0]));
        let mut header =
            [vec![0, 0xC0], number(data.len()), number(piece.len()), vec![0x21, 1, 0]].concat();
        header[0] = header.len().div_ceil(4) as u8;
        let header = sealed(header);
        index.extend([number(header.len() + data.len() + 4), number(piece.len())].concat());
        stream.extend([header, padded(data), crc(piece)].concat());
    }
    let index = sealed(index);
    let footer = [(index.len() as u32 / 4 - 1).to_le_bytes().to_vec(), flags].concat();
    [stream, index, crc(&footer), footer, b"YZ".to_vec()].concat()
}

fn number(value: usize) -> Vec<u8> {
    if value < 0x80 {
        vec![value as u8]
    } else {
        [vec![value as u8 | 0x80], number(value >> 7)].concat()
    }
}
