//! An opened archive, and the ways to read it.

use std::cell::Cell;
use std::io::BufRead;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use utf8scan_parallel::ordered::Turn;

use crate::codec::{AnyPreviews, Batching, Frames, Seal, decompress_input};
use crate::io::{Peek, drain};
use crate::limits::{Account, Context, Counted, Meter};
use crate::walk::{Around, Walker};
use crate::zip::{Storage, Zip};
use crate::{Error, ErrorKind, Format, HEAD_LEN, Input, Member, codec, sniff};

/// A compressed stream or a container, or one [`Part`] of a container.
pub struct Archive<'a> {
    format: Format,
    meter: Arc<Meter>,
    body: ArchiveBody<'a>,
    /// Whether its name says that it is a tar, or holds one.
    is_tar: bool,
    batching: Batching<'a>,
}

enum ArchiveBody<'a> {
    Unread(Input<'a>),
    ZipMembers(Arc<Zip>, Range<usize>),
    Failed(Error),
}

impl<'a> Archive<'a> {
    pub(crate) fn new(format: Format, input: Input<'a>, is_tar: bool, meter: Meter) -> Self {
        let (meter, body) = (Arc::new(meter), ArchiveBody::Unread(input));
        Self { format, meter, body, is_tar, batching: Batching::default() }
    }

    /// Sets how many bytes a thread decodes at a time where pieces are smaller: 1 MiB by default.
    /// An input of less than an eighth of that stays on the calling thread.
    pub fn with_batch_len(self, len: usize) -> Self {
        Self { batching: Batching { len: len.clamp(1, 1 << 30), ..self.batching }, ..self }
    }

    /// Has the threads that decode it fill `previews`.
    pub fn with_previews(self, previews: Option<&'a dyn AnyPreviews>) -> Self {
        Self { batching: Batching { previews, ..self.batching }, ..self }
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
        let Self { format, meter, body, is_tar, batching } = self.with_zip_directory();
        let context =
            Context { meter: &meter, account: Account::Shared, share: &Cell::new(None), turn };
        Walker::new(context, visitor).run(|walker| match (body, format) {
            (ArchiveBody::Unread(input), Format::Compressed(codec)) => {
                meter.admit_layer(0, format.name())?;
                decompress_input(codec, input, context, batching, |stream, seal| {
                    walker.stream(&mut Peek::new(stream), Around { depth: 1, is_tar, seal })
                })
            }
            (ArchiveBody::Unread(mut input), _) => {
                let around = Around { depth: 0, is_tar, seal: Seal::NONE };
                let mut input = Counted(input.reader(), &meter);
                let mut input = Peek::new(&mut input);
                walker.contents(&mut input, around)?;
                // If its first read failed, it was shown as text, and the failure is still to come.
                Ok(drain(&mut input)?)
            }
            (ArchiveBody::ZipMembers(zip, members), _) => walker.zip(&zip, members, 1),
            (ArchiveBody::Failed(error), _) => Err(error.into()),
        })
    }

    /// Cuts a zip into parts that different threads can visit, and gives back any other archive.
    ///
    /// In order, the parts show what the whole would.
    pub fn into_parts(self) -> Result<impl Iterator<Item = Part> + Send + use<>, Self> {
        let archive = self.with_zip_directory();
        let ArchiveBody::ZipMembers(zip, members) = archive.body else { return Err(archive) };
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
        let (ArchiveBody::Unread(input), Format::Compressed(codec)) = (self.body, self.format)
        else {
            return Err(not_one_stream(self.format));
        };
        self.meter.admit_layer(0, self.format.name())?;
        let context = Context {
            meter: &self.meter,
            account: Account::Shared,
            share: &Cell::new(None),
            turn: Turn::FIRST,
        };
        decompress_input(codec, input, context, self.batching, |stream, _| {
            peel(stream, context, 1, read)
        })
    }

    /// Reads the directory if this is a zip that has not been started.
    fn with_zip_directory(self) -> Self {
        let body = match (self.format, self.body) {
            (Format::Zip, ArchiveBody::Unread(input)) => match open_zip(input, &self.meter) {
                Ok(zip) => {
                    let members = 0..zip.len();
                    ArchiveBody::ZipMembers(Arc::new(zip), members)
                }
                Err(error) => ArchiveBody::Failed(error),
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
        let body = ArchiveBody::ZipMembers(zip, members);
        Self { format: Format::Zip, meter, body, is_tar: false, batching: Batching::default() }
    }
}

fn open_zip(input: Input<'_>, meter: &Meter) -> Result<Zip, Error> {
    meter.admit_layer(0, Format::Zip.name())?;
    let zip = Zip::open(match input {
        Input::Positioned(input) => Storage::new(input),
        mut input => Storage::copy_of(&mut Counted(input.reader(), meter))?,
    })?;
    meter.admit_expansion(Account::Shared, zip.announced_size(), Format::Zip.name())?;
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
            let frames = Frames::open(codec, &mut input);
            peel(&mut codec::decompress(frames, &mut input, context), context, depth + 1, read)
        }
        Some(format) => Err(not_one_stream(format)),
    }
}

fn not_one_stream(format: Format) -> Error {
    match format {
        Format::Unsupported(name) => ErrorKind::UnsupportedFormat.of(name),
        _ => ErrorKind::Container.of(format.name()),
    }
}
