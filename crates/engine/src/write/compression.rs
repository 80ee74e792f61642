//! Outputs that are compressed because their name says so.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sirocco::deflate::{self, Level};

/// Extensions that promise a format which is not written. Plain text under one would mislead.
const NOT_WRITTEN: &str = "7z bgz br bz bz2 bzip2 lz lz4 lzma lzo rar snappy sz taz tb2 tbz tbz2 tgz \
    tlz txz tzst xz z zip zz";

/// A format in which an output is compressed, at the level that its usual command has by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// For a name that ends in `.gz`.
    Gzip,
    /// For a name that ends in `.zst`.
    Zstd,
}

impl Compression {
    pub(super) fn for_name(path: &Path) -> io::Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match &*extension {
            "gz" | "gzip" => Ok(Some(Self::Gzip)),
            "zst" | "zstd" => Ok(Some(Self::Zstd)),
            other if NOT_WRITTEN.split(' ').any(|known| known == other) => Err(io::Error::new(
                ErrorKind::Unsupported,
                format!("a .{other} file cannot be made; end the name in .gz or .zst to compress"),
            )),
            _ => Ok(None),
        }
    }
}

/// Dropping one does not end its stream, so a reader can tell that the output was cut short.
pub(super) enum Compressor {
    Gzip(deflate::Writer<Vec<u8>>),
    Zstd(Box<zstd::Encoder<'static, Vec<u8>>>),
}

impl Compressor {
    pub(super) fn new(compression: Compression) -> io::Result<Self> {
        Ok(match compression {
            Compression::Gzip => {
                Self::Gzip(deflate::Writer::new(sirocco::Format::Gzip, Level::DEFAULT, Vec::new()))
            }
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(Box::new(encoder))
            }
        })
    }

    /// Takes some of `bytes`, and gives `output` whatever is ready.
    pub(super) fn write(&mut self, bytes: &[u8], output: &mut dyn Write) -> io::Result<usize> {
        let (taken, ready) = match self {
            Self::Gzip(encoder) => (encoder.write(bytes)?, encoder.get_mut()),
            Self::Zstd(encoder) => (encoder.write(bytes)?, encoder.get_mut()),
        };
        output.write_all(ready)?;
        ready.clear();
        Ok(taken)
    }

    pub(super) fn finish(self, output: &mut dyn Write) -> io::Result<()> {
        output.write_all(&match self {
            Self::Gzip(encoder) => encoder.finish()?,
            Self::Zstd(encoder) => encoder.finish()?,
        })
    }
}
