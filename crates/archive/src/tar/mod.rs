//! The members of a tar archive, in order, up to its end marker and on into any archive after it.
//!
//! The `tar` crate decodes the fields of a header. Its own iterator takes a cut archive for a
//! whole one, stops at the first end marker, and reads names of any length into memory.

mod data;
mod end;
mod pax;
mod sparse;

use std::io::{BufRead, Read};

use tar::Header;

use crate::codec::Seal;
use crate::limits::Context;
use crate::{Error, ErrorKind};
use data::{Data, admit_metadata, bad_header, error};
pub(crate) use end::starts_with_end_marker;
use end::{Framing, Gap};
use pax::Extensions;
use sparse::Sparse;

const LEFTOVERS: &str = "leftover bytes after the end of a tar archive";

/// A member other than a directory.
pub(crate) enum TarMember<'a> {
    File(Box<dyn BufRead + 'a>),
    Special(&'static str),
    /// The members after it can still be read.
    Unreadable(Error),
}

type Named<'a> = (Option<Vec<u8>>, TarMember<'a>);

pub(crate) struct Tar<'a> {
    data: Data<'a>,
    layout: Framing,
    context: Context<'a>,
}

impl<'a> Tar<'a> {
    /// It needs no end marker if the `seal` of `input` holds.
    pub(crate) fn new(input: &'a mut dyn BufRead, seal: Seal, context: Context<'a>) -> Self {
        let data = Data::new(input);
        Self { data, layout: Framing::new(seal), context }
    }

    /// The next member and its name. Leftovers have none.
    pub(crate) fn next(&mut self) -> Result<Option<Named<'_>>, Error> {
        loop {
            let (mut header, mut extensions) = (Header::new_old(), Extensions::default());
            match self.next_member_header(&mut header, &mut extensions)? {
                Gap::Header => {}
                Gap::Leftovers => return Ok(Some((None, TarMember::Special(LEFTOVERS)))),
                Gap::End => return Ok(None),
            }
            let kind = header.entry_type().as_byte();
            // GNU's volume label has no data, and leaves its size blank.
            if kind == b'V' {
                continue;
            }
            let name = extensions.take_name().unwrap_or_else(|| header.path_bytes().into_owned());
            let size = extensions.size.map_or_else(|| header.entry_size(), Ok);
            let size = size.map_err(bad_header)?;
            let entry = match kind {
                // These have no data, whatever their size says.
                b'1' => TarMember::Special("hard link"),
                b'2' => TarMember::Special("symbolic link"),
                b'3' | b'4' => TarMember::Special("device"),
                b'6' => TarMember::Special("FIFO"),
                b'5' => continue,
                // Before ustar, only the name marked a directory.
                _ if size == 0 && name.ends_with(b"/") => continue,
                // GNU's listing of a directory.
                b'D' => {
                    self.data.begin(size);
                    continue;
                }
                b'M' => {
                    self.data.begin(size);
                    TarMember::Unreadable(error(ErrorKind::UnsupportedFeature(
                        "more than one volume",
                    )))
                }
                _ => self.file(&header, extensions, size)?,
            };
            return Ok(Some((Some(name), entry)));
        }
    }

    fn file(
        &mut self,
        header: &Header,
        extensions: Extensions,
        size: u64,
    ) -> Result<TarMember<'_>, Error> {
        let map = if header.entry_type().is_gnu_sparse() {
            let map = sparse::Map::of_gnu_header(header, &mut self.data, self.context)?;
            self.data.begin(size);
            Some(map)
        } else {
            self.data.begin(size);
            extensions.sparse_map(&mut self.data, self.context)?
        };
        Ok(match map {
            None => TarMember::File(Box::new(&mut self.data)),
            Some(map) => match Sparse::new(map, &mut self.data, self.context) {
                Ok(file) => TarMember::File(Box::new(file)),
                Err(error) => TarMember::Unreadable(error),
            },
        })
    }

    /// Reads the header of the next member, and what the headers before it say about that member.
    fn next_member_header(
        &mut self,
        header: &mut Header,
        extensions: &mut Extensions,
    ) -> Result<Gap, Error> {
        let mut member_promised = false;
        loop {
            self.data.finish()?;
            match self.layout.next(&mut self.data, header)? {
                Gap::Header => {}
                _ if member_promised => return Err(error(ErrorKind::EndsEarly)),
                end => return Ok(end),
            }
            let kind = header.entry_type().as_byte();
            if !matches!(kind, b'x' | b'X' | b'g' | b'L' | b'K') {
                return Ok(Gap::Header);
            }
            let size = header.entry_size().map_err(bad_header)?;
            admit_metadata(size, self.context)?;
            self.data.begin(size);
            let mut body = Vec::new();
            self.data.read_to_end(&mut body)?;
            match kind {
                b'x' | b'X' => extensions.set_pax_records(&body)?,
                b'L' => extensions.set_long_name(body),
                _ => {}
            }
            member_promised |= kind != b'g';
        }
    }
}
