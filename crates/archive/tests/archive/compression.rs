use lz4_flex::frame::FrameInfo;
use utf8scan_archive::{ErrorKind, Opener};

use crate::build::*;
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
    assert_eq!(scan(&[skippable_frame(&[1; 9000]), zstd(b"a")].concat()), [text("", "a")]);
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
