//! Recognises compressed streams and containers.
//!
//! A field that is missing because the input is cut counts as right, so that a cut archive is
//! reported as one and does not pass as a few bytes of text.

use super::{Codec, Format, Head, magic, tar_header, zip_header};

pub(super) fn recognise(head: Head<'_>) -> Option<Format> {
    // A tar starts with the name of a file, which may look like any magic number.
    if tar_header::is_intact_header(head.0) {
        return Some(Format::Tar);
    }
    compression(head)
        .map(Format::Compressed)
        .or_else(|| is_zip(head).then_some(Format::Zip))
        .or_else(|| unsupported(head).map(Format::Unsupported))
        .or_else(|| tar_header::is_damaged_header(head.0).then_some(Format::Tar))
}

fn compression(head: Head<'_>) -> Option<Codec> {
    let allows = |at, test: fn(u8) -> bool| head.byte(at).is_none_or(test);
    if magic::is_skippable_frame(head.0) {
        // Its magic number is ASCII. A length under 16 MiB is not.
        let mut rest = head.0;
        while magic::is_skippable_frame(rest) {
            let after = Head(rest).le32(4).and_then(|len| rest.get(len.saturating_add(8)..));
            rest = after.unwrap_or_default();
        }
        let codec = if Codec::Lz4.has_magic(rest) { Codec::Lz4 } else { Codec::Zstd };
        return allows(7, |byte| byte == 0).then_some(codec);
    }
    let codecs = [Codec::Gzip, Codec::Zstd, Codec::Xz, Codec::Bzip2, Codec::Lz4];
    let codec = codecs.into_iter().find(|codec| codec.has_magic(head.0))?;
    let confirmed = match codec {
        // The method is deflate, and no reserved flag is set.
        Codec::Gzip => allows(2, |method| method == 8) && allows(3, |flags| flags < 0x20),
        Codec::Zstd => allows(4, |descriptor| descriptor & 0x08 == 0),
        Codec::Xz => true,
        Codec::Bzip2 => is_bzip2(head),
        Codec::Lz4 if head.has(0, magic::LZ4_LEGACY_MAGIC) => allows(7, |byte| byte == 0),
        // Version 1, one of the four block sizes, and no reserved bit set.
        Codec::Lz4 => allows(4, |flags| flags & 0xC2 == 0x40) && allows(5, |b| b & 0xCF == 0x40),
    };
    confirmed.then_some(codec)
}

/// The first ten bytes of a bzip2 stream are printable. After them and a checksum comes an index
/// into the block, whose top bits are small because a block holds at most 900,000 bytes.
fn is_bzip2(head: Head<'_>) -> bool {
    let goes_on = |magic: &[u8]| head.0.iter().skip(4).zip(magic).all(|(byte, due)| byte == due);
    let has_index = head.byte(14).map_or(!head.0.ends_with(b"\n"), |top| top & 0x7F <= 6);
    matches!(head.byte(3), Some(b'1'..=b'9'))
        && (goes_on(b"\x17\x72\x45\x38\x50\x90") || goes_on(b"1AY&SY") && has_index)
}

fn is_zip(head: Head<'_>) -> bool {
    // The high byte of a member's version, or at least that of its method, is zero.
    let is_member = head.byte(5).is_none_or(|byte| byte == 0) || head.has(9, b"\0");
    head.has(0, b"PK\x03\x04") && is_member
        || head.0 == b"PK\x03"
        || zip_header::follows_short_launcher(head.0)
        || head.has_any(0, &[b"PK\x07\x08PK\x03\x04", b"PK00PK\x03\x04"])
        || head.has_any(0, &[b"PK\x05\x06\0\0\0\0\0\0\0\0", b"PK\x06\x06\x2C\0\0\0\0\0\0\0"])
}

/// After the properties come a window of 2^n or 3 * 2^n bytes, a size, and a zero.
fn is_lzma(head: Head<'_>) -> bool {
    let is_window = |len: usize| len >= 4096 && len >> len.trailing_zeros() <= 3;
    head.has(5, b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0")
        || head.le32(1).is_some_and(is_window) && head.has(10, b"\0\0\0\0")
}

fn unsupported(head: Head<'_>) -> Option<&'static str> {
    let digits = |len, radix| {
        head.0.get(..len).is_some_and(|field| field.iter().all(|&b| char::from(b).is_digit(radix)))
    };
    Some(match head.0 {
        [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => "7z archive",
        [b'R', b'a', b'r', b'!', 0x1A, 0x07, 0 | 1, ..] => "rar archive",
        [b'M', b'S', b'C', b'F', 0, 0, 0, 0, ..] if head.has(24, b"\x03\x01") => "cab archive",
        [b'x', b'a', b'r', b'!', 0, _, 0, 1, ..] => "xar archive",
        [0xED, 0xAB, 0xEE, 0xDB, 3 | 4, 0, ..] => "rpm package",
        [b'h', b's', b'q', b's', ..] if head.has(28, b"\x04\0\0\0") => "SquashFS image",
        [b'L', b'Z', b'I', b'P', 1, _, 0, ..] => "lzip stream",
        [0x5D, 0, ..] if is_lzma(head) => "lzma stream",
        [0x1F, 0x9D, 0x89..=0x90, ..] => "compress (.Z) stream",
        [0x89, ..] if head.has(1, b"LZO\0\r\n\x1A\n") => "lzop stream",
        [0xFF, ..] if head.has(1, b"\x06\0\0sNaPpY") => "Snappy stream",
        [b'!', ..] if super::binary::is_ar(head) && !super::binary::is_library(head) => {
            "ar archive"
        }
        // A cpio header is all digits, and the name after it ends with NUL.
        [b'0', b'7', b'0', b'7', b'0', kind, ..]
            if (matches!(kind, b'1' | b'2') && digits(110, 16)
                || *kind == b'7' && digits(76, 8))
                && head.0.contains(&0) =>
        {
            "cpio archive"
        }
        _ => return None,
    })
}
