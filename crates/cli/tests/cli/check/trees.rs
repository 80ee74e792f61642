//! Which files are read, and in what order.

use std::fs::File;

use serde_json::json;

use crate::{
    archives::{PNG, gzip, tar, zip},
    support::{Folder, Run},
};

#[test]
fn everything_but_version_control_is_read_unless_narrowed() {
    let folder = Folder::new();
    for name in ["t/b.txt", "t/.hidden", "t/a/z.log", "t/out/c.txt", "t/.git/config"] {
        folder.write(name, b"\xFF");
    }
    folder.write("t/.gitignore", "out/\n*.log\n");
    let listed = |flags| {
        folder.run(&format!("check -l {flags}")).text().replace('\\', "/").replace('\n', " ")
    };
    assert_eq!(listed("t"), "t/.hidden t/a/z.log t/b.txt t/out/c.txt ");
    assert_eq!(listed("t --gitignore"), "t/.hidden t/b.txt ");
    assert_eq!(listed("t --glob *.txt"), "t/b.txt t/out/c.txt ");
    assert_eq!(listed("t --glob !out --glob !.*"), "t/a/z.log t/b.txt ");
    assert_eq!(listed("t --gitignore --glob *.log --glob *.txt"), "t/b.txt ");
    assert_eq!(listed("t/.git t/a/z.log --glob !*.log"), "t/.git/config t/a/z.log ");
}

#[test]
fn binary_formats_are_skipped_unless_named_or_raw() {
    let folder = Folder::new();
    folder.write("t/a.png", PNG).write("t/b.png.gz", gzip(PNG)).write("t/c.txt.gz", gzip("ok"));
    folder.run("check t").exits(0).says("1 file checked, 2 skipped");
    folder.run("check -v t").exits(0).says("a.png: skipped: PNG image");
    folder.run("check t/a.png t/b.png.gz").exits(1).says("2 files checked, 2 invalid");
    folder.run("check --raw t").exits(1).says("3 files checked, 3 invalid");
    folder.pipe("check", PNG).exits(1);
}

#[test]
fn finding_nothing_to_check_is_a_failure() {
    let folder = Folder::new();
    folder.write("t/a.png", PNG).write("u/a.txt", "ok");
    folder.run("check t").exits(2).says("utf8scan: t: there is no file to check");
    folder.run("check u --glob *.csv").exits(2);
    folder.run("check").exits(0);
}

#[test]
fn standard_input_is_read_once_and_the_output_never() {
    let folder = Folder::new();
    folder.pipe("check - -", "ok").exits(2).says("only once").says("1 file checked, 1 failed");
    let log = File::create(folder.write("t/a", b"\xFF").path("t/log")).unwrap();
    Run::from(folder.command("check t").stdout(log).output().unwrap())
        .says("1 file checked, 1 invalid, 1 skipped");
}

#[test]
fn a_failure_does_not_stop_the_scan_and_wins() {
    let folder = Folder::new();
    let whole = gzip("text ".repeat(100));
    folder.write("cut.gz", &whole[..whole.len() - 4]).write("z", b"\xFF");
    let run = folder.run("check --json cut.gz z").exits(2).says("utf8scan: cut.gz: the gzip");
    let records = run.records();
    let message = "the gzip stream ends early";
    assert_eq!(
        records[0],
        json!({"type": "failure", "path": "cut.gz", "members": [], "message": message})
    );
    assert_eq!(records[1]["path"], "z");
    assert_eq!([&records[2]["files"], &records[2]["invalid"], &records[2]["failed"]], [1, 1, 1]);
    assert_eq!(folder.run("check -i cut.gz").exits(2).text(), "");
}

#[test]
fn the_order_is_the_same_at_any_thread_count() {
    let folder = Folder::new();
    // Enough findings that the later jobs have to wait for their turn.
    let (dense, large) = (vec![0xFF; 40_000], [&[b'a'; 3 << 20][..], b"\x80"].concat());
    let members: Vec<_> =
        (0..400).map(|n| (format!("m{n}"), &large[large.len() - 20_000..])).collect();
    for n in 0..600 {
        let bytes = match n % 100 {
            7 => &dense,
            8 => &large,
            9 => &zip(&members),
            10 => &gzip(tar(&[("in.zip", &zip(&members[..3]))])),
            11 => &gzip("cut")[..12],
            _ => &large[large.len() - n % 3..],
        };
        folder.write(format!("t/{}/{n:03}", n / 70), bytes);
    }
    let alone = folder.run("check --all t -j 1").exits(2);
    assert_eq!(alone.text().lines().count(), 6 * (40_000 + 1 + 400 + 3) + 380);
    for threads in [2, 3, 16] {
        assert!(folder.run(&format!("check --all t -j {threads}")) == alone, "-j {threads}");
    }
}

#[test]
fn a_hundred_thousand_members_are_all_read() {
    let mut members: Vec<_> = (0..100_000).map(|n| (n.to_string(), &b"ok"[..])).collect();
    members[99_999].1 = b"\xFF";
    let folder = Folder::new();
    folder.write("a.tar", tar(&members)).write("a.zip", zip(&members));
    let run = folder.run("check -l a.tar a.zip").exits(1).says("200000 files checked, 2 invalid");
    assert_eq!(run.text(), "a.tar!99999\na.zip!99999\n");
}

#[cfg(target_os = "linux")]
#[test]
fn files_and_their_chunks_share_the_threads() {
    use std::io::Read;

    let folder = Folder::new();
    for n in 0..4 {
        folder.write(format!("t/{n}"), [vec![b'a'; 4 << 20], vec![0xFF; 100_000]].concat());
    }
    // It stays alive, because its output is not read to the end.
    let mut child = folder.command("check --all -j 3 t").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(threads, 3);
}

#[test]
fn zips_that_wait_for_their_turn_do_not_block_the_first() {
    let member = [vec![b'a'; 20_000], vec![0x80]].concat();
    let members = zip(&Vec::from_iter((0..200).map(|n| (n.to_string(), &member[..]))));
    let folder = Folder::new();
    for n in 0..18 {
        folder.write(format!("t/{n:02}"), if n % 3 == 0 { &[0xFF; 15_000] } else { &members[..] });
    }
    for _ in 0..20 {
        folder.run("check --all t -j 16").exits(1).says("2406 invalid");
    }
}

#[test]
fn text_only_skips_data_but_not_utf16() {
    let folder = Folder::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let utf16: Vec<u8> =
        "name,city\nJosé,Zürich\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("a", PNG).write("b", gzip(b"\xFF")).write("c", [0; 900].map(|_| rng.u8(..)));
    folder
        .write("d", &utf16)
        .write("e", [&b"\xFF\xFE"[..], &utf16].concat())
        .write("f", b"a\0caf\xE9");
    folder.run("check --text-only a b c").exits(0).says("0 files checked, 3 skipped");
    assert_eq!(folder.run("check --text-only -l a b c d e f").exits(1).text(), "d\ne\nf\n");
}
