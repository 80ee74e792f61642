use std::io::Read;

use liblzma::stream::{LzmaOptions, Stream};
use utf8scan_archive::{Input, Opened, Opener};
use utf8scan_parallel::Positioned;

use crate::build::*;
use crate::scan::*;

const UNLISTED_FIRST: &str =
    "the zip archive is corrupt: it starts with data that its directory does not list";
const UNLISTED_AFTER: &str =
    "the zip archive is corrupt: data that its directory does not list follows this member";

fn lzma(bytes: &[u8]) -> Vec<u8> {
    let encoder = Stream::new_lzma_encoder(&LzmaOptions::new_preset(0).unwrap()).unwrap();
    let mut file = Vec::new();
    liblzma::read::XzEncoder::new_stream(bytes, encoder).read_to_end(&mut file).unwrap();
    [b"\x09\x04\x05\0", &file[..5], &file[13..]].concat()
}

/// Deflate without matches is also Deflate64.
fn stored_blocks(bytes: &[u8]) -> Vec<u8> {
    let block = |chunk: &[u8]| {
        let len = chunk.len() as u16;
        [&[0][..], &len.to_le_bytes(), &(!len).to_le_bytes(), chunk].concat()
    };
    bytes.chunks(60_000).flat_map(block).chain([1, 0, 0, 0xFF, 0xFF]).collect()
}

#[test]
fn every_method_is_read_in_every_layout() {
    let methods: [(u16, Compress); 7] = [
        (0, <[u8]>::to_vec),
        (8, deflate),
        (9, stored_blocks),
        (12, bzip2),
        (14, lzma),
        (93, zstd),
        (95, xz),
    ];
    let bytes = prose(300_000);
    for (method, compress) in methods {
        let mut members = [&bytes[..], b""].map(|data| ZipMember::new("a", method, compress, data));
        for (flags, zip64) in
            [0, ZipMember::STREAMED].into_iter().flat_map(|f| [(f, false), (f, true)])
        {
            // Bit 1 tells that an LZMA stream has an end mark.
            members.iter_mut().for_each(|member| member.flags = flags | 0x02);
            let seen = scan(&zip_of(&members, zip64));
            assert!(seen == [text("a", &bytes), text("a", "")], "{method}: {:?}", failures(&seen));
        }
    }
}

#[test]
fn a_name_that_comes_twice_is_read_twice() {
    assert_eq!(scan(&zip(&[("a", b"\xFF"), ("a", b"ok")])), [text("a", b"\xFF"), text("a", "ok")]);
}

#[test]
fn names_stay_as_they_are_stored() {
    let (big5, gbk, cp437) = (&b"\xB3\x5C"[..], &b"\xD6\xD0"[..], &b"caf\x82"[..]);
    let members = [big5, gbk, cp437].map(|name| ZipMember::deflated(name, b"x"));
    let expected = [r"\xb3\\", r"\xd6\xd0", r"caf\x82"].map(|name| text(name, "x"));
    assert_eq!(scan(&zip_of(&members, false)), expected);
}

#[test]
fn only_empty_directories_are_passed_over() {
    let link = ZipMember { mode: 0o120_777, ..ZipMember::stored("link", b"target") };
    let members = [ZipMember::stored("d/", b""), link, ZipMember::stored("full/", b"x")];
    assert_eq!(scan(&zip_of(&members, false)), [text("link", "target"), text("full/", "x")]);
    assert_eq!(scan(&zip(&[])), []);
    assert_eq!(scan(&zip_of(&[], true)), []);
}

#[test]
fn a_bad_member_fails_alone() {
    let good = || ZipMember::deflated("a", b"text");
    let cases = [
        (ZipMember { flags: 1, ..good() }, "is encrypted"),
        (ZipMember { crc: 7, ..good() }, "has a wrong checksum"),
        (ZipMember { size: 5, ..good() }, "ends early"),
        (ZipMember { size: 3, ..good() }, "is corrupt: it is longer than the directory says"),
        (ZipMember { method: 98, ..good() }, "uses PPMd compression, which is not supported"),
        (
            ZipMember { stored: [deflate(b"text"), prose(9)].concat(), ..good() },
            "has trailing bytes after its end",
        ),
    ];
    for (bad, cause) in cases {
        let seen = scan(&zip_of(&[bad, ZipMember::stored("b", b"next")], false));
        assert_eq!(failures(&seen), [failed("a", &format!("the zip member {cause}"))]);
        assert_eq!(seen.last(), Some(&text("b", "next")));
    }
}

#[test]
fn data_that_the_directory_leaves_out_is_a_failure() {
    for hidden in 0..3 {
        let mut members = ["a", "b", "c"].map(|name| ZipMember::stored(name, b"x"));
        members[hidden].is_listed = false;
        let (before, message) =
            [("", UNLISTED_FIRST), ("a", UNLISTED_AFTER), ("b", UNLISTED_AFTER)][hidden];
        assert_eq!(failures(&scan(&zip_of(&members, false))), [failed(before, message)]);
    }
    let joined = [zip(&[("first", &prose(100))]), zip(&[("b", b"2")])].concat();
    assert_eq!(scan(&joined), [failed("", UNLISTED_FIRST), text("b", "2")]);
}

#[test]
fn only_zeros_may_follow_the_end() {
    let with_tail = |tail: &[u8]| scan(&[&zip(&[("a", b"1")]), tail].concat());
    assert_eq!(with_tail(&[0; 10_000]), [text("a", "1")]);
    let failure = failed("", "the zip archive has trailing bytes after its end");
    assert_eq!(with_tail(b"text"), [failure, text("a", "1")]);
}

#[test]
fn members_may_not_share_their_data() {
    let mut archive = zip(&[("a", b"1"), ("b", b"1")]);
    let second_offset = archive.len() - 22 - 1 - 4;
    archive[second_offset] = 0;
    let overlap = failed("a", "the zip member is corrupt: it overlaps what follows it");
    assert_eq!(scan(&archive)[0], overlap);
}

#[test]
fn parts_on_many_threads_show_what_the_whole_does() {
    let inner = zip_of(&[ZipMember::stored("spooled", &prose(600_000))], false);
    let mut members: Vec<_> =
        (0..600).map(|n| ZipMember::deflated(n.to_string(), &prose(n))).collect();
    members.insert(300, ZipMember::deflated("inner", &inner));
    let bytes = zip_of(&members, false);
    let open = || archive_of(&Opener::default(), &bytes);

    let threads: Vec<_> = (open().into_parts().ok().unwrap())
        .map(|part| std::thread::spawn(|| visit(part.into())))
        .collect();
    assert!(threads.len() > 2);
    let seen: Vec<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
    assert!(seen.len() == 601 && seen[300] == text("inner!spooled", prose(600_000)));
    assert!(seen == visit(open()));
}

#[test]
fn a_zip_after_a_launcher_is_opened() {
    let archive = zip(&[("a", b"\xFF")]);
    let expected = [skipped("", "launcher before a zip archive"), text("a", b"\xFF")];
    for launcher in [&b"#!/usr/bin/env python3\n"[..], b"JM\x01\0"] {
        let file = [launcher, &archive].concat();
        assert_eq!(scan(&file), expected);
        assert_eq!(scan(&file[..file.len() - 1]), [failed("", "the zip archive ends early")]);
        assert_eq!(failures(&scan(&[&file[..], &archive].concat())), [failed("", UNLISTED_FIRST)]);
    }
    // These show only by their end.
    let program = [&b"\x7FELF\x02\x01\x01"[..], &[0; 99], b"PK\x03\x04", &prose(600_000)].concat();
    let script = [&b"#!/bin/sh\n"[..], &prose(9000)].concat();
    for launcher in [program, script] {
        let file = [&launcher[..], &archive].concat();
        assert_eq!(visit(archive_of(&Opener::default(), &file)), expected);
        let joined = visit(archive_of(&Opener::default(), &[&file[..], &archive].concat()));
        assert_eq!(failures(&joined), [failed("", UNLISTED_FIRST)]);
        assert_eq!(scan(&launcher), [Seen::NoArchive]);
    }
    assert_eq!(scan(&[&prose(100)[..], &archive].concat()), [Seen::NoArchive]);
}

#[test]
fn nameless_empty_members_are_padding() {
    let filler = |data: &[u8]| ZipMember { is_listed: false, ..ZipMember::stored("", data) };
    let padded = || ZipMember { stored: Vec::new(), ..filler(b"") };
    let members = [padded(), padded(), ZipMember::stored("a", b"1"), padded()];
    assert_eq!(scan(&zip_of(&members, false)), [text("a", "1")]);

    let header = [&b"PK\x03\x04"[..], &[0; 24], &500u16.to_le_bytes(), &[0; 500]].concat();
    assert_eq!(scan(&[header, zip(&[("a", b"1")])].concat()), [text("a", "1")]);

    let with_data = zip_of(&[filler(b"text"), ZipMember::stored("a", b"1")], false);
    assert_eq!(failures(&scan(&with_data)), [failed("", UNLISTED_FIRST)]);
}

#[test]
fn a_zip_that_shrinks_says_so() {
    let archive = zip(&[("a", &prose(50_000))]);
    let cut = Positioned::new(archive[..10_000].to_vec(), archive.len() as u64);
    let Ok(Opened::Archive(archive)) = Opener::default().open(b"", Input::Positioned(cut)) else {
        panic!()
    };
    assert_eq!(visit(archive), [failed("", "the file shrank while it was being read")]);
}
