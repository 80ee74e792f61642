//! Any number of threads must show what one does.

use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use utf8scan_archive::{Archive, Content, HEAD_LEN, Input, Limits, Opened, Opener, Previews};
use utf8scan_parallel::{Positioned, ordered::Turn};

use crate::build::*;
use crate::pieces::*;
use crate::scan::*;

fn pool(threads: usize) -> &'static ThreadPool {
    static POOLS: LazyLock<Vec<ThreadPool>> = LazyLock::new(|| {
        (1..=8).map(|n| ThreadPoolBuilder::new().num_threads(n).build().unwrap()).collect()
    });
    &POOLS[threads - 1]
}

fn open<'a>(opener: &Opener, input: Input<'a>) -> Archive<'a> {
    let Ok(Opened::Archive(archive)) = opener.open(b"", input) else { panic!("no archive") };
    archive
}

/// Checks a file, a slice and, if it is sound, a pipe. Returns what one thread shows.
fn agree(stream: &[u8], threads: usize, batch_len: usize, case: &str) -> Vec<Seen> {
    let opener = Opener::default();
    let read = |input: Input<'_>| match rayon::current_num_threads() {
        1 => visit(open(&opener, input)),
        _ => visit_slowly(open(&opener, input).with_batch_len(batch_len)),
    };
    let alone = pool(1).install(|| (read(positioned(stream)), read(Input::Bytes(stream))));
    let shared = pool(threads).install(|| (read(positioned(stream)), read(Input::Bytes(stream))));
    assert!(shared == alone, "{case}, {threads} threads: {:?}", failures(&shared.0));
    let piped = pool(threads)
        .install(|| read(Input::stream(Trickle::new(stream), &mut [0; HEAD_LEN]).unwrap()));
    assert_eq!(failures(&piped).len(), failures(&alone.0).len(), "{case}");
    assert!(piped == alone.0 || !failures(&piped).is_empty(), "{case}, {threads} threads, a pipe");
    alone.0
}

/// Cuts anywhere, and so inside characters.
fn cut<'a>(mut bytes: &'a [u8], most: usize, rng: &mut fastrand::Rng) -> Vec<&'a [u8]> {
    std::iter::from_fn(|| {
        bytes.split_off(..rng.usize(1..=most).min(bytes.len())).filter(|piece| !piece.is_empty())
    })
    .collect()
}

#[test]
fn tiny_pieces_give_the_same_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    let bytes = String::from_utf8(prose(6000)).unwrap().replace('e', "€").replace('a', "𝄞");
    for (name, join) in LAYOUTS {
        let stream = join(&cut(bytes.as_bytes(), 300, &mut rng));
        for threads in 1..=8 {
            for batch_len in [1, 100, 1000] {
                assert_eq!(agree(&stream, threads, batch_len, name), [text("", &bytes)]);
            }
        }
    }
}

#[test]
fn pieces_of_very_different_sizes_give_the_same_members() {
    let mut rng = fastrand::Rng::with_seed(2);
    let noise = Vec::from_iter(std::iter::repeat_with(|| rng.u8(b' '..0x7F)).take(700_000));
    let archive = tar(&[("a", &prose(90_000)), ("b", &noise), ("c", &[b'c'; 3_000_000])]);
    let (small, rest) = archive.split_at(100_000);
    let (large, last) = rest.split_at(rest.len() - 5000);
    let pieces =
        [cut(small, 4000, &mut rng), cut(large, 600_000, &mut rng), cut(last, 500, &mut rng)];
    let expected = scan(&archive);
    for (name, join) in LAYOUTS {
        let stream = [join(&pieces.concat()), vec![0; 999]].concat();
        assert!(agree(&stream, rng.usize(2..=8), 20_000, name) == expected, "{name}");
    }
}

#[test]
fn a_cut_or_a_flipped_byte_in_any_piece_gives_the_same_failure() {
    let mut rng = fastrand::Rng::with_seed(3);
    let bytes = prose(6000);
    for (name, join) in LAYOUTS {
        let mut stream = join(&Vec::from_iter(bytes.chunks(250)));
        // Each of the 24 pieces is hit about three times.
        let step = stream.len() / 72;
        for at in (16..stream.len() - step).step_by(step) {
            let (at, flip) = (at + rng.usize(..step), rng.u8(1..));
            let (threads, batch_len) = (rng.usize(2..=8), rng.usize(1..700));
            agree(&stream[..at], threads, batch_len, &format!("{name} cut at {at}"));
            stream[at] ^= flip;
            agree(&stream, threads, batch_len, &format!("{name} changed at {at}"));
            stream[at] ^= flip;
        }
    }
}

#[test]
fn a_piece_planted_inside_another_is_not_taken() {
    let stored_gzip = |bytes: &[u8]| {
        let (len, real) = (bytes.len() as u16, gzip(bytes));
        let block = [&[1][..], &len.to_le_bytes(), &(!len).to_le_bytes(), bytes].concat();
        [&real[..10], &block, &real[real.len() - 8..]].concat()
    };
    let around = |planted: &[u8]| [&prose(300)[..], &planted.repeat(3), &prose(50)].concat();
    let (in_gzip, in_zstd) = (around(&gzip(b"planted")), around(&zstd(b"planted")));
    let in_xz = around(&xz_sized_blocks(&[b"planted"])[12..]);
    // A block lists the bytes that it uses, as bits. These spell the magic number of a block.
    let magic = (0..48).filter(|bit| 0x3141_5926_5359_u64 >> (47 - bit) & 1 == 1);
    let in_bzip2 = Vec::from_iter(magic.map(|bit: u8| b'@' + bit)).repeat(20);
    let cases = [
        (stored_gzip(&in_gzip).repeat(40), in_gzip.repeat(40)),
        (zstd_with_window(17, &in_zstd).repeat(40), in_zstd.repeat(40)),
        ([zstd(b"text"), skippable_frame(&in_zstd)].concat().repeat(40), b"text".repeat(40)),
        (xz_sized_blocks(&[&in_xz[..]; 40]), in_xz.repeat(40)),
        (bzip2_blocks(&[&in_bzip2[..]; 40]), in_bzip2.repeat(40)),
    ];
    for (stream, bytes) in cases {
        for (threads, batch_len) in (2..=8).zip([1, 30, 100, 300, 700, 1500, 4000]) {
            assert!(agree(&stream, threads, batch_len, "planted") == [text("", &bytes)]);
        }
    }
}

#[test]
fn streams_with_other_settings_can_be_joined() {
    let (bytes, mut best) = (prose(4000), Vec::new());
    let pieces = Vec::from_iter(bytes.chunks(200));
    ::bzip2::read::BzEncoder::new(&bytes[..], ::bzip2::Compression::best())
        .read_to_end(&mut best)
        .unwrap();
    for streams in [[bzip2_blocks(&pieces), best], [xz_blocks(&pieces), xz_sized_blocks(&pieces)]] {
        assert!(
            agree(&streams.concat().repeat(2), 4, 300, "joined") == [text("", bytes.repeat(4))]
        );
    }
}

/// How many slices other threads had decoded, for a reader slow enough to let them.
fn slices_decoded_ahead(opener: &Opener, input: Input<'_>) -> usize {
    let previews = Previews::new(&|bytes| Some(crc32fast::hash(bytes)));
    let archive = open(opener, input).with_batch_len(20_000).with_previews(Some(&previews));
    let mut count = 0;
    let _ = archive.visit(Turn::FIRST, &mut |member| {
        let Content::Stream(stream) = member.content else { panic!("no text") };
        while let bytes @ [_, ..] = stream.fill_buf().unwrap() {
            match previews.take(bytes) {
                Some(crc) => {
                    count += usize::from(crc == crc32fast::hash(bytes) || panic!("a stale preview"))
                }
                None => std::thread::sleep(Duration::from_millis(2)),
            }
            let len = bytes.len();
            stream.consume(len);
        }
        ControlFlow::Continue(())
    });
    count
}

#[test]
fn every_layout_is_decoded_ahead_from_a_file_and_from_a_pipe() {
    let (bytes, opener) = (prose(500_000), Opener::default());
    for (name, join) in LAYOUTS {
        let stream = join(&Vec::from_iter(bytes.chunks(25_000)));
        let file = || slices_decoded_ahead(&opener, positioned(&stream));
        let pipe = || {
            slices_decoded_ahead(&opener, Input::stream(&stream[..], &mut [0; HEAD_LEN]).unwrap())
        };
        // A busy machine may keep the other threads from a run.
        assert!((0..50).any(|_| pool(3).install(file) >= 10), "{name}");
        assert!((0..50).any(|_| pool(3).install(pipe) >= 10), "{name}, a pipe");
        assert_eq!(pool(1).install(file), 0);
    }
}

#[test]
fn pieces_past_the_budget_are_streamed() {
    let stream = zstd(&vec![b'a'; 24 << 20]).repeat(5);
    let stream = [stream, vec![0; 3000]].concat();
    let ahead = |window_budget| {
        let opener = Opener::new(Limits { window_budget, ..Limits::default() });
        pool(2).install(|| slices_decoded_ahead(&opener, positioned(&stream)))
    };
    assert_eq!(ahead(0), 0);
    assert!((0..10).any(|_| ahead(32 << 20) > 0));
}

#[test]
fn a_file_is_read_once() {
    struct Counting(Vec<u8>, &'static AtomicUsize);
    impl utf8scan_parallel::ReadAt for Counting {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
            self.0.read_at(buffer, offset).inspect(|&len| _ = self.1.fetch_add(len, Relaxed))
        }
    }
    static READ: AtomicUsize = AtomicUsize::new(0);
    let stream = gzip(&prose(30_000)).repeat(400);
    let input = Positioned::new(Counting(stream.clone(), &READ), stream.len() as u64);
    let read = || visit_reading(open(&Opener::default(), Input::Positioned(input)), 0);
    assert_eq!(pool(4).install(read), [text("", "")]);
    // A job that starts just as the reader passes it may read a chunk again.
    assert!(READ.load(Relaxed) < stream.len() * 5 / 4);
}

#[test]
fn a_file_that_grows_is_read_to_its_new_end() {
    let (stream, mut file) = (gzip(&prose(5000)).repeat(9), tempfile::tempfile().unwrap());
    file.write_all(&stream).unwrap();
    let input = Positioned::new(file.try_clone().unwrap(), stream.len() as u64);
    let read = |text: &mut dyn std::io::BufRead| {
        std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0)).unwrap();
        file.write_all(&gzip(b"end")).unwrap();
        std::io::read_to_string(text).unwrap()
    };
    let opener = Opener::default();
    let text = pool(2)
        .install(|| open(&opener, Input::Positioned(input)).with_batch_len(100).decompress(read));
    assert!(text.unwrap().ends_with("end"));
}

#[test]
fn many_archives_share_a_pool_of_any_size() {
    let (bytes, opener) = (prose(8000), Opener::default());
    let streams = LAYOUTS.map(|(_, join)| join(&Vec::from_iter(bytes.chunks(300))));
    for threads in [1, 2, 8] {
        pool(threads).install(|| {
            (0..64).into_par_iter().for_each(|n| {
                let archive = archive_of(&opener, &streams[n % streams.len()]).with_batch_len(500);
                let read = archive.decompress(|stream| std::io::read_to_string(stream));
                assert!(read.unwrap().unwrap().as_bytes() == bytes);
            });
        });
    }
}

#[test]
fn the_expansion_limit_is_met_at_the_same_byte() {
    let run = b"\x02\x00\x10a";
    let frame = [b"\x28\xB5\x2F\xFD\0\x38", &run.repeat(7)[..], b"\x01\0\0"].concat();
    let stream = frame.repeat(1200);
    let read = || {
        let archive = archive_of(&Opener::default(), &stream).with_batch_len(100_000);
        archive.decompress(len_before_failure).unwrap()
    };
    assert_eq!([pool(1).install(read), pool(4).install(read)], [1 << 30; 2]);
}

#[test]
fn a_bomb_inside_pieces_is_refused_at_the_same_byte() {
    let runs = b"\x02\x00\x10a".repeat(8200);
    let bomb = [b"\x28\xB5\x2F\xFD\0\x38\x0A\0\0a", &runs[..], b"\x01\0\0"].concat();
    let stream = Vec::from_iter(bomb.chunks(500).flat_map(gzip));
    let read = || {
        let archive = archive_of(&Opener::default(), &stream).with_batch_len(3000);
        archive.decompress(len_before_failure).unwrap()
    };
    assert_eq!([pool(1).install(read), pool(4).install(read)], [1 << 30; 2]);
}

fn len_before_failure(stream: &mut dyn std::io::BufRead) -> usize {
    let mut total = 0;
    while let Ok(len) = stream.fill_buf().map(<[u8]>::len) {
        assert!(len > 0, "no failure");
        stream.consume(len);
        total += len;
    }
    total
}
