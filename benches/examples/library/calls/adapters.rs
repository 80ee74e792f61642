//! The readers and the writer. Their rivals, too, put the error's place into an `io::Error`.

use super::job::Job;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use tokio::io::AsyncReadExt;
use utf8scan::io::{Reader, Writer};

pub(super) const JOBS: &[Job] = &[
    Job {
        name: "io::Reader",
        ours: |bytes| black_box(io::read_to_string(Reader::new(source(bytes)))).is_ok().into(),
        rivals: &[|bytes| by_std(read_all(bytes)), |bytes| by_simdutf8(read_all(bytes))],
    },
    Job {
        name: "AsyncRead",
        ours: |bytes| {
            let mut all = Vec::new();
            let read = now(AsyncReadExt::read_to_end(&mut Reader::new(&bytes[..]), &mut all));
            black_box((read, all)).0.is_ok().into()
        },
        rivals: &[|bytes| by_std(poll_all(bytes)), |bytes| by_simdutf8(poll_all(bytes))],
    },
    Job {
        name: "io::Writer",
        ours: |bytes| {
            let mut writer = Writer::new(Vec::new());
            black_box(writer.write_all(bytes).err());
            black_box(writer.into_inner()).len()
        },
        rivals: &[|bytes| {
            let error = simdutf8::compat::from_utf8(bytes).err();
            black_box(error.map(invalid));
            let mut sink = Vec::new();
            let valid = &bytes[..error.map_or(bytes.len(), |error| error.valid_up_to())];
            sink.write_all(valid).expect("a vector takes anything");
            black_box(sink).len()
        }],
    },
];

fn read_all(bytes: &[u8]) -> Vec<u8> {
    let mut all = Vec::new();
    Read::read_to_end(&mut source(bytes), &mut all).expect("a slice can be read");
    all
}

fn poll_all(mut bytes: &[u8]) -> Vec<u8> {
    let mut all = Vec::new();
    now(AsyncReadExt::read_to_end(&mut bytes, &mut all)).expect("a slice can be read");
    all
}

fn by_std(all: Vec<u8>) -> usize {
    black_box(str::from_utf8(&all).map_err(invalid)).is_ok().into()
}

fn by_simdutf8(all: Vec<u8>) -> usize {
    black_box(simdutf8::compat::from_utf8(&all).map_err(invalid)).is_ok().into()
}

/// A reader that does not tell its length, as a socket does not.
fn source(bytes: &[u8]) -> impl Read {
    Read::take(bytes, u64::MAX)
}

fn invalid(error: impl std::error::Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

/// The outcome of a future that has nothing to wait for.
fn now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => unreachable!("a slice is always ready"),
    }
}
