use std::ops::ControlFlow;

use utf8scan_archive::{Opened, Opener};
use utf8scan_parallel::ordered::Turn;

use crate::build::*;
use crate::scan::*;

const ENDS_EARLY: &str = "the tar archive ends early";
const NO_MARKER: &str =
    "the tar archive ends early, without its end marker: it may be cut, or written so";

fn scan_members(members: &[Vec<u8>]) -> Vec<Seen> {
    scan(&[&members.concat(), TAR_END].concat())
}

#[test]
fn every_kind_of_member_is_accounted_for() {
    let mut label = tar_header(b'V', "label", 0);
    label.as_mut_bytes()[100..136].fill(0);
    label.set_cksum();
    let seen = scan_members(&[
        label.as_bytes().to_vec(),
        tar_member(b'D', "listed/", b"Ya\0\0"),
        tar_member(b'g', "global", b"9 a=bcde\n"),
        tar_member(b'5', "dir/", b""),
        tar_member(b'0', "old-dir/", b""),
        tar_member(b'0', "empty", b""),
        tar_member(b'0', "logo", PNG),
        tar_header(b'1', "hard", 700).as_bytes().to_vec(),
        tar_member(b'2', "soft", b""),
        tar_member(b'3', "tty", b""),
        tar_member(b'6', "fifo", b""),
        tar_member(b'Q', "unknown", b"q"),
        tar_member(b'0', "slash/", b"s"),
        tar_member(b'0', b"\xA4\xA4\xA4\xE5", b"big5"),
    ]);
    let expected = [
        text("empty", ""),
        skipped("logo", "PNG image"),
        skipped("hard", "hard link"),
        skipped("soft", "symbolic link"),
        skipped("tty", "device"),
        skipped("fifo", "FIFO"),
        text("unknown", "q"),
        text("slash/", "s"),
        text(r"\xa4\xa4\xa4\xe5", "big5"),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn long_names_apply_to_one_member() {
    let long = "d/".repeat(200) + "file";
    let seen = scan_members(&[
        tar_member(b'L', "././@LongLink", format!("{long}\0").as_bytes()),
        tar_member(b'0', "short", b"gnu"),
        pax(&[("SCHILY.xattr.note", "two\nlines"), ("path", &long), ("size", "3")]),
        tar_header(b'0', "short", 0).as_bytes().to_vec(),
        in_blocks(b"pax"),
        tar_member(b'0', "short", b"plain"),
    ]);
    assert_eq!(seen, [text(&long, "gnu"), text(&long, "pax"), text("short", "plain")]);
}

#[test]
fn a_header_from_before_ustar_is_recognised() {
    let mut header = tar_header(b'0', "BZh91AY&SY", 1);
    header.as_mut_bytes()[257..].fill(0);
    header.set_cksum();
    assert_eq!(
        scan_members(&[header.as_bytes().to_vec(), in_blocks(b"a")]),
        [text("BZh91AY&SY", "a")]
    );
}

#[test]
fn a_tar_ends_with_zeros_or_where_a_checksum_holds() {
    let archive = tar(&[("a", b"1"), ("b", b"2")]);
    let both = [text("a", "1"), text("b", "2")];
    assert_eq!(scan(&archive[..1024]), [text("a", "1"), failed("", NO_MARKER)]);
    assert_eq!(scan(&archive[..2048 + 512]), both);
    for (name, compress) in CODECS {
        assert_eq!(scan(&compress(&archive[..2048])), both, "{name}");
        assert_eq!(failures(&scan(&compress(&archive[..2047]))), [failed("", ENDS_EARLY)]);
    }
    assert_eq!(failures(&scan(&zstd_with_window(20, &archive[..2048]))), [failed("", NO_MARKER)]);
    let nested = gzip(&tar(&[("inner", &archive[..2048])]));
    assert_eq!(failures(&scan(&nested)), [failed("inner", NO_MARKER)]);
    assert_eq!(scan_members(&[pax(&[("path", "lost")])]), [failed("", ENDS_EARLY)]);
    assert_eq!(scan(&gzip(&pax(&[("path", "lost")]))), [failed("", ENDS_EARLY)]);
}

#[test]
fn frames_do_not_vouch_for_a_tar_that_is_cut_between_them() {
    let member = tar_member(b'0', "a", b"1");
    let frame = gzip(&member);
    let size = (frame.len() as u16 + 7).to_le_bytes();
    let bgzf = [b"\x1F\x8B\x08\x04", &frame[4..10], b"\x06\0BC\x02\0", &size, &frame[10..]];
    let pzstd = [skippable_frame(b"size"), zstd(&member)];
    for first_frame in [bgzf.concat(), pzstd.concat()] {
        assert_eq!(scan(&first_frame), [text("a", "1"), failed("", NO_MARKER)]);
    }
    for (name, compress) in CODECS {
        let cut = compress(&member).repeat(2);
        assert_eq!(failures(&scan(&cut)), [failed("", NO_MARKER)], "{name}");
        assert_eq!(failures(&scan(&[cut, compress(TAR_END)].concat())), [], "{name}");
    }
}

#[test]
fn a_joined_tar_is_no_leftover_for_having_the_checksum_of_an_earlier_header() {
    let names = Vec::from_iter((10..21).map(|n| n.to_string()));
    let first = tar(&Vec::from_iter(names.iter().map(|name| (&name[..], &b"1"[..]))));
    // It starts one record after "12".
    let seen = scan(&[first, tar(&[("21", b"2")])].concat());
    assert_eq!(seen[11..], [text("21", "2")]);
}

#[test]
fn leftovers_in_the_last_record_are_skipped() {
    let leftovers = || skipped("", "leftover bytes after the end of a tar archive");
    let member = tar_member(b'0', "a", b"1");
    let record = [&member[..], TAR_END, &[0; 512], &prose(10_240 - 2560)].concat();
    assert_eq!(scan(&record), [text("a", "1"), leftovers()]);
    assert_eq!(
        scan(&[member, vec![0; 512], in_blocks(b"\n")].concat()),
        [text("a", "1"), leftovers()]
    );
    let joined = [tar(&[("b", b"2")]), record.clone(), record.clone()].concat();
    assert_eq!(
        scan(&joined),
        [text("b", "2"), text("a", "1"), leftovers(), text("a", "1"), leftovers()]
    );

    // A writer that does not clear its buffer leaves the members of the record before.
    let files = Vec::from_iter((0..11).map(|_| ("a", &b"1"[..])));
    let mut archive = tar(&files);
    archive.extend_from_within(archive.len() - 10_240..10_240);
    let seen = scan(&archive);
    assert_eq!((seen.len(), seen.last()), (12, Some(&leftovers())));
}

#[test]
fn leftovers_hide_no_archive_and_no_member() {
    let first = tar(&[("a", b"1")]);
    let mut damaged = tar(&[("b", b"2")]);
    damaged[0] ^= 1;
    let hidden = [prose(512), tar(&[("b", b"2")])].concat();
    for tail in [prose(10_240), in_blocks(&gzip(b"text")), damaged, hidden] {
        let failure = failed("", "the tar archive has trailing bytes after its end");
        assert_eq!(failures(&scan(&[&first[..], &tail].concat())), [failure]);
    }
    for len in [1, 600, 7500, 20_000] {
        let mut wiped = tar(&[("a", b"1"), ("b", &prose(len))]);
        wiped[1024..1536].fill(0);
        let failure = failed("", "the tar archive is corrupt: a header is damaged");
        assert_eq!(scan(&wiped), [text("a", "1"), failure], "{len}");
    }
}

#[test]
fn an_empty_tar_has_no_text_but_other_zeros_are_text() {
    let open = |name: &str, bytes: &[u8]| match Opener::default()
        .open(name.as_bytes(), positioned(bytes))
    {
        Ok(Opened::Archive(archive)) => visit(archive),
        Ok(_) => vec![Seen::NoArchive],
        Err(error) => vec![failed("", &error.to_string())],
    };
    let zeros = [0; 10_240];
    assert_eq!(open("a.tar", &zeros), [text("", "")]);
    for name in ["a.tgz", "A.TAR.GZ"] {
        assert_eq!(open(name, &gzip(&zeros)), [text("", "")]);
        assert_eq!(scan(&zip(&[(name, &gzip(&zeros))])), [text(name, "")]);
        assert_eq!(failures(&open(name, &zeros)).len(), 1);
        assert_eq!(failures(&open(name, &gzip(&[&zeros[..], b"text"].concat()))).len(), 1);
    }
    assert_eq!(open("tar.gz", &gzip(&zeros)), [text("", zeros)]);
    assert_eq!(open("a.txt", &zeros), [Seen::NoArchive]);
}

#[test]
fn a_cut_is_reported_once_and_names_its_member() {
    let inner = tar(&[("big", &prose(50_000))]);
    let outer = tar(&[("inner", &inner)]);
    assert_eq!(failures(&scan(&outer[..20_000])), [failed("inner!big", ENDS_EARLY)]);
    let compressed = gzip(&outer);
    let seen = scan(&compressed[..compressed.len() / 2]);
    assert_eq!(failures(&seen), [failed("inner!big", "the gzip stream ends early")]);
}

#[test]
fn joined_archives_are_all_read() {
    let joined = [tar(&[("a", b"1")]), vec![0; 8192], tar(&[("b", b"2")])].concat();
    assert_eq!(scan(&joined), [text("a", "1"), text("b", "2")]);
    let cut = &joined[..joined.len() - 1024];
    assert_eq!(failures(&scan(cut)), [failed("", NO_MARKER)]);
}

#[test]
fn other_bytes_after_the_end_marker_are_a_failure() {
    let failure = failed("", "the tar archive has trailing bytes after its end");
    for tail in [prose(3), prose(2000)] {
        assert_eq!(scan(&[tar(&[("a", b"1")]), tail].concat()), [text("a", "1"), failure.clone()]);
    }
}

#[test]
fn the_checksum_after_the_end_marker_is_checked() {
    let mut archive = gzip(&[tar(&[("a", b"1")]), vec![0; 1 << 20]].concat());
    let at = archive.len() - 8;
    archive[at] ^= 1;
    assert_eq!(
        scan(&archive),
        [text("a", "1"), failed("", "the gzip stream has a wrong checksum")]
    );
}

#[test]
fn a_bad_member_does_not_hide_the_next() {
    let seen =
        scan(&tar(&[("cut", &gzip(b"1")[..10]), ("7z", b"7z\xBC\xAF\x27\x1C"), ("ok", b"2")]));
    let expected = [
        text("cut", ""),
        failed("cut", "the gzip stream ends early"),
        failed("7z", "the 7z archive cannot be opened: that format is not supported"),
        text("ok", "2"),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn sparse_members_get_their_holes_back() {
    let data = [prose(512), b"end".to_vec()].concat();
    let whole = [&[0; 1000], &data[..512], &[0; 38_488], &data[512..], &[0; 7]].concat();
    let (name, size) = (("GNU.sparse.name", "holes"), ("GNU.sparse.size", "40010"));
    let stretch = |offset, len| [("GNU.sparse.offset", offset), ("GNU.sparse.numbytes", len)];

    let mut old = tar_header(b'S', "holes", data.len() as u64);
    let mut continued = tar::GnuExtSparseHeader::new();
    let gnu = old.as_gnu_mut().unwrap();
    let stretches = [(&mut gnu.sparse[0], 1000, 512), (&mut continued.sparse[0], 40_000, 3)];
    for (stretch, offset, len) in stretches {
        stretch.set_offset(offset);
        stretch.set_length(len);
    }
    gnu.set_real_size(40_010);
    gnu.set_is_extended(true);
    old.set_cksum();

    let forms = [
        [[*old.as_bytes(), *continued.as_bytes()].concat(), in_blocks(&data)],
        [
            pax(&[&[size][..], &stretch("1000", "512"), &stretch("40000", "3")].concat()),
            tar_member(b'0', "holes", &data),
        ],
        [pax(&[name, size, ("GNU.sparse.map", "1000,512,40000,3")]), tar_member(b'0', "x", &data)],
        [
            pax(&[("GNU.sparse.major", "1"), name, ("GNU.sparse.realsize", "40010")]),
            tar_member(b'0', "x", &[in_blocks(b"2\n1000\n512\n40000\n3\n"), data.clone()].concat()),
        ],
    ];
    for (index, form) in forms.iter().enumerate() {
        let seen = scan_members(&[form.concat(), tar_member(b'0', "next", b"n")]);
        assert!(seen == [text("holes", &whole), text("next", "n")], "form {index}");
    }
}

#[test]
fn a_sparse_map_must_fit_the_data() {
    let failure = failed("s", "the sparse tar member is corrupt: its map does not fit its data");
    for map in ["0,1", "0,9", "5,2,0,2", "0", "99,4"] {
        let seen = scan_members(&[
            pax(&[("GNU.sparse.size", "10"), ("GNU.sparse.map", map)]),
            tar_member(b'0', "s", b"data"),
            tar_member(b'0', "next", b"n"),
        ]);
        assert_eq!(seen, [failure.clone(), text("next", "n")], "{map}");
    }
}

#[test]
fn the_visitor_can_stop_everything() {
    let nested = gzip(&tar(&[("z", &zip(&[("a", b"1"), ("b", b"2")])), ("c", b"3")]));
    let mut visits = 0;
    let flow = archive_of(&Opener::default(), &nested).visit(Turn::FIRST, &mut |_| {
        visits += 1;
        ControlFlow::Break(())
    });
    assert_eq!((flow, visits), (ControlFlow::Break(()), 1));
}
