use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use utf8scan_archive::{Limits, Opener};
use utf8scan_parallel::ordered::Turn;

use crate::build::*;
use crate::scan::*;

fn nest(layers: u32, wrap: Compress) -> Vec<u8> {
    (0..layers).fold(b"core".to_vec(), |bytes, _| wrap(&bytes))
}

/// A zstd frame of so many mebibytes of one letter.
fn zstd_bomb(mebibytes: usize) -> Vec<u8> {
    let run = b"\x02\x00\x10a";
    [b"\x28\xB5\x2F\xFD\0\x38", &run.repeat(mebibytes * 8)[..], b"\x01\0\0"].concat()
}

fn failures_unread(limits: Limits, bytes: &[u8]) -> Vec<Seen> {
    let parts = parts(archive_of(&Opener::new(limits), bytes));
    parts.flat_map(|part| failures(&visit_reading(part, 0))).collect()
}

#[test]
fn eight_layers_are_read_and_the_ninth_is_refused() {
    assert_eq!(scan(&nest(8, gzip)), [text("", "core")]);
    let refusal = "the gzip stream is nested past the depth limit of 8";
    assert_eq!(scan(&nest(9, gzip)), [failed("", refusal)]);
    assert_eq!(
        scan_with(Limits { depth: 9, ..Limits::default() }, &nest(9, gzip)),
        [text("", "core")]
    );

    let seen = scan(&tar(&[("deep", &nest(8, gzip)), ("next", b"n")]));
    assert_eq!(seen, [failed("deep", refusal), text("next", "n")]);
    let zips = |layers| failures(&scan(&nest(layers, |bytes| zip(&[("z", bytes)])))).len();
    assert_eq!((zips(8), zips(9)), (0, 1));
}

#[test]
fn no_depth_limit_overflows_the_stack() {
    let limits = Limits { depth: u32::MAX, ..Limits::default() };
    for wrap in [gzip, lz4, |bytes: &[u8]| zip(&[("", bytes)])] {
        let seen = scan_with(limits, &nest(Limits::MAX_DEPTH + 1, wrap));
        assert!(matches!(&seen[..], [Seen::Failed(_, why)] if why.ends_with("limit of 256")));
    }
}

#[test]
fn tar_metadata_is_refused_before_it_is_read() {
    let refusal = "the tar archive has a name or PAX record past the limit of 1048576 bytes";
    for kind in *b"LKxg" {
        let header = tar_header(kind, "long", (1 << 20) + 1);
        assert_eq!(scan(header.as_bytes()), [failed("", refusal)]);
    }
    for (len, tar_header) in [(1 << 20, Limits::default().tar_header), (2 << 20, 2 << 20)] {
        let name = "n".repeat(len);
        let archive = [tar_member(b'L', "long", name.as_bytes()), tar(&[("a", b"1")])].concat();
        assert!(
            scan_with(Limits { tar_header, ..Limits::default() }, &archive) == [text(&name, "1")]
        );
    }
}

#[test]
fn expansion_is_free_up_to_a_gibibyte_and_bounded_after_it() {
    assert_eq!(failures_unread(Limits::default(), &zstd_bomb(1024)), []);
    let refusal = "the zstd stream is past the expansion limit of 10000 times the input";
    assert_eq!(failures_unread(Limits::default(), &zstd_bomb(1025)), [failed("", refusal)]);
    let raised = Limits { expansion: 40_000, ..Limits::default() };
    assert_eq!(failures_unread(raised, &zstd_bomb(1025)), []);
}

#[test]
fn expansion_adds_up_over_members_in_their_order() {
    let bomb = zstd_bomb(400);
    let mut members: Vec<_> = (0..5).map(|n| ZipMember::deflated(n.to_string(), &bomb)).collect();
    members.push(ZipMember::deflated("last", b"text"));
    let refusal = "the zstd stream is past the expansion limit of 10000 times the input";
    let (zip, waits) = (zip_of(&members, false), AtomicU32::new(0));
    let seen = visit_reading(archive_of(&Opener::default(), &zip), 4);
    assert_eq!(failures(&seen), ["2", "3", "4"].map(|name| failed(name, refusal)));
    assert_eq!(seen.last(), Some(&text("last", "text")));

    let wait_turn = || _ = waits.fetch_add(1, Relaxed);
    let _ = archive_of(&Opener::default(), &zip)
        .visit(Turn(&wait_turn), &mut |_| ControlFlow::Continue(()));
    assert_eq!(waits.into_inner(), 5);
}

#[test]
fn countless_tiny_frames_count_as_expansion() {
    for (name, compress) in [("bzip2", bzip2 as Compress), ("lz4", lz4)] {
        let frames = compress(b"a").repeat(20_000);
        assert_eq!(failures_unread(Limits::default(), &frames), []);
        let refusal =
            format!("the {name} stream is past the expansion limit of 10000 times the input");
        assert_eq!(failures_unread(Limits::default(), &gzip(&frames)), [failed("", &refusal)]);
    }
}

#[test]
fn announced_expansion_is_refused_unread() {
    let refusal = |what| format!("the {what} is past the expansion limit of 10000 times the input");
    let huge = ZipMember { size: u64::MAX / 2, ..ZipMember::deflated("a", b"") };
    assert_eq!(scan(&zip_of(&vec![huge; 3], true)), [failed("", &refusal("zip archive"))]);

    let holes = pax(&[("GNU.sparse.size", "1000000000000000")]);
    let seen = scan(&[holes, tar(&[("s", b""), ("next", b"n")])].concat());
    assert_eq!(seen, [failed("s", &refusal("sparse tar member")), text("next", "n")]);
}

#[test]
fn a_hundred_thousand_members_all_arrive() {
    let names: Vec<_> = (0..100_000).map(|n| n.to_string()).collect();
    let expected: Vec<_> = names.iter().map(|name| text(name, name)).collect();
    let files: Vec<_> = names.iter().map(|name| (&name[..], name.as_bytes())).collect();
    assert!(scan(&tar(&files)) == expected);
    let members: Vec<_> =
        names.iter().map(|name| ZipMember::stored(name, name.as_bytes())).collect();
    assert!(scan(&zip_of(&members, true)) == expected);
}

#[test]
fn a_window_waits_its_turn_only_when_the_budget_is_spent() {
    let opener = Opener::default();
    let waits = |bytes: &[u8], meanwhile: &dyn Fn()| {
        let waited = AtomicU32::new(0);
        let _ = archive_of(&opener, bytes).visit(Turn(&|| waited.store(1, Relaxed)), &mut |_| {
            meanwhile();
            ControlFlow::Continue(())
        });
        waited.into_inner() > 0
    };
    let (small, whole_budget) = (zstd_with_window(23, b"a"), zstd_with_window(25, b"a"));
    let xz_with_16_mib = liblzma::encode_all(&b"a"[..], 7).unwrap();

    assert!(waits(&zstd_with_window(27, b"a"), &|| ()));
    assert!(!waits(&whole_budget, &|| {
        assert!(!waits(&small, &|| ()));
        assert!(waits(&whole_budget, &|| ()));
        assert!(waits(&xz_with_16_mib, &|| ()));
    }));
    assert!(!waits(&xz_with_16_mib, &|| ()), "the budget was not returned");
    assert_eq!(scan(&xz_with_16_mib), [text("", "a")]);
}
