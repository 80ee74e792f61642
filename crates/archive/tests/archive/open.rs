use std::io::{self, Read};

use utf8scan_archive::{HEAD_LEN, Input, Opened, Opener};
use utf8scan_parallel::Positioned;

use crate::build::*;
use crate::scan::*;

fn bytes_of(input: &mut Input<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    input.reader().read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_form_of_input_shows_its_head_and_comes_back_whole_and_twice_once_spooled() {
    for len in [0, 1, HEAD_LEN - 1, HEAD_LEN, 65_536, 700_000] {
        let (bytes, buffer) = (prose(len), &mut [0; 2 * HEAD_LEN]);
        let stream = Input::stream(Trickle::new(&bytes), buffer).unwrap();
        for input in [Input::Bytes(&bytes), positioned(&bytes), stream] {
            let Ok(Opened::Plain(mut input)) = Opener::default().open(b"", input) else { panic!() };
            assert!(*input.head().unwrap() == bytes[..len.min(HEAD_LEN)]);
            input.spool().unwrap();
            assert!(bytes_of(&mut input) == bytes && bytes_of(&mut input) == bytes);
        }
    }
}

#[test]
fn a_binary_can_still_be_read() {
    let opened = Opener::default().open(b"", Input::Bytes(PNG));
    assert!(matches!(opened, Ok(Opened::Binary("PNG image", Input::Bytes(PNG)))));
}

#[test]
fn a_file_that_shrinks_to_the_end_of_a_frame_fails() {
    let frame = gzip(&prose(500_000));
    let input = Input::Positioned(Positioned::new(frame.clone(), 2 * frame.len() as u64));
    let Ok(Opened::Archive(archive)) = Opener::default().open(b"", input) else { panic!() };
    assert_eq!(failures(&visit(archive)), [failed("", "the file shrank while it was being read")]);
}

#[test]
fn a_read_error_keeps_its_message_through_every_layer() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    for (name, compress) in CODECS {
        let start = io::Cursor::new(compress(&zip(&[("a", &prose(100_000))]))).take(10_000);
        let buffer = &mut [0; HEAD_LEN];
        let input = Input::stream(start.chain(Broken), buffer).unwrap();
        let opened = Opener::default().open(b"", input);
        let Ok(Opened::Archive(archive)) = opened else { panic!() };
        assert_eq!(failures(&visit(archive)), [failed("", "the disk is gone")], "{name}");
    }
}

#[test]
fn a_failure_of_the_first_read_after_opening_is_reported() {
    let bytes = prose(50_000);
    let archives = CODECS.map(|(_, compress)| compress(&bytes));
    for archive in archives.into_iter().chain([tar(&[("a", &bytes)]), zip(&[("a", &bytes)])]) {
        let input = Input::Positioned(Positioned::new(archive[..HEAD_LEN].to_vec(), 1 << 20));
        let Ok(Opened::Archive(archive)) = Opener::default().open(b"", input) else { panic!() };
        let failure = failed("", "the file shrank while it was being read");
        assert_eq!(failures(&visit(archive)), [failure]);
    }
}
