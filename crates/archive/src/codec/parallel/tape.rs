//! The input, in chunks that threads share so that each is read only once.
//!
//! A chunk of a file is read by the first thread that needs it. A pipe can be read only by the
//! thread that owns it, and for the others it ends where that has got to.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use utf8scan_parallel::Positioned;

use crate::io::{CHUNK_LEN, PooledBuffer, read_buffered, read_some};
use crate::limits::{Meter, Reservation};
use crate::{Error, Input};

pub(super) struct Tape<'a> {
    source: Backing<'a>,
    store: Mutex<Store>,
}

#[derive(Clone, Copy)]
enum Backing<'a> {
    Bytes(&'a [u8]),
    Positioned(&'a Positioned),
    Pipe,
}

/// A chunk and how much of it is filled.
type Slot = OnceLock<Result<(PooledBuffer, usize), Error>>;

#[derive(Default)]
struct Store {
    /// By offset.
    slots: BTreeMap<u64, Arc<Slot>>,
    spare: Vec<PooledBuffer>,
    /// Nothing before this is needed any more.
    start: u64,
}

pub(super) struct Pipe<'a> {
    reader: &'a mut dyn BufRead,
    /// How much of it is on the tape.
    end: u64,
    has_ended: bool,
    memory: Reservation<'a>,
}

impl<'a> Tape<'a> {
    pub(super) fn of(
        input: &'a mut Input<'_>,
        meter: &'a Meter,
    ) -> (Self, Option<RefCell<Pipe<'a>>>) {
        let (source, pipe) = match input {
            Input::Bytes(bytes) => (Backing::Bytes(bytes), None),
            Input::Positioned(input) => (Backing::Positioned(input), None),
            Input::Stream(reader) => {
                let memory = Reservation::new(meter, rayon::current_num_threads());
                (Backing::Pipe, Some(Pipe { reader, end: 0, has_ended: false, memory }.into()))
            }
        };
        (Self { source, store: Mutex::default() }, pipe)
    }

    pub(super) fn cursor(&self, offset: u64) -> TapeCursor<'_> {
        TapeCursor { tape: self, offset, slot: None }
    }

    /// The first offset that is still of use.
    pub(super) fn start(&self) -> u64 {
        self.store().start
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spare_chunk(&self) -> PooledBuffer {
        let spare = self.store().spare.pop();
        spare.unwrap_or_else(PooledBuffer::new)
    }

    /// The filled slot that holds `offset` if any does, and where it starts.
    fn slot(&self, offset: u64) -> Option<(u64, Arc<Slot>)> {
        let Backing::Positioned(input) = self.source else {
            let store = self.store();
            return store.slots.range(..=offset).next_back().map(|(&at, slot)| (at, slot.clone()));
        };
        // The same chunks as one thread reads, so that damage costs the same text before it.
        let start = offset - offset % CHUNK_LEN as u64;
        let slot = self.store().slots.entry(start).or_default().clone();
        slot.get_or_init(|| {
            let mut chunk = self.spare_chunk();
            let len = input.fill_at(&mut chunk, start)?;
            Ok((chunk, len))
        });
        Some((start, slot))
    }

    /// Lets go of the chunks that end by `offset`.
    fn release(&self, offset: u64) {
        let store = &mut *self.store();
        store.start = offset;
        while let Some(first) = store.slots.first_entry() {
            let filled = first.get().get().and_then(|slot| slot.as_ref().ok());
            if first.key() + filled.map_or(CHUNK_LEN, |&(_, len)| len) as u64 > offset {
                break;
            }
            let unshared = Arc::into_inner(first.remove()).and_then(OnceLock::into_inner);
            store.spare.extend(unshared.and_then(Result::ok).map(|(chunk, _)| chunk));
        }
    }
}

/// Reads a tape from any offset, on any thread.
pub(super) struct TapeCursor<'a> {
    tape: &'a Tape<'a>,
    offset: u64,
    slot: Option<(u64, Arc<Slot>)>,
}

impl TapeCursor<'_> {
    fn lent(&self) -> io::Result<&[u8]> {
        let (start, bytes) = match (self.tape.source, &self.slot) {
            (Backing::Bytes(bytes), _) => (0, bytes),
            (_, Some((start, slot))) => match slot.wait() {
                Ok((chunk, len)) => (*start, &chunk[..*len]),
                Err(error) => return Err(error.clone().into()),
            },
            (_, None) => return Ok(&[]),
        };
        Ok(&bytes[(self.offset - start).min(bytes.len() as u64) as usize..])
    }
}

impl BufRead for TapeCursor<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.lent()?.is_empty() {
            self.slot = self.tape.slot(self.offset);
        }
        self.lent()
    }

    fn consume(&mut self, len: usize) {
        self.offset += len as u64;
    }
}

impl Read for TapeCursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}

/// A tape as the thread sees it that owns the input.
#[derive(Clone, Copy)]
pub(super) struct Feed<'a, 'p> {
    pub(super) tape: &'a Tape<'a>,
    pub(super) pipe: Option<&'a RefCell<Pipe<'p>>>,
}

impl<'a, 'p> Feed<'a, 'p> {
    /// Reads it all, and lets go of what is more than `kept` bytes behind.
    pub(super) fn reader(self, kept: u64) -> impl BufRead + use<'a, 'p> {
        TapeReader { feed: self, cursor: self.tape.cursor(0), kept }
    }

    /// Lets other threads read up to `end`. False if there is nothing at `start`, or no memory.
    pub(super) fn offer(self, start: u64, end: u64) -> bool {
        match (self.tape.source, self.pipe) {
            (Backing::Bytes(bytes), _) => start < bytes.len() as u64,
            (Backing::Positioned(input), _) => start < input.size(),
            (Backing::Pipe, pipe) => pipe.map(RefCell::borrow_mut).is_some_and(|mut pipe| {
                let held = end.max(pipe.end).saturating_sub(self.tape.start());
                let fits = pipe.memory.resize(held);
                while fits && pipe.end < end && !pipe.has_ended {
                    pipe.read_chunk(self.tape, CHUNK_LEN);
                }
                fits && start < pipe.end
            }),
        }
    }
}

impl Pipe<'_> {
    /// Puts `wanted` bytes or more on the tape, unless it ends or fails first.
    fn read_chunk(&mut self, tape: &Tape<'_>, wanted: usize) {
        let (mut chunk, mut len, mut failure) = (tape.spare_chunk(), 0, None);
        while len < wanted && !self.has_ended {
            match read_some(&mut self.reader, &mut chunk[len..]) {
                Ok(0) => self.has_ended = true,
                Ok(read) => len += read,
                Err(error) => (self.has_ended, failure) = (true, Some(error)),
            }
        }
        let slots = &mut tape.store().slots;
        slots.insert(self.end, Arc::new(Ok((chunk, len)).into()));
        self.end += len as u64;
        slots.extend(failure.map(|error| (self.end, Arc::new(Err(error.into()).into()))));
    }
}

struct TapeReader<'a, 'p> {
    feed: Feed<'a, 'p>,
    cursor: TapeCursor<'a>,
    kept: u64,
}

impl BufRead for TapeReader<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.cursor.lent()?.is_empty() {
            let Feed { tape, pipe } = self.feed;
            self.cursor.slot = None;
            tape.release(self.cursor.offset.saturating_sub(self.kept));
            let offset = self.cursor.offset;
            // A file may have grown since its last chunk was read.
            if let (Backing::Positioned(input), short @ 1..) =
                (tape.source, offset % CHUNK_LEN as u64)
                && input.fill_at(&mut [0], offset)? > 0
            {
                tape.store().slots.remove(&(offset - short));
            }
            if let Some(mut pipe) = pipe.map(RefCell::borrow_mut)
                && pipe.end == offset
                && !pipe.has_ended
            {
                // Chunks that are kept must be full, or slow writes would multiply them.
                pipe.read_chunk(tape, if self.kept > 0 { CHUNK_LEN } else { 1 });
            }
        }
        self.cursor.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.cursor.consume(len);
    }
}

impl Read for TapeReader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, buffer)
    }
}
