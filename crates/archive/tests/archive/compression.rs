use std::io::Read;

use lz4_flex::frame::FrameInfo;
use utf8scan_archive::{ErrorKind, Opener};

use crate::build::*;
use crate::pieces::{bzip2_blocks, xz_blocks, xz_sized_blocks};
use crate::scan::*;

#[test]
fn streams_of_every_size_come_back_whole() {
    for (name, compress) in CODECS {
        for len in [0, 1, 4095, 4096, 4097, 256 << 10, 700_001] {
            let bytes = prose(len);
            assert!(scan(&compress(&bytes)) == [text("", bytes)], "{name}, {len} bytes");
        }
    }
}

#[test]
fn frames_are_one_stream_even_inside_a_character() {
    for (name, compress) in CODECS {
        let frames = [compress(b"\x6B\xC3"), compress(b""), compress(b"\xBC\xFF")].concat();
        assert_eq!(scan(&frames), [text("", b"\x6B\xC3\xBC\xFF")], "{name}");
    }
}

#[test]
fn zero_padding_is_not_data_and_hides_nothing() {
    for (name, compress) in CODECS {
        for len in [1, 4, 512, 300_000] {
            let padded = [compress(b"a"), vec![0; len]].concat();
            assert_eq!(scan(&padded), [text("", "a")], "{name}");
            assert_eq!(scan(&[padded, compress(b"b")].concat()), [text("", "ab")], "{name}");
        }
    }
}

#[test]
fn other_bytes_after_the_stream_are_a_failure() {
    for (name, compress) in CODECS {
        for tail in [&b"x"[..], b"\0\0\0\0\n", b"more text that nobody would read"] {
            let failure =
                failed("", &format!("the {name} stream has trailing bytes after its end"));
            assert_eq!(scan(&[&compress(b"a"), tail].concat()), [text("", "a"), failure]);
        }
    }
}

#[test]
fn a_cut_stream_gives_what_it_has_and_then_fails() {
    for (name, compress) in CODECS {
        let stream = compress(b"some text");
        let failure = failed("", &format!("the {name} stream ends early"));
        assert_eq!(scan(&stream[..stream.len() - 1]), [text("", "some text"), failure]);
    }
}

#[test]
fn a_wrong_checksum_fails_after_all_the_text() {
    let cases: [(&str, Compress, usize); 4] =
        [("gzip", gzip, 8), ("gzip", gzip, 1), ("zstd", zstd, 1), ("lz4", lz4, 1)];
    for (name, compress, from_end) in cases {
        for bytes in [prose(100), prose(600_000)] {
            let mut stream = compress(&bytes);
            let at = stream.len() - from_end;
            stream[at] ^= 1;
            let failure = failed("", &format!("the {name} stream has a wrong checksum"));
            assert!(scan(&stream) == [text("", bytes), failure.clone()], "{name}");
            let unread = visit_reading(archive_of(&Opener::default(), &stream), 0);
            assert_eq!(unread, [text("", ""), failure]);
        }
    }
}

#[test]
fn bgzf_is_gzip() {
    let block = |bytes: &[u8]| {
        let member = gzip(bytes);
        let size = (member.len() as u16 + 7).to_le_bytes();
        [b"\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0", &size[..], &member[10..]].concat()
    };
    let bytes = prose(200_000);
    let stream: Vec<_> = bytes.chunks(0xFF00).chain([&[][..]]).flat_map(block).collect();
    assert!(scan(&stream) == [text("", bytes)]);
}

#[test]
fn skippable_frames_are_skipped_anywhere() {
    for compress in [zstd, lz4] {
        let skip = || skippable_frame(b"\xFF\xFF\xFF\xFF");
        let stream = [skip(), compress(b"a"), skip(), skip(), compress(b"b"), skip()].concat();
        assert_eq!(scan(&stream), [text("", "ab")]);
        assert_eq!(failures(&scan(&stream[..stream.len() - 1])).len(), 1);
    }
    for compress in [zstd, lz4] {
        for len in [10, 9000] {
            let stream = [skippable_frame(b""), skippable_frame(&vec![1; len]), compress(b"a")];
            assert_eq!(scan(&stream.concat()), [text("", "a")]);
        }
    }
    assert_eq!(scan(&skippable_frame(b"only this")), [text("", "")]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn zstd_windows_go_up_to_two_gibibytes() {
    assert_eq!(scan(&zstd_with_window(31, b"long")), [text("", "long")]);
    let message = "the zstd stream uses a window of more than 2 GiB, which is not supported";
    assert_eq!(failures(&scan(&zstd_with_window(32, b"long"))), [failed("", message)]);
}

#[test]
fn lz4_frames_of_every_shape_are_read() {
    let sized = FrameInfo::new().content_size(Some(1)).block_checksums(true);
    assert_eq!(scan(&[lz4_with(sized, b"a"), lz4(b"b")].concat()), [text("", "ab")]);

    let with_empty_block = b"\x04\x22\x4D\x18\x60\x40\x82\x01\0\0\0\0\x01\0\0\x80a\0\0\0\0";
    assert_eq!(scan(with_empty_block), [text("", "a")]);

    let legacy = b"\x02\x21\x4C\x18\x02\0\0\0\x10a";
    assert_eq!(scan(&[legacy, legacy, &lz4(b"b")[..], legacy].concat()), [text("", "aaba")]);
    assert_eq!(failures(&scan(&legacy[..9])), [failed("", "the lz4 stream ends early")]);
}

#[test]
fn layers_nest_in_any_order() {
    let containers: [(&str, Compress); 2] =
        [("t", |bytes| tar(&[("t", bytes)])), ("z", |bytes| zip(&[("z", bytes)]))];
    let layers: Vec<_> = CODECS.map(|(_, wrap)| ("", wrap)).into_iter().chain(containers).collect();
    for (outer, wrap_outer) in &layers {
        for (inner, wrap_inner) in &layers {
            let name = format!("{outer}!{inner}");
            assert_eq!(
                scan(&wrap_outer(&wrap_inner(b"\xFF"))),
                [text(name.trim_matches('!'), b"\xFF")]
            );
        }
    }
}

#[test]
fn decompress_peels_compression_and_refuses_containers() {
    let decompress = |bytes: &[u8]| {
        archive_of(&Opener::default(), bytes).decompress(|stream| std::io::read_to_string(stream))
    };
    assert_eq!(decompress(&gzip(&zstd(b"lines"))).unwrap().unwrap(), "lines");

    let mut wrong_outside = gzip(&zstd(b"lines"));
    *wrong_outside.last_mut().unwrap() ^= 1;
    let error = decompress(&wrong_outside).unwrap().unwrap_err();
    assert_eq!(error.to_string(), "the gzip stream has a wrong checksum");

    for container in [tar(&[("a", b"a")]), gzip(&tar(&[("a", b"a")])), zip(&[("a", b"a")])] {
        assert!(matches!(decompress(&container).unwrap_err().kind(), ErrorKind::Container));
    }
}

#[test]
fn xz_and_bzip2_are_sound_exactly_when_their_own_libraries_say_so() {
    type Library = fn(&[u8], &mut Vec<u8>) -> std::io::Result<usize>;
    let liblzma: Library = |bytes, text| liblzma::read::XzDecoder::new(bytes).read_to_end(text);
    let libbz2: Library = |bytes, text| ::bzip2::read::BzDecoder::new(bytes).read_to_end(text);
    let bytes = prose(300);
    let pieces = Vec::from_iter(bytes.chunks(130));
    let streams = [
        (xz_blocks(&pieces), liblzma),
        (xz_sized_blocks(&pieces), liblzma),
        (bzip2_blocks(&pieces), libbz2),
    ];
    for (mut stream, library) in streams {
        assert_eq!(scan(&stream), [text("", &bytes)]);
        for (at, bit) in (16..stream.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
            stream[at] ^= 1 << bit;
            let (seen, mut theirs) = (visit(archive_of(&Opener::default(), &stream)), Vec::new());
            match library(&stream, &mut theirs) {
                Ok(_) => assert_eq!(seen, [text("", theirs)], "byte {at}, bit {bit}"),
                Err(_) => assert_eq!(failures(&seen).len(), 1, "byte {at}, bit {bit}"),
            }
            stream[at] ^= 1 << bit;
        }
    }
}

#[test]
fn xz_filters_and_checks_of_every_kind_are_read() {
    use liblzma::stream::{Check, Filters, LzmaOptions, Stream};
    let mut rng = fastrand::Rng::with_seed(3);
    let noise = std::iter::repeat_with(|| rng.u8(..)).take(150_000);
    let bytes = Vec::from_iter(prose(374_290).into_iter().chain(noise));
    for check in [Check::None, Check::Crc32, Check::Crc64, Check::Sha256] {
        let mut filters = Filters::new();
        filters.x86().lzma2(&LzmaOptions::new_preset(0).unwrap());
        let (encoder, mut stream) =
            (Stream::new_stream_encoder(&filters, check).unwrap(), Vec::new());
        liblzma::read::XzEncoder::new_stream(&bytes[..], encoder).read_to_end(&mut stream).unwrap();
        assert!(scan(&stream) == [text("", &bytes)]);
    }
}

#[test]
fn randomised_bzip2_blocks_are_read() {
    let randomised = |bytes: &[u8]| {
        let mut stream = bzip2(bytes);
        stream[14] |= 0x80;
        stream
    };
    // Randomising changes none of the first 600 bytes.
    assert_eq!(scan(&randomised(&prose(300))), [text("", prose(300))]);
    let seen = scan(&randomised(&prose(5000)));
    assert!(matches!(&seen[..], [Seen::Text(_, bytes), Seen::Failed(..)] if *bytes != prose(5000)));
}

#[test]
fn bzip2_blocks_full_of_runs_are_read_from_any_bit() {
    let runs = vec![b'a'; 2_500_000];
    for len in 1..=12 {
        let pieces = [&prose(len)[..], &runs, b"end"];
        assert!(scan(&bzip2_blocks(&pieces)) == [text("", pieces.concat())]);
    }
}

#[test]
fn lzma_files_are_refused_with_or_without_a_size() {
    let refusal = "the lzma stream cannot be opened: that format is not supported";
    for (window, size) in [(1u32 << 23, u64::MAX), (1 << 23, 5), (3 << 12, 70_000)] {
        let file = [&[0x5D][..], &window.to_le_bytes(), &size.to_le_bytes(), b"\0data"].concat();
        assert_eq!(scan(&file), [failed("", refusal)]);
    }
    let utf32 = Vec::from_iter("] list".chars().flat_map(|c| u32::from(c).to_le_bytes()));
    assert_eq!(scan(&utf32), [Seen::NoArchive]);
}
