//! An open output, from its first byte to its commit.

use std::fs::Metadata;
use std::io::{self, Write};

use super::{compression::Compressor, replacement::Replacement};
use crate::{event::Failure, name::Name};

/// An open [`Target`](super::Target). It has no buffer, so give it large blocks. Its errors turn
/// into [`Failure::Write`].
pub struct Output {
    pub(super) name: Name,
    pub(super) body: Body,
    pub(super) compressor: Option<Compressor>,
    /// Some bytes may be missing, so it must never be committed.
    pub(super) has_failed: bool,
}

pub(super) enum Body {
    /// Standard output, a device or a FIFO: what is written cannot be taken back.
    Stream(Box<dyn Write + Send>),
    /// A regular file, which stays as it is until the commit.
    File(Box<Replacement>),
}

impl Output {
    /// New content for the file called `name`, provided that it stays as it was `seen` before it
    /// was read. It is not compressed, whatever its name.
    ///
    /// Nothing is done until the first write, so a file that needs no fix need not be writable.
    pub fn replacing(name: &Name, seen: Metadata) -> Self {
        let body = Body::File(Box::new(Replacement::new(name.path().into(), Some(seen))));
        Self { name: name.clone(), body, compressor: None, has_failed: false }
    }

    /// Puts what was written in place. A full disk fails before the first of `outputs` is.
    pub fn commit<const N: usize>(mut outputs: [Self; N]) -> io::Result<()> {
        outputs.iter_mut().try_for_each(|output| output.attempt(Self::prepare))?;
        outputs.into_iter().try_for_each(|output| match output.body {
            Body::File(file) => file.commit().map_err(|error| failure(&output.name, error)),
            Body::Stream(_) => Ok(()),
        })
    }

    fn prepare(&mut self) -> io::Result<()> {
        if let Some(compressor) = self.compressor.take() {
            self.put(&compressor.finish()?)?;
        }
        match &mut self.body {
            Body::Stream(stream) => stream.flush(),
            Body::File(file) => file.prepare(),
        }
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        let packed = self.compressor.as_mut().map(|it| it.push(bytes)).transpose()?;
        match &mut self.body {
            Body::Stream(stream) => stream.write_all(packed.as_deref().unwrap_or(bytes)),
            Body::File(file) => file.start()?.append(packed.as_deref().unwrap_or(bytes)),
        }
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        let too_late = || Err(io::Error::other("an earlier write failed"));
        let outcome = if self.has_failed { too_late() } else { step(self) };
        self.has_failed = outcome.is_err();
        outcome.map_err(|error| failure(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| output.put(bytes)).map(|()| bytes.len())
    }

    /// Only a commit does.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn failure(name: &Name, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), Failure::Write(name.clone(), error))
}
