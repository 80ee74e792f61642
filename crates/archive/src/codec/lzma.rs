//! liblzma, for xz and for the older LZMA format that zip uses.

use liblzma::stream::{Action, Error, Status, Stream, TELL_UNSUPPORTED_CHECK};

use super::stream::{Advance, Decompressor};
use crate::ErrorKind;
use crate::limits::Window;

pub(crate) struct Lzma(Stream);

impl Lzma {
    /// For the blocks that follow the `header` of an xz stream.
    pub(super) fn xz(header: &[u8]) -> Result<Self, ErrorKind> {
        let stream = Stream::new_stream_decoder(Window::FREE, TELL_UNSUPPORTED_CHECK);
        let mut decoder = Self(stream.map_err(describe)?);
        decoder.decode(header, &mut [0], 0).is_done.map(|_| decoder)
    }

    /// For a stream that starts with the 13-byte header of a `.lzma` file.
    pub(crate) fn legacy() -> Result<Self, ErrorKind> {
        Stream::new_lzma_decoder(Window::FREE).map(Self).map_err(describe)
    }
}

impl Decompressor for Lzma {
    fn window(&self) -> u64 {
        self.0.memlimit()
    }

    fn decode(&mut self, input: &[u8], buffer: &mut [u8], filled: usize) -> Advance {
        let stream = &mut self.0;
        let (read, written) = (stream.total_in(), stream.total_out());
        let is_done = match stream.process(input, &mut buffer[filled..], Action::Run) {
            // A header has asked for a larger window. The library does not say how large, but it
            // refuses any limit that is too low. It allocates in the next call.
            Err(Error::MemLimit) => {
                let mut limit = stream.memlimit();
                while stream.set_memlimit(limit) == Err(Error::MemLimit) {
                    limit += limit / 8;
                }
                Ok(false)
            }
            result => result.map(|status| status == Status::StreamEnd).map_err(describe),
        };
        Advance {
            consumed: (stream.total_in() - read) as usize,
            written: (stream.total_out() - written) as usize,
            is_done,
        }
    }
}

fn describe(error: Error) -> ErrorKind {
    match error {
        Error::Mem => ErrorKind::out_of_memory(),
        Error::Options => ErrorKind::UnsupportedFeature("an unknown filter"),
        Error::UnsupportedCheck => ErrorKind::UnsupportedFeature("an unknown kind of checksum"),
        _ => ErrorKind::DATA_OR_CHECKSUM,
    }
}
