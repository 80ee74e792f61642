//! gzip, and the two kinds of deflate in zip.

use sirocco::inflate;

use super::splittable::Framed;
use super::stream::{Advance, Decompressor};
use crate::ErrorKind;
use crate::io::Peek;

/// Decodes in place: the end of the output stays in the buffer as the window.
pub(crate) struct Deflate(Box<inflate::Decoder>);

impl Deflate {
    pub(crate) fn bare() -> Self {
        Self::new(sirocco::Format::Deflate)
    }

    // The decoder's tables pass through the stack, and must not stay there during the recursion.
    #[inline(never)]
    fn new(format: sirocco::Format) -> Self {
        Self(Box::new(inflate::Decoder::new(format)))
    }
}

/// For gzip.
impl Default for Deflate {
    fn default() -> Self {
        Self::new(sirocco::Format::Gzip)
    }
}

impl Framed for Deflate {
    const MAGIC: &[u8] = b"\x1F\x8B\x08";
}

impl Decompressor for Deflate {
    fn start(&mut self, _: &mut Peek<'_>) -> Result<(), ErrorKind> {
        self.0.reset();
        Ok(())
    }

    fn make_room(&mut self, buffer: &mut [u8], filled: usize) -> usize {
        if filled == buffer.len() { filled - self.0.make_room(buffer) } else { filled }
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8], _: usize) -> Advance {
        let before = self.0.total_out();
        let (consumed, written, is_done) = match self.0.decompress(input, buffer, false) {
            Ok(progress) => (progress.consumed, progress.output.len(), Ok(progress.done)),
            Err(inflate::Error::ChecksumMismatch) => {
                (0, (self.0.total_out() - before) as usize, Err(ErrorKind::Checksum))
            }
            Err(_) => (0, 0, Err(ErrorKind::UNDECODABLE)),
        };
        Advance { consumed, written, is_done }
    }
}

/// What Windows Explorer uses for large files.
pub(crate) struct Deflate64(Box<deflate64::InflaterManaged>);

impl Deflate64 {
    // As for `Deflate::new`.
    #[inline(never)]
    pub(crate) fn new() -> Self {
        Self(Box::new(deflate64::InflaterManaged::new()))
    }
}

impl Decompressor for Deflate64 {
    fn decode(&mut self, input: &[u8], buffer: &mut [u8], filled: usize) -> Advance {
        let result = self.0.inflate(input, &mut buffer[filled..]);
        let is_done =
            if result.data_error { Err(ErrorKind::UNDECODABLE) } else { Ok(self.0.finished()) };
        Advance { consumed: result.bytes_consumed, written: result.bytes_written, is_done }
    }
}
