//! The descent through nested layers, and which of them reports a failure.

use std::io::{self, BufRead};
use std::ops::{ControlFlow, Range};

use crate::codec::{Frames, Seal};
use crate::io::{Peek, drain};
use crate::limits::Context;
use crate::sniff::is_tar_name;
use crate::tar::{self, Tar};
use crate::zip::{Storage, Zip};
use crate::{Error, ErrorKind, Format, HEAD_LEN, Limit, codec, refuse_stub, sniff};

/// Something found in an archive.
pub struct Member<'a> {
    /// Its name in each container around it, outermost first, as the bytes that are stored there.
    /// A layer of compression adds no name.
    pub names: &'a [Vec<u8>],
    /// What it is.
    pub content: Content<'a>,
}

/// What a [`Member`] holds.
pub enum Content<'a> {
    /// Bytes of no known binary format.
    Stream(&'a mut dyn BufRead),
    /// Bytes that are certainly of the named binary format.
    Binary(&'static str, &'a mut dyn BufRead),
    /// No text: it is the named kind of file, such as "symbolic link", or of bytes that a format
    /// allows beside its members.
    Special(&'static str),
    /// The member, or the archive if there is no name, could not be read to its end.
    Failure(&'a Error),
}

/// Why a layer was left before its end.
pub(crate) enum Unwind {
    Failed(Error),
    /// The visitor has seen enough.
    Break,
}

impl<E: Into<Error>> From<E> for Unwind {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

type WalkResult = Result<(), Unwind>;

/// What is known of a stream from the layers around it.
pub(crate) struct Around {
    /// How many they are.
    pub(crate) depth: u32,
    /// Whether the nearest name says that it is a tar, or holds one.
    pub(crate) is_tar: bool,
    pub(crate) seal: Seal,
}

/// Shows a visitor the members of one input.
///
/// Damage to one layer makes every layer inside it fail too. So a failure travels outwards until
/// it reaches a stream that is itself sound, and is reported there, once. `names` is not unwound
/// on the way, so the report names the member that was being read.
pub(crate) struct Walker<'a> {
    context: Context<'a>,
    visitor: &'a mut dyn FnMut(Member<'_>) -> ControlFlow<()>,
    names: Vec<Vec<u8>>,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(
        context: Context<'a>,
        visitor: &'a mut dyn FnMut(Member<'_>) -> ControlFlow<()>,
    ) -> Self {
        Self { context, visitor, names: Vec::new() }
    }

    /// Runs the outermost layer, and reports what stopped it.
    pub(crate) fn run(mut self, walk: impl FnOnce(&mut Self) -> WalkResult) -> ControlFlow<()> {
        let outcome = match walk(&mut self) {
            Err(Unwind::Failed(error)) => self.fail(&error, 0),
            outcome => outcome,
        };
        match outcome {
            Err(Unwind::Break) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Visits whatever `input` turns out to be.
    pub(crate) fn contents(&mut self, input: &mut Peek<'_>, around: Around) -> WalkResult {
        let (context, depth) = (self.context, around.depth);
        let head = input.peek(HEAD_LEN);
        let format = match sniff(head) {
            // An empty tar is all zeros, and none of them is text.
            None if around.is_tar && tar::starts_with_end_marker(head) => {
                refuse_stub(b".tar", input)?;
                return self.show(Content::Stream(&mut io::empty()));
            }
            None => return self.show(Content::Stream(input)),
            Some(Format::Binary(name)) => return self.show(Content::Binary(name, input)),
            Some(format) => format,
        };
        context.meter.admit_layer(depth, format.name())?;
        match format {
            Format::Compressed(codec) => {
                let frames = Frames::open(codec, input);
                let around = Around { depth: depth + 1, seal: frames.seal.clone(), ..around };
                self.stream(&mut Peek::new(&mut codec::decompress(frames, input, context)), around)
            }
            Format::Tar => self.tar(Tar::new(input, around.seal, context), depth + 1),
            Format::Zip => {
                let zip = Zip::open(Storage::copy_of(input)?)?;
                context.admit_expansion(zip.announced_size(), format.name())?;
                self.zip(&zip, 0..zip.len(), depth + 1)
            }
            _ => Err(ErrorKind::UnsupportedFormat.of(format.name()).into()),
        }
    }

    /// Visits the data of the member that `names` ends with.
    fn member(&mut self, data: &mut dyn BufRead, depth: u32) -> WalkResult {
        let mut data = Peek::new(data);
        data.peek(HEAD_LEN);
        let name = self.names.last().map_or(&[][..], |name| name);
        let around = Around { depth, is_tar: is_tar_name(name), seal: Seal::NONE };
        match refuse_stub(name, &mut data) {
            Ok(()) => self.stream(&mut data, around),
            Err(error) => {
                drain(&mut data)?;
                self.fail(&error, self.names.len())
            }
        }
    }

    /// Visits what `input` holds and reads it to its end. Fails if `input` itself does.
    pub(crate) fn stream(&mut self, input: &mut Peek<'_>, around: Around) -> WalkResult {
        let level = self.names.len();
        let outcome = self.contents(input, around);
        match &outcome {
            Err(Unwind::Break) => {}
            Err(Unwind::Failed(error)) if error.limit().is_some() => {}
            _ => drain(input)?,
        }
        self.settle(outcome, level)
    }

    fn tar(&mut self, mut tar: Tar<'_>, depth: u32) -> WalkResult {
        while let Some((name, entry)) = tar.next()? {
            let level = self.names.len();
            self.names.extend(name);
            match entry {
                tar::TarMember::File(mut data) => self.member(&mut data, depth)?,
                tar::TarMember::Special(kind) => self.show(Content::Special(kind))?,
                tar::TarMember::Unreadable(error) => self.fail(&error, level + 1)?,
            }
            self.names.truncate(level);
        }
        Ok(())
    }

    pub(crate) fn zip(&mut self, zip: &Zip, members: Range<usize>, depth: u32) -> WalkResult {
        if let (0, Some(error)) = (members.start, zip.flaw()) {
            self.fail(error, self.names.len())?;
        }
        if members.start == 0 && zip.has_launcher() {
            self.show(Content::Special("launcher before a zip archive"))?;
        }
        let context = self.context;
        for member in members.map(|index| zip.member(index)) {
            if depth == 1 {
                context.start_share(member.stored_len());
            }
            let level = self.names.len();
            self.names.push(member.name().to_vec());
            let outcome = member.read(context, |data| match member.is_directory() {
                true => Ok(drain(data)?),
                false => self.member(data, depth),
            });
            match outcome {
                // The members after it have shares of their own.
                Err(Unwind::Failed(error)) if depth == 1 => self.fail(&error, level + 1)?,
                outcome => self.settle(outcome, level + 1)?,
            }
            self.names.truncate(level);
        }
        Ok(())
    }

    /// Reports a failure and goes on with `level` names, unless it ends the whole input.
    fn settle(&mut self, outcome: WalkResult, level: usize) -> WalkResult {
        match outcome {
            Err(Unwind::Failed(error)) if error.limit() != Some(Limit::Expansion) => {
                self.fail(&error, level)?;
            }
            outcome => outcome?,
        }
        self.names.truncate(level);
        Ok(())
    }

    /// Reports damage to what the first `level` names lead to.
    fn fail(&mut self, error: &Error, level: usize) -> WalkResult {
        self.show(Content::Failure(&error.clone().at_level(level)))
    }

    fn show<'m>(&'m mut self, content: Content<'m>) -> WalkResult {
        match (self.visitor)(Member { names: &self.names, content }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Unwind::Break),
        }
    }
}
