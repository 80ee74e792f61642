//! Tells a format from its first bytes.
//!
//! Text can start with anything, so a short magic number is never enough: the fields after it
//! must hold values that text does not.

mod binary;
mod container;
pub(crate) mod magic;
mod stub;
pub(crate) mod tar_header;
pub(crate) mod zip_header;

use std::fmt;

pub(crate) use stub::{is_archive_name, is_tar_name};
pub use stub::{is_compressed_extension, refuse_stub};

/// How many bytes [`sniff`] looks at.
pub const HEAD_LEN: usize = 4096;

/// A format that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One compressed stream.
    Compressed(Codec),
    /// A tar archive.
    Tar,
    /// A zip archive.
    Zip,
    /// The named container or compression, which may hold text but cannot be opened.
    Unsupported(&'static str),
    /// The named binary format.
    Binary(&'static str),
}

/// A format for one compressed stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    /// gzip, and so BGZF.
    Gzip,
    /// Zstandard.
    Zstd,
    /// xz.
    Xz,
    /// bzip2.
    Bzip2,
    /// LZ4 frames.
    Lz4,
}

impl Format {
    /// What to call a file of this format, such as "gzip stream".
    pub const fn name(self) -> &'static str {
        match self {
            Self::Compressed(Codec::Gzip) => "gzip stream",
            Self::Compressed(Codec::Zstd) => "zstd stream",
            Self::Compressed(Codec::Xz) => "xz stream",
            Self::Compressed(Codec::Bzip2) => "bzip2 stream",
            Self::Compressed(Codec::Lz4) => "lz4 stream",
            Self::Tar => "tar archive",
            Self::Zip => "zip archive",
            Self::Unsupported(name) | Self::Binary(name) => name,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The format of the input that starts with `head`, or `None` if it may be text.
///
/// `head` must hold at least [`HEAD_LEN`] bytes, or else the whole input.
///
/// ```
/// use utf8scan_archive::{Format, sniff};
///
/// assert_eq!(sniff(b"\x89PNG\r\n\x1a\n"), Some(Format::Binary("PNG image")));
/// assert_eq!(sniff(b"BMW,Munich\n"), None);
/// ```
pub fn sniff(head: &[u8]) -> Option<Format> {
    let head = Head(&head[..head.len().min(HEAD_LEN)]);
    container::recognise(head).or_else(|| binary::recognise(head).map(Format::Binary))
}

/// The first bytes of an input, read as the fields of a header.
#[derive(Clone, Copy)]
struct Head<'a>(&'a [u8]);

impl Head<'_> {
    fn has(self, at: usize, bytes: &[u8]) -> bool {
        // The first byte nearly always differs, which a loop sees sooner than a call to `memcmp`.
        let field = self.0.get(at..).and_then(|rest| rest.get(..bytes.len()));
        field.is_some_and(|field| field.iter().eq(bytes))
    }

    fn has_any(self, at: usize, choices: &[&[u8]]) -> bool {
        choices.iter().any(|bytes| self.has(at, bytes))
    }

    fn contains(self, bytes: &[u8]) -> bool {
        self.0.windows(bytes.len()).any(|window| window == bytes)
    }

    fn byte(self, at: usize) -> Option<u8> {
        self.0.get(at).copied()
    }

    fn array<const N: usize>(self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn be16(self, at: usize) -> Option<usize> {
        self.array(at).map(|bytes| u16::from_be_bytes(bytes).into())
    }

    fn le16(self, at: usize) -> Option<usize> {
        self.array(at).map(|bytes| u16::from_le_bytes(bytes).into())
    }

    fn le32(self, at: usize) -> Option<usize> {
        self.array(at).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// Whether control bytes are about as common as in compressed data, a tenth of which they are.
    /// NUL does not count, since damaged text and UTF-16 are full of it.
    fn is_noise(self) -> bool {
        let count = |test: fn(u8) -> bool| self.0.iter().filter(|&&byte| test(byte)).count();
        let controls = count(|byte| matches!(byte, 0x01..=0x06 | 0x0E..=0x1A | 0x1C..=0x1F));
        controls >= 8 && controls * 20 >= count(|byte| byte != 0)
    }
}
