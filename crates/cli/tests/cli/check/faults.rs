//! Files, pipes and disks that misbehave.

use std::{
    fs::{self, File, Permissions},
    io::{BufRead, BufReader, Read, Write},
    os::unix::{
        fs::{FileExt, PermissionsExt, symlink},
        process::CommandExt,
    },
    process::{Child, Command, Stdio},
    thread,
};

use crate::{
    archives::{gzip, tar},
    support::{BINARY, Folder, Run},
};

/// Starts a scan that has more to print than a pipe holds, and waits until it is under way.
fn start_stalled(folder: &Folder, args: &str) -> Child {
    let mut child = folder.command(args).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

/// Many findings, and then more text than is read ahead.
fn noisy_file() -> Vec<u8> {
    [vec![0xFF; 20_000], vec![b'a'; 20 << 20]].concat()
}

#[test]
fn a_file_that_shrinks_is_a_failure() {
    let folder = Folder::new();
    let child = start_stalled(folder.write("f", noisy_file()), "check --all -j 2 f");
    File::options().write(true).open(folder.path("f")).unwrap().set_len(10 << 20).unwrap();
    finish(child).exits(2).says("utf8scan: f: the file shrank");
}

#[test]
fn an_archive_that_starts_with_zeros_is_a_failure() {
    let folder = Folder::new();
    for (name, len) in [("f.gz", 10), ("f.zip", 100_000), ("f.tar.zst", 1 << 20)] {
        let check = format!("check {name}");
        folder.write(name, vec![0; len]).run(&check).exits(2).says("it starts with zeros");
    }
    let mut blanked = tar(&[("a", b"text")]);
    blanked[..512].fill(0);
    folder.write("f.tar", blanked).run("check f.tar").exits(2).says("it starts with zeros");
    for zeros in [4096, 10_240, 1 << 20] {
        let mut bytes = vec![0; zeros];
        folder.write("empty.tar", &bytes).run("check empty.tar").exits(0);
        folder.write("outer", tar(&[("empty.tar", &bytes)])).run("check outer").exits(0);
        bytes.extend(b"the rest of a member");
        folder.write("f.tar", &bytes).run("check f.tar").exits(2).says("it starts with zeros");
        folder.write("outer", tar(&[("f.tar", &bytes)]));
        folder.run("check outer").exits(2).says("it starts with zeros");
    }
    folder.write("f.txt", [0; 10_240]).run("check f.txt").exits(0);
}

#[test]
fn a_file_that_grows_is_read_to_its_new_end() {
    let folder = Folder::new();
    let child = start_stalled(folder.write("f", noisy_file()), "check --all -j 2 f");
    File::options().append(true).open(folder.path("f")).unwrap().write_all(b"\n\x80").unwrap();
    let run = finish(child).exits(1);
    assert!(run.text().lines().last().unwrap().starts_with("f:2:1: byte 20991521: 80"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_never_with_success() {
    let folder = Folder::new();
    for n in 0..3000 {
        folder.write(format!("t/{n:0200}"), "ok");
    }
    folder.write("f", noisy_file());
    for (args, code) in [("check --all -j 3 f f /dev/zero", 1), ("check -i t", 2), ("detect t", 2)]
    {
        let mut child = start_stalled(&folder, args);
        drop(child.stdout.take());
        assert_eq!(finish(child).exits(code).stderr, "");
    }
}

#[test]
fn findings_of_an_endless_stream_come_as_it_goes() {
    let folder = Folder::new();
    let mut child = folder.command("check --all").stdin(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(&[b"\xFF\n", &[b'a'; 20_000][..]].concat()).unwrap();
    assert!(lines.next().unwrap().unwrap().starts_with("-:1:1:"));
    stdin.write_all(b"\n\xFF\n").unwrap();
    assert!(lines.next().unwrap().unwrap().starts_with("-:3:1:"));
    drop(stdin);
    finish(child).exits(1);
}

#[test]
fn links_and_fifos_are_read_only_if_named() {
    let folder = Folder::new();
    folder.write("t/ok", "ok").write("bad", b"\xFF");
    for (target, link) in [("../bad", "t/link"), (".", "t/up"), ("loop", "t/loop"), ("t", "alias")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    assert!(Command::new("mkfifo").arg(folder.path("t/fifo")).status().unwrap().success());
    folder.run("check -v alias").exits(0).says("alias/fifo: skipped: FIFO").says("4 skipped");
    folder.run("check t/link").exits(1);
    folder.run("check t/loop").exits(2).says("utf8scan: t/loop: ");
    thread::scope(|scope| {
        scope.spawn(|| fs::write(folder.path("t/fifo"), b"ok\xFF").unwrap());
        assert!(folder.run("check t/fifo").exits(1).text().starts_with("t/fifo:1:3:"));
    });
}

#[test]
fn what_cannot_be_read_is_named() {
    let folder = Folder::new();
    folder.write("t/closed/a", "ok").write("t/secret", "ok").write("t/z", b"\xFF");
    let chmod = |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode));
    // A copy, since the user that root turns into may not reach the build folder.
    assert!(Command::new("cp").arg(BINARY).arg(folder.path("copy")).status().unwrap().success());
    for (name, mode) in [
        ("", 0o755),
        ("copy", 0o755),
        ("t", 0o755),
        ("t/z", 0o644),
        ("t/closed", 0),
        ("t/secret", 0),
    ] {
        chmod(name, mode).unwrap();
    }
    let mut command = Command::new(folder.path("copy"));
    if File::open(folder.path("t/secret")).is_ok() {
        command.uid(65534);
    }
    let run =
        Run::from(command.args(["check", "t"]).current_dir(folder.path("")).output().unwrap());
    chmod("t/closed", 0o755).unwrap();
    run.exits(2)
        .says("utf8scan: t/closed: Permission denied")
        .says("utf8scan: t/secret: Permission denied")
        .says("1 file checked, 1 invalid, 2 failed");
}

#[test]
fn offsets_pass_four_gibibytes() {
    // A memory file system reads holes without filling the page cache, which is much quicker.
    let file = tempfile::tempfile_in("/dev/shm").or_else(|_| tempfile::tempfile()).unwrap();
    file.write_all_at(b"one\n", 0).unwrap();
    file.write_all_at(b"\xFF", (1 << 32) + 4).unwrap();
    let packed = [gzip("one\n"), gzip(vec![0; 1 << 22]).repeat(1 << 10), gzip(b"\xFF")].concat();

    let folder = Folder::new();
    let from_file = folder.command("check").stdin(file).output().unwrap().into();
    for run in [from_file, folder.pipe("check", packed)] {
        assert!(run.text().starts_with("-:2:4294967297: byte 4294967300: FF"), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    use super::*;

    #[test]
    fn odd_names_stay_distinct_and_harmless() {
        let folder = Folder::new();
        for name in [&b"t/-"[..], b"t/a\nb\x1B[2J\xC2\x9B\xE2\x80\xAE", br"t/caf\xE9", b"t/caf\xE9"]
        {
            folder.write(OsStr::from_bytes(name), b"\xFF");
        }
        let listed =
            [r"t/-", r"t/a\x0Ab\x1B[2J\xC2\x9B\xE2\x80\xAE", r"t/caf\x5CxE9", r"t/caf\xE9"];
        assert_eq!(folder.run("check -l t").text().lines().collect::<Vec<_>>(), listed);

        let run = folder.run("check --json t");
        assert!(run.text().chars().all(|c| c == '\n' || !c.is_control()));
        let paths: Vec<_> =
            run.records()[..4].iter().map(|record| record["path"].clone()).collect();
        assert_eq!(paths, ["t/-", "t/a\nb\x1B[2J\u{9B}\u{202E}", r"t/caf\x5CxE9", r"t/caf\xE9"]);
    }

    #[test]
    fn a_full_disk_is_a_failure() {
        let folder = Folder::new();
        for args in ["check f", "check --json f", "detect f"] {
            let full = File::options().write(true).open("/dev/full").unwrap();
            let output = folder.write("f", b"\xFF").command(args).stdout(full).output().unwrap();
            Run::from(output).exits(2).says("utf8scan: standard output: No space left");
        }
    }

    #[test]
    fn an_output_that_is_not_open_for_writing_is_a_failure() {
        let folder = Folder::new();
        for args in ["check -i f", "detect f"] {
            let read_only = File::open(folder.write("f", "text").path("f")).unwrap();
            let output = folder.command(args).stdout(read_only).output().unwrap();
            Run::from(output).exits(2).says("utf8scan: standard output: Bad file descriptor");
        }
    }

    #[test]
    fn a_file_that_reports_no_size_is_read() {
        let run = Folder::new().run("check --json /proc/self/cmdline --profile postgres").exits(1);
        assert_eq!(run.records()[0]["offset"], BINARY.len());
    }

    #[test]
    fn memory_stays_flat_behind_a_slow_reader() {
        let folder = Folder::new();
        for n in 0..8 {
            folder.write(format!("t/{n}"), vec![0xFF; 4 << 20]);
        }
        let mut child = start_stalled(&folder, "check --all --json -j 4 t");
        // Unchecked, the waiting jobs would pile up hundreds of megabytes meanwhile.
        thread::sleep(std::time::Duration::from_secs(1));
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 32 << 10, "{peak}");
        drop(child.stdout.take());
        finish(child).exits(1);
    }
}
