//! Archives that are damaged, or past a limit.

use std::{fs, path::Path};

use crate::{
    archives::{gzip, tar, zip},
    support::Folder,
};

/// The length of the text in each of the packed files.
const TEXT_LEN: u64 = 1113;
const PACKED: [&str; 8] =
    ["txt.gz", "txt.zst", "txt.xz", "txt.bz2", "txt.lz4", "zip", "tar", "tar.gz"];

fn packed(extension: &str) -> Vec<u8> {
    let name = format!("tests/data/lines.{extension}");
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn whole_archives_pass_from_a_file_and_a_pipe() {
    for extension in PACKED {
        let folder = Folder::new();
        let piped = folder.pipe("check --json", packed(extension)).exits(0);
        assert_eq!(piped.records()[0]["bytes"], TEXT_LEN, "{extension}");
        assert_eq!(folder.write("f", packed(extension)).run("check --json f"), piped);
    }
}

#[test]
fn no_cut_archive_passes() {
    for extension in PACKED {
        let (folder, whole) = (Folder::new(), packed(extension));
        // One block of zeros ends a tar too.
        let cuts = (0..whole.len()).filter(|len| extension != "tar" || len + 512 != whole.len());
        for len in cuts.clone() {
            folder.write(format!("t/{len}.{extension}"), &whole[..len]);
        }
        let records = folder.run("check --json t").exits(2).records();
        let failed = records.iter().filter(|record| record["type"] == "failure");
        let mut failed: Vec<_> = failed.map(|record| &record["path"]).collect();
        failed.dedup();
        assert_eq!(failed.len(), cuts.count(), "{extension}");
    }
}

#[test]
fn a_flipped_byte_is_reported_or_harmless() {
    // A plain tar has no checksum of its contents.
    for extension in PACKED.into_iter().filter(|&extension| extension != "tar") {
        let (folder, whole) = (Folder::new(), packed(extension));
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            folder.write(format!("t/{at}"), flipped);
        }
        // What passes has a flip in a time stamp or the like, and still holds all of the text.
        let records = folder.run("check --json t").exits(2).records();
        let is_reported = |at: &usize| {
            let path = Path::new("t").join(at.to_string());
            records.iter().any(|record| record["path"].as_str() == path.to_str())
        };
        let passed: Vec<_> = (0..whole.len()).filter(|at| !is_reported(at)).collect();
        assert!(passed.len() < whole.len() / 4, "{extension}: {passed:?}");
        for at in passed {
            let summary = &folder.run(&format!("check --json t/{at}")).exits(0).records()[0];
            assert_eq!(summary["bytes"], TEXT_LEN, "{extension} {at}");
        }
    }
}

#[test]
fn members_decoded_on_other_threads_give_the_findings_of_plain_text() {
    let line = |n: u64| format!("{} €𝄞é\n", n.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let mut text = String::from_iter((0..250_000).map(line)).into_bytes();
    // At the start, at the end and in the middle of what a thread checks at a time.
    const MEMBER_LEN: usize = 1 << 18;
    for (member, distance) in (2..).step_by(3).zip([0, 1, 3, 7, 8, 9, 5000, MEMBER_LEN - 1]) {
        text[member * MEMBER_LEN + distance] = 0xFF;
    }
    let folder = Folder::new();
    let plain = folder.write("f", &text).run("check --all --json f").exits(1);
    folder.write("f", Vec::from_iter(text.chunks(MEMBER_LEN).flat_map(gzip)));
    for threads in [1, 2, 8] {
        assert_eq!(folder.run(&format!("check --all --json -j {threads} f")), plain);
    }
}

#[test]
fn large_windows_take_turns_while_the_output_is_backed_up() {
    // A zstd frame that asks for a window of 2^27 bytes, and repeats FF 40,000 times (RFC 8878).
    let block = (40_000_u32 << 3 | 0b011).to_le_bytes();
    let frame = [&b"\x28\xB5\x2F\xFD\x00\x88"[..], &block[..3], b"\xFF"].concat();
    let folder = Folder::new();
    for n in 0..6 {
        folder.write(format!("t/{n}.zst"), &frame);
    }
    let run = folder.run("check --all -j 4 t").exits(1).says("6 files checked, 6 invalid");
    assert_eq!(run.text().lines().count(), 6 * 40_000);
}

#[test]
fn each_limit_names_the_flag_that_raises_it() {
    let folder = Folder::new();
    folder.write("deep", (0..9).fold(b"ok".to_vec(), |inner, _| gzip(inner)));
    folder.run("check deep").exits(2).says("--max-depth");
    folder.run("check deep --max-depth 9").exits(0);

    folder.write("long", tar(&[("n".repeat(2 << 20), b"ok")]));
    folder.run("check long").exits(2).says("--max-tar-header");
    folder.run("check long --max-tar-header 3000000").exits(0);

    folder.write("bomb", gzip(gzip(gzip(vec![b'a'; 8 << 20]).repeat(140))));
    folder.run("check bomb").exits(2).says("--max-expansion");
    folder.run("check bomb --max-expansion 100000000").exits(0);
}

#[test]
fn a_name_counts_only_if_the_bytes_are_the_start_of_its_format() {
    let folder = Folder::new();
    folder.write("t", tar(&[("empty.GZ", &b""[..]), ("next", b"PK")]));
    folder.run("check t").exits(2).says("t!empty.GZ: the gzip stream ends early\n1 file checked");
    folder.write("text.gz", "plain").write("text.tar", "a line\n").write("void.gz", gzip(""));
    folder.run("check text.gz text.tar void.gz").exits(0);
    folder.write("stub.zip", "PK").run("split stub.zip --good g --bad b").exits(2);
    folder.run("check --raw stub.zip").exits(0);
}

#[test]
fn invert_lists_no_member_of_an_archive_that_fails() {
    let members: Vec<_> = (0..30_000).map(|n| (format!("{n:09}"), &b"ok"[..])).collect();
    let mut damaged = gzip(tar(&members));
    let folder = Folder::new();
    let run = folder.write("sound", &damaged).run("check -i sound").exits(0);
    assert!(run.text().lines().eq(members.iter().map(|(name, _)| format!("sound!{name}"))));

    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    assert_eq!(folder.pipe("check -i", &damaged).exits(2).text(), "");
    let members = [("a", &b"ok"[..]), ("damaged", &damaged), ("z", b"ok")];
    for outer in [tar(&members), zip(&members)] {
        assert_eq!(folder.pipe("check -i", outer).exits(2).text(), "-!a\n-!z\n");
    }
}

#[test]
fn nested_bombs_fail_alike_at_any_thread_count() {
    // A zstd frame of 400 MiB of one letter, as one member in each batch.
    let runs = b"\x02\x00\x10a".repeat(3200);
    let bomb = gzip([b"\x28\xB5\x2F\xFD\0\x38", &runs[..], b"\x01\0\0"].concat());
    let member = |n: usize| (n.to_string(), if n.is_multiple_of(256) { &bomb[..] } else { b"" });
    let folder = Folder::new();
    folder.write("z", zip(&Vec::from_iter((0..1024).map(member))));
    let alone = folder.run("check -j 1 --max-expansion 1000 z").exits(2).says("z!512: the zstd");
    assert_eq!(folder.run("check -j 4 --max-expansion 1000 z"), alone);
}
