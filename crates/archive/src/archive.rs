//! An opened archive, and the ways to read it.

use std::cell::Cell;
use std::io::{self, BufRead, Read};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use utf8scan_parallel::ordered::Turn;

use crate::io::{Peek, read_buffered};
use crate::limits::{Context, Meter};
use crate::walk::Walker;
use crate::zip::{Storage, Zip};
use crate::{Error, ErrorKind, Format, HEAD_LEN, Input, Member, codec, sniff};

/// A compressed stream or a container, or one [`Part`] of a container.
pub struct Archive<'a> {
    format: Format,
    meter: Arc<Meter>,
    body: Body<'a>,
}

enum Body<'a> {
    Unread(Input<'a>),
    ZipMembers(Arc<Zip>, Range<usize>),
    Failed(Error),
}

impl<'a> Archive<'a> {
    pub(crate) fn new(format: Format, input: Input<'a>, meter: Meter) -> Self {
        Self { format, meter: Arc::new(meter), body: Body::Unread(input) }
    }

    /// The format of its outermost layer.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Shows `visitor` every member and every failure, in order, until it breaks.
    ///
    /// The visitor may leave a member half read: the rest is read for it, so that checksums are
    /// still checked. If a read fails, it should report nothing, since the failure comes next.
    ///
    /// It waits for its `turn` among the executor's jobs when a decompression window does not fit
    /// the shared budget, so that only one job is ever over it, and when a part nears the
    /// expansion limit, so that parts reach it in their order.
    pub fn visit(
        self,
        turn: Turn<'_>,
        visitor: &mut dyn FnMut(Member<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { meter, body, .. } = self.with_zip_directory();
        let context = Context { meter: &meter, share: &Cell::new(None), turn };
        Walker::new(context, visitor).run(|walker| match body {
            Body::Unread(mut input) => {
                walker.contents(&mut Peek::new(&mut Counted(input.reader(), &meter)), 0)
            }
            Body::ZipMembers(zip, members) => walker.zip(&zip, members, 1),
            Body::Failed(error) => Err(error.into()),
        })
    }

    /// Cuts a zip into parts that different threads can visit, and gives back any other archive.
    ///
    /// In order, the parts show what the whole would.
    pub fn into_parts(self) -> Result<impl Iterator<Item = Part> + Send + use<>, Self> {
        let archive = self.with_zip_directory();
        let Body::ZipMembers(zip, members) = archive.body else { return Err(archive) };
        let Range { start, end } = members;
        let part_from = move |start| Part {
            members: start..zip.end_of_batch(start).min(end),
            zip: zip.clone(),
            meter: archive.meter.clone(),
        };
        Ok(std::iter::successors(Some(part_from(start)), move |last| {
            (last.members.end < end).then(|| part_from(last.members.end))
        }))
    }

    /// Calls `read` with the one stream that is inside all layers of compression.
    ///
    /// Fails if there is a container inside. Damage shows as an error from the stream, which ends
    /// only when every layer has been checked.
    pub fn decompress<T>(self, read: impl FnOnce(&mut dyn BufRead) -> T) -> Result<T, Error> {
        let Body::Unread(mut input) = self.body else {
            return Err(ErrorKind::Container.of(self.format.name()));
        };
        let context = Context { meter: &self.meter, share: &Cell::new(None), turn: Turn::FIRST };
        peel(&mut Counted(input.reader(), &self.meter), context, 0, read)
    }

    /// Reads the directory if this is a zip that has not been started.
    fn with_zip_directory(self) -> Self {
        let body = match (self.format, self.body) {
            (Format::Zip, Body::Unread(input)) => match open_zip(input, &self.meter) {
                Ok(zip) => {
                    let members = 0..zip.len();
                    Body::ZipMembers(Arc::new(zip), members)
                }
                Err(error) => Body::Failed(error),
            },
            (_, body) => body,
        };
        Self { body, ..self }
    }
}

/// Some members of a zip, to be sent to a thread and turned into an [`Archive`] there.
pub struct Part {
    meter: Arc<Meter>,
    zip: Arc<Zip>,
    members: Range<usize>,
}

impl From<Part> for Archive<'_> {
    fn from(Part { meter, zip, members }: Part) -> Self {
        Self { format: Format::Zip, meter, body: Body::ZipMembers(zip, members) }
    }
}

fn open_zip(input: Input<'_>, meter: &Meter) -> Result<Zip, Error> {
    meter.admit_layer(0, Format::Zip.name())?;
    let zip = Zip::open(match input {
        Input::Positioned(input) => Storage::new(input),
        mut input => Storage::copy_of(&mut Counted(input.reader(), meter))?,
    })?;
    meter.admit_expansion(zip.announced_size(), Format::Zip.name())?;
    Ok(zip)
}

fn peel<T>(
    input: &mut dyn BufRead,
    context: Context<'_>,
    depth: u32,
    read: impl FnOnce(&mut dyn BufRead) -> T,
) -> Result<T, Error> {
    let mut input = Peek::new(input);
    match sniff(input.peek(HEAD_LEN)) {
        None | Some(Format::Binary(_)) => Ok(read(&mut input)),
        Some(format @ Format::Compressed(codec)) => {
            context.meter.admit_layer(depth, format.name())?;
            peel(&mut codec::decompress(codec, &mut input, context), context, depth + 1, read)
        }
        Some(Format::Unsupported(name)) => Err(ErrorKind::UnsupportedFormat.of(name)),
        Some(format) => Err(ErrorKind::Container.of(format.name())),
    }
}

/// Counts what is taken from the input, whose size the expansion limit needs.
struct Counted<'a>(Box<dyn BufRead + 'a>, &'a Meter);

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
        self.1.count_read(len);
    }
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
