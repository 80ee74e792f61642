//! Tells what an input is.

use std::io;
use std::sync::Arc;

use crate::limits::{Meter, Totals};
use crate::sniff::is_archive_name;
use crate::{Archive, Format, Input, Limits, refuse_stub, sniff};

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

    /// Tells what `input` is. Its `name` serves only to [refuse a stub](refuse_stub).
    pub fn open<'a>(&self, name: &[u8], mut input: Input<'a>) -> io::Result<Opened<'a>> {
        let format = sniff(&input.head()?);
        Ok(match format {
            None => {
                if is_archive_name(name) {
                    refuse_stub(name, &mut input.reader())?;
                }
                Opened::Plain(input)
            }
            Some(Format::Binary(name)) => Opened::Binary(name, input),
            Some(format) => {
                let size = match &input {
                    Input::Bytes(bytes) => bytes.len() as u64,
                    Input::Positioned(input) => input.size(),
                    Input::Stream(_) => 0,
                };
                let meter = Meter::new(self.limits, self.totals.clone(), size);
                Opened::Archive(Archive::new(format, input, meter))
            }
        })
    }
}
