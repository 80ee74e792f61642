//! The directory of a zip archive, and the proof that it accounts for every byte.
//!
//! Readers of zip show what the directory lists and ignore the rest. That hides a whole archive
//! when two are joined, and passes a cut archive whose last member is a zip itself.

mod launcher;
mod member;
mod storage;

use std::io::{self, BufRead};
use std::ops::Range;

use rawzip::{RangeReader, ReaderAt, ZipArchive, ZipFileHeaderRecord, ZipLocator};

use crate::io::{Buffered, Peek, PooledBuffer, skip_zeros};
use crate::sniff::zip_header::{LOCAL_HEADER_LEN, LOCAL_MAGIC};
use crate::{Error, ErrorKind, Format};
pub(crate) use launcher::ends;
pub(crate) use storage::Storage;

const SUBJECT: &str = Format::Zip.name();

pub(crate) struct Zip {
    archive: ZipArchive<Storage>,
    /// In the order of their data. A name may come more than once.
    entries: Vec<DirectoryRecord>,
    flaw: Option<Error>,
    has_launcher: bool,
}

/// What the directory says of a member.
struct DirectoryRecord {
    name: Box<[u8]>,
    offset: u64,
    location: rawzip::ZipArchiveEntryWayfinder,
    method: rawzip::CompressionMethod,
    flags: rawzip::EntryFlags,
    crc: u32,
}

impl DirectoryRecord {
    fn new(record: &ZipFileHeaderRecord<'_>) -> Self {
        Self {
            name: record.file_path().as_bytes().into(),
            offset: record.local_header_offset(),
            location: record.wayfinder(),
            method: record.compression_method(),
            flags: record.flags(),
            crc: record.crc32(),
        }
    }

    fn size(&self) -> u64 {
        self.location.uncompressed_size_hint()
    }
}

impl Zip {
    pub(crate) fn open(storage: Storage) -> Result<Self, Error> {
        const _: () = assert!(crate::io::CHUNK_LEN >= rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE);
        let mut buffer = PooledBuffer::new();
        let len = storage.len;
        let archive = ZipLocator::new()
            .locate_in_reader(storage, &mut buffer, len)
            .map_err(|(_, error)| describe(error, SUBJECT))?;

        let mut entries = Vec::new();
        if !is_empty_zip64(&archive)? {
            let mut records = archive.entries(&mut buffer);
            while let Some(record) = records.next_entry().map_err(|e| describe(e, SUBJECT))? {
                entries.push(DirectoryRecord::new(&record));
            }
        }
        entries.sort_by_key(|entry| entry.offset);

        let mut zip = Self { archive, entries, flaw: None, has_launcher: false };
        zip.has_launcher = launcher::fills(zip.archive.get_ref(), zip.offset_of(0))?;
        zip.flaw = zip.check_ends().err();
        Ok(zip)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The size of all members, as the directory has it.
    pub(crate) fn announced_size(&self) -> u64 {
        self.entries.iter().map(DirectoryRecord::size).fold(0, u64::saturating_add)
    }

    /// What is wrong with the archive outside its members, which can still be read.
    pub(crate) fn flaw(&self) -> Option<&Error> {
        self.flaw.as_ref()
    }

    /// Whether a program or script comes before the first member.
    pub(crate) fn has_launcher(&self) -> bool {
        self.has_launcher
    }

    /// Where to end a run of members from `start`, for it to be worth handing to a thread.
    pub(crate) fn end_of_batch(&self, start: usize) -> usize {
        const BATCH_BYTES: u64 = 1 << 20;
        const BYTES_PER_MEMBER: u64 = 4 << 10;
        let mut bytes = 0;
        let batch = self.entries[start..].iter().take_while(|entry| {
            let has_room = bytes < BATCH_BYTES;
            bytes += entry.size().min(BATCH_BYTES) + BYTES_PER_MEMBER;
            has_room
        });
        start + batch.count()
    }

    /// Where a member starts. The directory comes after the last.
    fn offset_of(&self, index: usize) -> u64 {
        self.entries.get(index).map_or(self.archive.directory_offset(), |entry| entry.offset)
    }

    fn check_ends(&self) -> Result<(), Error> {
        let mut start = [0; 4];
        self.archive.get_ref().read_at(&mut start, 0)?;
        let marker_len = if matches!(&start, b"PK\x07\x08" | b"PK00") { 4 } else { 0 };
        let (end, len) = (self.archive.end_offset(), self.archive.get_ref().len);
        if end > len {
            Err(ErrorKind::EndsEarly.of(SUBJECT))
        } else if !self.has_launcher && !self.is_padding(marker_len..self.offset_of(0))? {
            Err(ErrorKind::Corrupt("it starts with data that its directory does not list")
                .of(SUBJECT))
        } else if !self.is_padding(end..len)? {
            Err(ErrorKind::TrailingBytes.of(SUBJECT))
        } else {
            Ok(())
        }
    }

    /// Whether `gap` holds only zeros and Android's fillers, or its signatures before the directory.
    fn is_padding(&self, gap: Range<u64>) -> io::Result<bool> {
        const SIGNATURES_END: &[u8; 16] = b"APK Sig Block 42";
        if gap.is_empty() {
            return Ok(true);
        }
        let storage = self.archive.get_ref();
        let mut end = [0; SIGNATURES_END.len()];
        storage.read_at(&mut end, gap.end.saturating_sub(SIGNATURES_END.len() as u64))?;
        if &end == SIGNATURES_END {
            return Ok(true);
        }
        let mut gap = Buffered::new(RangeReader::new(storage, gap));
        let mut gap = Peek::new(&mut gap);
        while !skip_zeros(&mut gap)? {
            if !is_filler(gap.peek(LOCAL_HEADER_LEN)) {
                return Ok(false);
            }
            gap.consume(LOCAL_HEADER_LEN);
        }
        Ok(true)
    }
}

/// Whether `header` is that of a member with no name and no data, as Gradle puts before padding.
fn is_filler(header: &[u8]) -> bool {
    const SIZES_AND_NAME_LEN: Range<usize> = 18..28;
    header.len() == LOCAL_HEADER_LEN
        && header.starts_with(LOCAL_MAGIC)
        && header[SIZES_AND_NAME_LEN] == [0; 10]
}

/// Whether a zip64 has only its end records. rawzip would read the first as part of the directory.
fn is_empty_zip64(archive: &ZipArchive<Storage>) -> io::Result<bool> {
    const RECORD_AND_LOCATOR_LEN: u64 = 56 + 20;
    let mut start = [0; 4];
    Ok(archive.eocd_offset() == RECORD_AND_LOCATOR_LEN
        && archive.entries_hint() == 0
        && archive.get_ref().read_at(&mut start, 0).map(|_| &start == b"PK\x06\x06")?)
}

fn describe(error: rawzip::Error, subject: &'static str) -> Error {
    use rawzip::ErrorKind::{Eof, IO, MissingEndOfCentralDirectory};
    match error.into_kind() {
        IO(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.into(),
        IO(_) | Eof | MissingEndOfCentralDirectory => ErrorKind::EndsEarly.of(subject),
        _ => ErrorKind::Corrupt("a header is damaged").of(subject),
    }
}
