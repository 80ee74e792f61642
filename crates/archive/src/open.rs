//! Tells what an input is.

use std::io;
use std::sync::Arc;

use crate::limits::{Meter, Totals};
use crate::sniff::zip_header::is_launcher;
use crate::sniff::{is_archive_name, is_tar_name};
use crate::{Archive, Format, Input, Limits, refuse_stub, sniff, tar, zip};

/// Opens inputs under one set of [`Limits`]. Clones share the window budget.
#[derive(Clone, Debug, Default)]
pub struct Opener {
    limits: Limits,
    totals: Arc<Totals>,
}

/// An input, sorted by what its content shows.
pub enum Opened<'a> {
    /// Neither an archive nor a known binary format.
    Plain(Input<'a>),
    /// Certainly of the named binary format, such as "PNG image".
    Binary(&'static str, Input<'a>),
    /// A compressed stream or a container.
    Archive(Archive<'a>),
}

impl Opener {
    /// Makes an opener. It starts no thread and reserves no memory.
    pub fn new(limits: Limits) -> Self {
        Self { limits, totals: Arc::default() }
    }

    /// Tells what `input` is. Its `name` serves only to [refuse a stub](refuse_stub), and to tell
    /// an empty tar from other zeros.
    pub fn open<'a>(&self, name: &[u8], mut input: Input<'a>) -> io::Result<Opened<'a>> {
        let head = input.head()?;
        let mut format = sniff(&head);
        let (is_tar, is_blank) = (is_tar_name(name), tar::starts_with_end_marker(&head));
        if is_launcher(&head, format) && zip::ends(&input)? {
            format = Some(Format::Zip);
        } else if format.is_none() && is_archive_name(name) {
            refuse_stub(name, &mut input.reader())?;
            format = (is_tar && is_blank).then_some(Format::Tar);
        }
        Ok(match format {
            None => Opened::Plain(input),
            Some(Format::Binary(name)) => Opened::Binary(name, input),
            Some(format) => {
                let meter = Meter::new(self.limits, self.totals.clone(), input.size().unwrap_or(0));
                Opened::Archive(Archive::new(format, input, is_tar, meter))
            }
        })
    }
}
