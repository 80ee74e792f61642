//! One member of a zip archive: decompressed, and checked against the directory.

use std::io::{self, BufRead, Read};

use rawzip::CompressionMethod as Method;

use super::{DirectoryRecord, Zip, describe};
use crate::codec::{self, Decompressed, Deflate, Deflate64, Frames, Lzma};
use crate::io::{Buffered, read_buffered};
use crate::limits::Context;
use crate::{Codec, Error, ErrorKind};

const SUBJECT: &str = "zip member";

const UNLISTED_DATA: ErrorKind =
    ErrorKind::Corrupt("data that its directory does not list follows this member");

/// The most that a streaming writer puts after the data: a signature, the checksum and two sizes.
const MAX_DESCRIPTOR_LEN: u64 = 24;

pub(crate) struct ZipMember<'a> {
    zip: &'a Zip,
    entry: &'a DirectoryRecord,
    /// Where the next member, or the directory, starts.
    next_offset: u64,
}

impl Zip {
    pub(crate) fn member(&self, index: usize) -> ZipMember<'_> {
        ZipMember { zip: self, entry: &self.entries[index], next_offset: self.offset_of(index + 1) }
    }
}

impl ZipMember<'_> {
    pub(crate) fn name(&self) -> &[u8] {
        &self.entry.name
    }

    /// How much of the archive is its own.
    pub(crate) fn stored_len(&self) -> u64 {
        let len = self.zip.archive.get_ref().len;
        self.next_offset.min(len).saturating_sub(self.entry.offset)
    }

    /// An entry with data is a file, whatever its name. So is a symbolic link: no checksum covers
    /// the mode, and one wrong bit there must not hide a member.
    pub(crate) fn is_directory(&self) -> bool {
        matches!(self.name(), [.., b'/' | b'\\']) && self.entry.size() == 0
    }

    /// Calls `read` with the member's bytes, which end without an error only if they are right.
    pub(crate) fn read<E: From<Error>>(
        &self,
        context: Context<'_>,
        read: impl FnOnce(&mut dyn BufRead) -> Result<(), E>,
    ) -> Result<(), E> {
        let entry = self.entry;
        if entry.flags.is_encrypted() {
            return Err(ErrorKind::Encrypted.of(SUBJECT).into());
        }
        let stored = self.zip.archive.get_entry(entry.location);
        let stored = stored.map_err(|error| describe(error, SUBJECT))?;
        let (_, end) = stored.compressed_data_range();
        if end > self.next_offset {
            return Err(ErrorKind::Corrupt("it overlaps what follows it").of(SUBJECT).into());
        }

        let mut stored = Buffered::new(stored.reader());
        let mut with_header;
        let bare = Frames::bare(SUBJECT);
        let mut data: Box<dyn BufRead> = match entry.method {
            Method::STORE => Box::new(&mut stored),
            // Some writers give an empty file a method but no stream.
            _ if entry.location.compressed_size_hint() == 0 => Box::new(io::empty()),
            Method::DEFLATE => Decompressed::boxed(Deflate::bare(), bare, &mut stored, context),
            Method::DEFLATE64 => Decompressed::boxed(Deflate64::new(), bare, &mut stored, context),
            Method::LZMA => {
                with_header = io::Cursor::new(self.lzma_header(&mut stored)?).chain(&mut stored);
                let decoder = Lzma::legacy().map_err(|kind| kind.of(SUBJECT))?;
                Decompressed::boxed(decoder, bare, &mut with_header, context)
            }
            Method::BZIP2 => codec::decompress(Frames::of(Codec::Bzip2), &mut stored, context),
            Method::XZ => codec::decompress(Frames::of(Codec::Xz), &mut stored, context),
            Method::ZSTD | Method::ZSTD_DEPRECATED => {
                codec::decompress(Frames::of(Codec::Zstd), &mut stored, context)
            }
            Method::PPMD => return Err(unsupported("PPMd compression").into()),
            _ => return Err(unsupported("a rare compression method").into()),
        };
        read(&mut Verified::new(&mut data, entry))?;

        let descriptor = if entry.flags.has_data_descriptor() { MAX_DESCRIPTOR_LEN } else { 0 };
        let gap = end.saturating_add(descriptor)..self.next_offset;
        match self.zip.is_padding(gap).map_err(Error::from)? {
            true => Ok(()),
            false => Err(UNLISTED_DATA.of(super::SUBJECT).into()),
        }
    }

    /// Turns zip's LZMA header (a version, a length and five bytes of properties) into that of a
    /// `.lzma` file (the properties and a size), which the library reads.
    fn lzma_header(&self, stored: &mut dyn Read) -> Result<Vec<u8>, Error> {
        const HAS_END_MARK: u16 = 0x02;
        let mut header = Vec::new();
        stored.take(9).read_to_end(&mut header)?;
        let properties = header.get(4..9).ok_or(ErrorKind::EndsEarly.of(SUBJECT))?;
        let size = match self.entry.flags.bits() & HAS_END_MARK {
            0 => self.entry.size(),
            _ => u64::MAX,
        };
        Ok([properties, &size.to_le_bytes()].concat())
    }
}

fn unsupported(feature: &'static str) -> Error {
    ErrorKind::UnsupportedFeature(feature).of(SUBJECT)
}

/// Fails unless the bytes have the size and the checksum that the directory gives.
struct Verified<'a> {
    data: &'a mut dyn BufRead,
    entry: &'a DirectoryRecord,
    crc: crc32fast::Hasher,
    size: u64,
    /// How many bytes in `data`'s buffer are already in `crc` and `size`.
    counted: usize,
}

impl<'a> Verified<'a> {
    fn new(data: &'a mut dyn BufRead, entry: &'a DirectoryRecord) -> Self {
        Self { data, entry, crc: crc32fast::Hasher::new(), size: 0, counted: 0 }
    }
}

impl BufRead for Verified<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let bytes = self.data.fill_buf()?;
        if let Some(new @ [_, ..]) = bytes.get(self.counted..) {
            self.crc.update(new);
            self.size += new.len() as u64;
            self.counted = bytes.len();
        }
        let fault = if self.size > self.entry.size() {
            ErrorKind::Corrupt("it is longer than the directory says")
        } else if !bytes.is_empty() {
            return Ok(bytes);
        } else if self.size < self.entry.size() {
            ErrorKind::EndsEarly
        } else if self.crc.clone().finalize() != self.entry.crc {
            ErrorKind::Checksum
        } else {
            return Ok(bytes);
        };
        Err(fault.of(SUBJECT).into())
    }

    fn consume(&mut self, len: usize) {
        self.counted -= len;
        self.data.consume(len);
    }
}

impl Read for Verified<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
