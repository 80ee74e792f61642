//! What a caller asks to have read, and how it is opened.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use utf8scan_archive::read_at_least;

use crate::{Control, Failure, Input, Name, Positioned, ReadAt};

/// Most files in a tree end within this many bytes, and then need no call for their size.
const FIRST_READ: usize = 64 << 10;
/// Up to this size, reading an input in one piece is quicker than setting up chunks.
const MAX_WHOLE: usize = 512 << 10;

/// A file or folder, or bytes from anywhere else under a name. Any path converts into one.
pub struct Source<'a> {
    /// What events call it.
    pub name: Name,
    /// Whether the caller chose it, rather than a folder that holds it. Only then is a binary
    /// format read as text, and may a risky fix replace it.
    pub is_named: bool,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Path,
    File(File),
    Bytes(&'a [u8]),
    Positioned(Positioned),
    Stream(Box<dyn Read + Send + 'a>),
    Unread(Failure),
}

impl<P: AsRef<Path>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self::new(path, Origin::Path)
    }
}

impl<'a> Source<'a> {
    fn new(name: impl AsRef<Path>, origin: Origin<'a>) -> Self {
        Self { name: Name::of(name.as_ref()), is_named: true, origin }
    }

    /// Bytes in memory.
    pub fn bytes(name: impl AsRef<Path>, bytes: &'a [u8]) -> Self {
        Self::new(name, Origin::Bytes(bytes))
    }

    /// Something of `size` bytes that is read by position, such as a remote object. It is read as
    /// a file is, on all cores, and fails if it turns out shorter.
    pub fn positioned(name: impl AsRef<Path>, reader: impl ReadAt + 'static, size: u64) -> Self {
        Self::new(name, Origin::Positioned(Positioned::new(reader, size)))
    }

    /// Something that can be read only once.
    pub fn stream(name: impl AsRef<Path>, reader: impl Read + Send + 'a) -> Self {
        Self::new(name, Origin::Stream(Box::new(reader)))
    }

    /// A file or pipe that is open already, from its cursor on.
    pub fn file(name: impl AsRef<Path>, file: File) -> Self {
        match file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            true => Self::new(name, Origin::File(file)),
            false => Self::stream(name, file),
        }
    }

    /// Something that is not to be read, and is reported in its place among the others.
    pub fn unread(name: impl AsRef<Path>, why: impl Into<Failure>) -> Self {
        Self::new(name, Origin::Unread(why.into()))
    }

    /// What a walk came across, and why it is not to be read if it is not.
    pub(super) fn found(path: PathBuf, unread: Option<Failure>) -> Self {
        let origin = unread.map_or(Origin::Path, Origin::Unread);
        Self { name: Name::of(path), is_named: false, origin }
    }

    /// Its path, if it is to be opened by one.
    pub fn path(&self) -> Option<&Path> {
        matches!(self.origin, Origin::Path).then(|| self.name.path())
    }

    /// The file that it will be read from, if any. This opens it, so a folder is no longer walked.
    pub(crate) fn pin(&mut self) -> Option<&File> {
        match self.path().map(File::open) {
            Some(Ok(file)) => self.origin = Origin::File(file),
            Some(Err(error)) => self.origin = Origin::Unread(error.into()),
            None => {}
        }
        if let Origin::File(file) = &self.origin { Some(file) } else { None }
    }

    /// Its bytes as they are. With a buffer for each thread, small files cost no allocation.
    pub(crate) fn open(
        self,
        into: &'a mut Buffer,
        control: &Control,
    ) -> Result<Input<'a>, Failure> {
        let room = into.0.get_or_insert_with(|| vec![0; MAX_WHOLE + 1]);
        Ok(match self.origin {
            Origin::Path => open_file(File::open(self.name.path())?, room, control),
            Origin::File(file) => open_file(file, room, control),
            Origin::Bytes(it) => control.advance(it.len() as u64).map(|()| Input::Bytes(it)),
            Origin::Positioned(it) => read_if_small(control.watch(it.clone(), it.size()), room, 0),
            Origin::Stream(it) => Input::stream(control.watched(it, 0), &mut room[..FIRST_READ]),
            Origin::Unread(failure) => return Err(failure),
        }?)
    }
}

/// Memory for a small input.
#[derive(Default)]
pub struct Buffer(Option<Vec<u8>>);

fn open_file<'b>(mut file: File, buffer: &'b mut [u8], control: &Control) -> io::Result<Input<'b>> {
    let len = read_at_least(&mut file, &mut buffer[..FIRST_READ], FIRST_READ)?.len();
    if len < FIRST_READ {
        return control.advance(len as u64).map(|()| Input::Bytes(&buffer[..len]));
    }
    // Files in /proc report no size, and one that was open already may start anywhere.
    let metadata = file.metadata()?;
    let size = metadata.len();
    if metadata.is_file() && size >= len as u64 && file.stream_position()? == len as u64 {
        return read_if_small(control.watch(file, size), buffer, len);
    }
    let (head, rest) = buffer.split_at_mut(len);
    Input::stream(control.watched((&*head).chain(file), 0), &mut rest[..FIRST_READ])
}

/// All of a small `input`, of which `buffer` holds the first `filled` bytes.
fn read_if_small(input: Positioned, buffer: &mut [u8], filled: usize) -> io::Result<Input<'_>> {
    if let Ok(size @ ..=MAX_WHOLE) = usize::try_from(input.size())
        && filled + input.fill_at(&mut buffer[filled..=size], filled as u64)? == size
    {
        return Ok(Input::Bytes(&buffer[..size]));
    }
    Ok(Input::Positioned(input))
}
