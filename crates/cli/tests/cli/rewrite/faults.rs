//! A full disk, a kill or another writer leaves the original whole, and no temporary file.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXFSZ};

use super::*;
use crate::support::{BINARY, Run};

/// Each way to write, with a megabyte or so for it to work on.
fn writes() -> [(&'static str, Vec<u8>); 5] {
    [
        ("convert f --write", encode("big5", TRADITIONAL).repeat(20_000)),
        ("repair f --lossy --write", DAMAGED.repeat(50_000)),
        ("repair f -o new", DAMAGED.repeat(50_000)),
        ("strip-bom f --write", format!("\u{FEFF}{}", FRENCH.repeat(20_000)).into()),
        ("split f --good good --bad bad", [b"ok\n", &DAMAGED.repeat(50_000)[..]].concat()),
    ]
}

#[test]
fn a_write_that_fails_half_way() {
    for (args, bytes) in writes() {
        let folder = holding(&bytes);
        let script = format!(r#"trap '' XFSZ; ulimit -f 100; exec "$0" {args}"#);
        sh(&folder, &script).exits(2).says("not written: File too large");
        assert!(folder.read("f") == bytes, "{args}");
        assert_eq!(names(&folder), ["f"], "{args}");
    }
}

#[test]
fn a_fatal_signal_half_way() {
    for (args, bytes) in writes() {
        let folder = holding(&bytes);
        let ended = shell(&folder, &format!(r#"ulimit -c 0; ulimit -f 100; exec "$0" {args}"#));
        assert_eq!(ended.status.signal(), Some(SIGXFSZ), "{args}");
        assert!(folder.read("f") == bytes, "{args}");
        assert_eq!(names(&folder), ["f"], "{args}");
    }
}

#[test]
fn a_full_device() {
    let folder = holding(DAMAGED);
    folder.run("repair f -o /dev/full").exits(2).says("/dev/full: not written: No space left");
    sh(&folder, r#""$0" repair f >/dev/full"#).exits(2).says("No space left");
    folder.run("split f --good good --bad /dev/full").exits(2).says("/dev/full: not written");
    assert_eq!(names(&folder), ["f"]);
}

#[test]
fn a_closed_pipe_fails_quietly() {
    let folder = holding(DAMAGED.repeat(100_000));
    let mut child = folder.command("repair f").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(2).stderr, "");
}

#[test]
fn an_input_that_shrinks() {
    for args in ["repair f", "split f --good /dev/null --bad -"] {
        let folder = holding(DAMAGED.repeat(200_000));
        let mut child = folder.command(args).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        folder.write("f", "");
        Run::from(child.wait_with_output().unwrap()).exits(2).says("f: the file shrank");
    }
}

/// Runs `--write` on a file `f`, and calls `disturb` once the new file is open. A run that was too
/// quick for that is repeated.
fn disturbed(
    bytes: &[u8],
    disturb: impl Fn(&Folder, &mut Child),
) -> (Folder, std::process::Output) {
    let is_writing = |child: &Child| {
        let open = fs::read_dir(format!("/proc/{}/fd", child.id())).into_iter().flatten().flatten();
        open.flat_map(|fd| fs::read_link(fd.path()))
            .any(|to| to.to_string_lossy().ends_with("(deleted)"))
    };
    for _ in 0..50 {
        let folder = holding(bytes);
        let mut child = folder.command("strip-bom f --write").spawn().unwrap();
        while child.try_wait().unwrap().is_none() && !is_writing(&child) {}
        disturb(&folder, &mut child);
        let ended = child.wait_with_output().unwrap();
        if folder.read("f").starts_with(&bytes[..3]) {
            return (folder, ended);
        }
    }
    panic!("the file was replaced every time");
}

fn large() -> Vec<u8> {
    format!("\u{FEFF}{}", FRENCH.repeat(400_000)).into()
}

#[test]
fn a_kill() {
    let bytes = large();
    let (folder, ended) = disturbed(&bytes, |_, child| child.kill().unwrap());
    assert_eq!(ended.status.signal(), Some(SIGKILL));
    assert!(folder.read("f") == bytes);
    assert_eq!(names(&folder), ["f"]);
}

fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Starts a `split` under `wrapper`, and returns once it is writing. It ends when its input does.
fn splitting(folder: &Folder, wrapper: &[&str]) -> Child {
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).args([BINARY, "split", "--good", "good", "--bad", "bad"]);
    command.current_dir(folder.path("")).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    // More than a pipe holds.
    child.stdin.as_mut().unwrap().write_all(FRENCH.repeat(50_000).as_bytes()).unwrap();
    child
}

/// The signal that ended `child`, whose input stays open meanwhile.
fn interrupt(mut child: Child, signal: i32) -> Option<i32> {
    let _input = child.stdin.take();
    send(signal, &child);
    child.wait().unwrap().signal()
}

#[test]
fn an_interrupt_ends_the_process_and_leaves_nothing() {
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        let folder = Folder::new();
        let child = splitting(&folder, &["env", "--default-signal"]);
        assert_eq!(interrupt(child, signal), Some(signal));
        assert_eq!(names(&folder), [""; 0]);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let mut child = splitting(&folder, &["env", "--ignore-signal=HUP"]);
    send(SIGHUP, &child);
    child.stdin.as_mut().unwrap().write_all(FRENCH.repeat(50_000).as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(folder.read("good") == FRENCH.repeat(100_000).as_bytes());
}

#[test]
#[ignore = "needs mount namespaces"]
fn an_interrupt_removes_temporary_files_that_have_names() {
    // Without /proc, a file cannot be given its name later.
    let script = r#"mount -t tmpfs none /proc && exec env --default-signal "$0" "$@""#;
    let folder = Folder::new();
    let child = splitting(&folder, &["unshare", "-rm", "sh", "-c", script]);
    assert_eq!(names(&folder).iter().filter(|name| name.starts_with(".utf8scan-")).count(), 2);
    assert_eq!(interrupt(child, SIGTERM), Some(SIGTERM));
    assert_eq!(names(&folder), [""; 0]);
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_file_in_the_lower_layer_of_an_overlay() {
    let folder = Folder::new();
    folder.write("lower/sub/f", "\u{FEFF}a");
    let script = "mkdir top all && mount -t tmpfs none top && mkdir top/upper top/work &&
        mount -t overlay -o lowerdir=lower,upperdir=top/upper,workdir=top/work none all &&
        \"$0\" strip-bom all --write && ls -A all/sub && cat all/sub/f";
    let run = sh(&folder, &format!(r#"unshare -rm sh -c '{script}' "$0""#)).exits(0);
    assert!(run.text().ends_with("\nf\na"), "{}", run.text());
}

#[test]
fn an_interrupt_among_many_files() {
    const FILES: usize = 400;
    let is_cut_short = |round: &usize| {
        let folder = Folder::new();
        for name in 0..FILES {
            folder.write(format!("{name:03}"), "\u{FEFF}a");
        }
        let mut child = folder.command("strip-bom . --write").spawn().unwrap();
        while folder.read(format!("{round:03}")) != b"a" {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
            thread::yield_now();
        }
        if child.try_wait().unwrap().is_none() {
            send(SIGTERM, &child);
        }
        let status = child.wait().unwrap();
        let texts = Vec::from_iter(names(&folder).iter().map(|name| folder.read(name)));
        let left = texts.iter().filter(|text| *text != b"a").collect::<Vec<_>>();
        assert_eq!(texts.len(), FILES);
        assert!(left.iter().all(|text| *text == "\u{FEFF}a".as_bytes()));
        assert!(left.is_empty() || status.signal() == Some(SIGTERM), "{status}");
        !left.is_empty()
    };
    assert_eq!((0..50).filter(is_cut_short).take(5).count(), 5);
}

#[test]
fn a_logger_loses_no_line() {
    let mut replaced = 0;
    for round in 0..60 {
        let (folder, is_over) = (holding("\u{FEFF}start\n"), AtomicBool::new(false));
        let log = || {
            let mut lines = 0;
            while !is_over.load(Relaxed) {
                // The pause lets a swap fall between the opening and the line.
                let mut file = File::options().append(true).open(folder.path("f")).unwrap();
                thread::sleep(Duration::from_micros(500 << (round % 6)));
                file.write_all(b"line\n").unwrap();
                lines += 1;
                drop(file);
                thread::sleep(Duration::from_micros(500 << (round / 10)));
            }
            lines
        };
        let (run, lines) = thread::scope(|scope| {
            let logger = scope.spawn(log);
            let ended = folder.command("strip-bom f --write").output();
            is_over.store(true, Relaxed);
            (Run::from(ended.unwrap()), logger.join().unwrap())
        });
        let bom = if run.code == 0 { "" } else { "\u{FEFF}" };
        let expected = format!("{bom}start\n{}", "line\n".repeat(lines));
        assert_eq!(String::from_utf8(folder.read("f")).unwrap(), expected, "{}", run.stderr);
        assert_eq!(names(&folder), ["f"]);
        replaced += usize::from(run.code == 0);
    }
    assert!(replaced < 60, "the logger was never in the way");
}

#[test]
fn a_file_that_changes_meanwhile() {
    let bytes = large();
    let (folder, ended) = disturbed(&bytes, |folder, _| {
        let mut file = File::options().append(true).open(folder.path("f")).unwrap();
        file.write_all(b"more").unwrap();
    });
    Run::from(ended).exits(2).says("f: not written: it changed");
    assert!(folder.read("f") == [&bytes[..], b"more"].concat());
    assert_eq!(names(&folder), ["f"]);
}

#[test]
fn an_output_that_changes_or_appears_meanwhile() {
    for (output, message) in [("f", "it changed"), ("new", "File exists")] {
        let folder = holding("old");
        let mut command = folder.command(&format!("repair -o {output}"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the work has begun.
        child.stdin.as_mut().unwrap().write_all(&DAMAGED.repeat(100_000)).unwrap();
        folder.write(output, "theirs");
        Run::from(child.wait_with_output().unwrap()).exits(2).says(message);
        assert_eq!(folder.read(output), b"theirs");
    }
}

#[test]
fn standard_output_that_is_not_open_for_writing_is_a_failure() {
    sh(&holding(DAMAGED), "\"$0\" repair f 1</dev/null").exits(2).says("not written");
}

#[test]
fn what_cannot_be_written_fails_before_a_pipe_is_read() {
    for (args, message) in [
        ("repair --write -", "only regular files"),
        ("convert -o missing/new", "missing/new"),
        ("convert -o f/.", "f/."),
        ("split --good g --bad missing/bad", "missing/bad"),
    ] {
        let folder = holding("old");
        let mut child = folder.command(args).stdin(Stdio::piped()).spawn().unwrap();
        // Held open and silent, so a read would never return.
        let _stdin = child.stdin.take();
        Run::from(child.wait_with_output().unwrap()).exits(2).says(message);
        assert_eq!((names(&folder), folder.read("f")), (vec!["f".into()], b"old".into()));
    }
}

#[test]
fn an_empty_file_named_as_compressed_does_not_fail_its_folder() {
    holding(DAMAGED).write("d/stub.gz", "").write("d/a", "a").run("convert --write d").exits(0);
}
