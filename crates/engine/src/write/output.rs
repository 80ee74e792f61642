//! An open output, from its first byte to its commit.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::compression::{Compression, Compressor};
use super::replacement::Replacement;

/// An open [`Target`](super::Target). It has no buffer, so give it large blocks.
pub struct Output {
    destination: Destination,
    compressor: Option<Compressor>,
    stage: Stage,
}

pub(super) enum Destination {
    /// Standard output, a device or a FIFO: what is written cannot be taken back.
    Stream(Box<dyn Write + Send>),
    /// A regular file, which stays as it is until the commit.
    File(Box<Replacement>),
    /// A file whose replacement has not been started.
    Untouched(PathBuf, Box<Metadata>),
}

#[derive(PartialEq)]
enum Stage {
    Open,
    Prepared,
    /// Some bytes may be missing, so it must never be committed.
    Failed,
}

impl Output {
    pub(super) fn new(to: Destination, compression: Option<Compression>) -> io::Result<Self> {
        let compressor = compression.map(Compressor::new).transpose()?;
        Ok(Self { destination: to, compressor, stage: Stage::Open })
    }

    /// New content for the file at `path`, provided that it stays as it was `seen` before it was
    /// read. It is not compressed, whatever its name.
    ///
    /// Nothing is done until the first write, so a file that needs no fix need not be writable.
    pub fn replacing(path: impl AsRef<Path>, seen: Metadata) -> Self {
        let destination = Destination::Untouched(path.as_ref().to_owned(), Box::new(seen));
        Self { destination, compressor: None, stage: Stage::Open }
    }

    /// Ends the content, and does all of a commit that a full disk can fail. That way, several
    /// outputs can be made ready before the first is put in place.
    pub fn prepare(&mut self) -> io::Result<()> {
        if self.stage != Stage::Prepared {
            self.attempt(|output| {
                let writer = output.destination.writer()?;
                if let Some(compressor) = output.compressor.take() {
                    compressor.finish(writer)?;
                }
                writer.flush()?;
                output.destination.file().map_or(Ok(()), Replacement::prepare)
            })?;
            self.stage = Stage::Prepared;
        }
        Ok(())
    }

    /// Puts what was written in place.
    pub fn commit(mut self) -> io::Result<()> {
        self.prepare()?;
        match self.destination {
            Destination::File(file) => file.commit(),
            Destination::Stream(_) | Destination::Untouched(..) => Ok(()),
        }
    }

    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        match self.stage {
            Stage::Open => step(self).inspect_err(|error| {
                if error.kind() != ErrorKind::Interrupted {
                    self.stage = Stage::Failed;
                }
            }),
            Stage::Prepared => Err(io::Error::other("the output has been ended")),
            Stage::Failed => Err(io::Error::other("an earlier write failed")),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| match &mut output.compressor {
            Some(compressor) => compressor.write(bytes, output.destination.writer()?),
            None => output.destination.writer()?.write(bytes),
        })
    }

    /// What is to be compressed may be held back until [`prepare`](Self::prepare).
    fn flush(&mut self) -> io::Result<()> {
        match &mut self.destination {
            Destination::Stream(stream) => stream.flush(),
            Destination::File(_) | Destination::Untouched(..) => Ok(()),
        }
    }
}

impl Destination {
    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        match self {
            Self::Stream(stream) => Ok(stream),
            Self::File(file) => Ok(file.content()),
            Self::Untouched(path, seen) => {
                let file =
                    Replacement::start(fs::canonicalize(path)?, Some(Metadata::clone(seen)))?;
                *self = Self::File(Box::new(file));
                self.writer()
            }
        }
    }

    fn file(&self) -> Option<&Replacement> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}
