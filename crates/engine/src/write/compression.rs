//! Outputs that are compressed because their name says so, at the usual commands' default levels.

use std::io::{self, ErrorKind, Write};
use std::{mem::take, path::Path};

use sirocco::{Format, deflate::Level, deflate::Writer};
use utf8scan_archive::is_compressed_extension;

/// Dropping one does not end its stream, so a reader can tell that the output was cut short.
pub enum Compressor {
    Gzip(Writer<Vec<u8>>),
    Zstd(Box<zstd::Encoder<'static, Vec<u8>>>),
}

impl Compressor {
    /// Fails for a name that promises another format: plain text under it would mislead.
    pub fn for_name(path: &Path) -> io::Result<Option<Self>> {
        Ok(Some(match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "gz" | "gzip" => Self::Gzip(Writer::new(Format::Gzip, Level::DEFAULT, Vec::new())),
            "zst" | "zstd" => {
                let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true).map(|()| Self::Zstd(Box::new(encoder)))?
            }
            other if is_compressed_extension(other.as_bytes()) => {
                let why = format!("a .{other} file cannot be made; to compress, use .gz or .zst");
                return Err(io::Error::new(ErrorKind::Unsupported, why));
            }
            _ => return Ok(None),
        }))
    }

    /// Takes `bytes`, and gives whatever is ready.
    pub fn push(&mut self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => encoder.write_all(bytes).map(|()| take(encoder.get_mut())),
            Self::Zstd(encoder) => encoder.write_all(bytes).map(|()| take(encoder.get_mut())),
        }
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}
