//! How the frames of compressed streams start.

use super::Codec;

pub(crate) const LZ4_LEGACY_MAGIC: &[u8] = b"\x02\x21\x4C\x18";

impl Codec {
    /// What a frame starts with.
    pub(crate) const fn magic(self) -> &'static [u8] {
        match self {
            Self::Gzip => b"\x1F\x8B",
            Self::Zstd => b"\x28\xB5\x2F\xFD",
            Self::Xz => b"\xFD7zXZ\0",
            Self::Bzip2 => b"BZh",
            Self::Lz4 => b"\x04\x22\x4D\x18",
        }
    }

    #[inline]
    pub(crate) fn has_magic(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic()) || self == Self::Lz4 && bytes.starts_with(LZ4_LEGACY_MAGIC)
    }
}

/// Whether `bytes` start with the frame in which zstd and LZ4 keep metadata.
pub(crate) fn is_skippable_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..])
}
