use std::ops::ControlFlow;

use utf8scan_archive::Opener;
use utf8scan_parallel::ordered::Turn;

use crate::build::*;
use crate::scan::*;

const ENDS_EARLY: &str = "the tar archive ends early";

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
fn the_end_marker_is_required() {
    let archive = tar(&[("a", b"1"), ("b", b"2")]);
    assert_eq!(scan(&archive[..1024]), [text("a", "1"), failed("", ENDS_EARLY)]);
    assert_eq!(failures(&scan(&archive[..2048 + 512])), [failed("", ENDS_EARLY)]);
    assert_eq!(failures(&scan(&gzip(&archive[..2048]))), [failed("", ENDS_EARLY)]);
    assert_eq!(scan_members(&[pax(&[("path", "lost")])]), [failed("", ENDS_EARLY)]);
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
    assert_eq!(failures(&scan(cut)), [failed("", ENDS_EARLY)]);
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
