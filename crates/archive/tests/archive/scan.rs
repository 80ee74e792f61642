//! Reads an input and writes down what it shows.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;
use std::time::Duration;

use utf8scan_archive::{Archive, Content, HEAD_LEN, Input, Limits, Member, Opened, Opener};
use utf8scan_parallel::{Positioned, ordered::Turn};

/// What a visitor was shown, with the member's names escaped and joined by `!`.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// The bytes up to the end, or up to an error.
    Text(String, Vec<u8>),
    Skipped(String, &'static str),
    Failed(String, String),
    NoArchive,
}

pub fn text(name: &str, bytes: impl AsRef<[u8]>) -> Seen {
    Seen::Text(name.into(), bytes.as_ref().into())
}

pub fn skipped(name: &str, reason: &'static str) -> Seen {
    Seen::Skipped(name.into(), reason)
}

pub fn failed(name: &str, message: &str) -> Seen {
    Seen::Failed(name.into(), message.into())
}

pub fn failures(seen: &[Seen]) -> Vec<Seen> {
    seen.iter().filter(|seen| matches!(seen, Seen::Failed(..))).cloned().collect()
}

/// Scans `bytes` as a pipe, as a file and in parts, which must all show the same.
pub fn scan(bytes: &[u8]) -> Vec<Seen> {
    scan_with(Limits::default(), bytes)
}

pub fn scan_with(limits: Limits, bytes: &[u8]) -> Vec<Seen> {
    let opener = Opener::new(limits);
    let piped = scan_pipe(&opener, bytes);
    if let Opened::Archive(archive) = opener.open(b"", positioned(bytes)).unwrap() {
        assert!(parts(archive).flat_map(visit).eq(piped.clone()), "a file differs from a pipe");
    }
    piped
}

pub fn scan_pipe(opener: &Opener, bytes: &[u8]) -> Vec<Seen> {
    let buffer = &mut [0; 2 * HEAD_LEN];
    match opener.open(b"", Input::stream(Trickle::new(bytes), buffer).unwrap()).unwrap() {
        Opened::Archive(archive) => visit(archive),
        _ => vec![Seen::NoArchive],
    }
}

pub fn positioned(bytes: &[u8]) -> Input<'static> {
    Input::Positioned(Positioned::new(bytes.to_vec(), bytes.len() as u64))
}

pub fn archive_of(opener: &Opener, bytes: &[u8]) -> Archive<'static> {
    match opener.open(b"", positioned(bytes)).unwrap() {
        Opened::Archive(archive) => archive,
        _ => panic!("not recognised as an archive"),
    }
}

/// The parts of a zip, or else the whole.
pub fn parts(archive: Archive<'_>) -> impl Iterator<Item = Archive<'_>> {
    let parts = archive.into_parts().map(|parts| parts.map(Archive::from).collect());
    parts.unwrap_or_else(|whole| vec![whole]).into_iter()
}

pub fn visit(archive: Archive) -> Vec<Seen> {
    visit_reading(archive, u64::MAX)
}

/// Reads at most `most` bytes of each member.
pub fn visit_reading(archive: Archive, most: u64) -> Vec<Seen> {
    visit_with(archive, |stream, bytes| stream.take(most).read_to_end(bytes).map(drop))
}

/// Pauses after each slice, so that other threads get ahead even on tiny pieces.
pub fn visit_slowly(archive: Archive) -> Vec<Seen> {
    visit_with(archive, |stream, bytes| {
        while let slice @ [_, ..] = stream.fill_buf()? {
            bytes.extend(slice);
            let len = slice.len();
            stream.consume(len);
            std::thread::sleep(Duration::from_micros(20));
        }
        Ok(())
    })
}

fn visit_with(
    archive: Archive,
    read: impl Fn(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<()>,
) -> Vec<Seen> {
    let mut seen = Vec::new();
    let flow = archive.visit(Turn::FIRST, &mut |Member { names, content }| {
        let names: Vec<_> = names.iter().map(|name| name.escape_ascii().to_string()).collect();
        let name = names.join("!");
        seen.push(match content {
            Content::Stream(stream) => {
                let mut bytes = Vec::new();
                // A failure has to come whether or not the visitor heeds the error.
                let _ = read(stream, &mut bytes);
                Seen::Text(name, bytes)
            }
            Content::Binary(reason, _) | Content::Special(reason) => Seen::Skipped(name, reason),
            Content::Failure(error) => Seen::Failed(name, error.to_string()),
        });
        ControlFlow::Continue(())
    });
    assert!(flow.is_continue());
    seen
}

/// A pipe that gives pieces of all sizes, and is sometimes interrupted.
pub struct Trickle {
    bytes: io::Cursor<Vec<u8>>,
    rng: fastrand::Rng,
}

impl Trickle {
    pub fn new(bytes: &[u8]) -> Self {
        let rng = fastrand::Rng::with_seed(bytes.len() as u64);
        Self { bytes: io::Cursor::new(bytes.to_vec()), rng }
    }
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = match self.rng.usize(0..14) {
            0 => return Err(io::ErrorKind::Interrupted.into()),
            bits => self.rng.usize(1..1 << bits).min(buffer.len()),
        };
        self.bytes.read(&mut buffer[..len])
    }
}
