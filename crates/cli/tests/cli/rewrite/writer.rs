//! What is kept, what is refused, and what an output path may lead to.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::*;
use crate::support::Run;

const NOBODY: u32 = 65534;

fn is_root(folder: &Folder) -> bool {
    fs::metadata(folder.path("")).unwrap().uid() == 0
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

/// Runs as a user whom permissions bind. Root's build folder may be closed to others.
fn run_unprivileged(folder: &Folder, args: &str) -> Run {
    if !is_root(folder) {
        return folder.run(args);
    }
    let bin = Folder::new();
    sh(&bin, r#"cp "$0" utf8scan && chmod 755 . utf8scan"#).exits(0);
    let mut command = Command::new(bin.path("utf8scan"));
    command.args(args.split(' ')).current_dir(folder.path("")).uid(NOBODY).gid(NOBODY);
    command.output().unwrap().into()
}

#[test]
fn nothing_changes_without_write() {
    assert_untouched(DAMAGED, "repair f", 0, "repaired");
    assert_untouched(encode("big5", TRADITIONAL), "convert f", 0, "converted");
    assert_untouched("\u{FEFF}a", "strip-bom f", 1, "1 with a BOM");
}

#[test]
fn mode_owner_and_extended_attributes_are_kept() {
    // The usual temporary folder may be on a file system without extended attributes.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join("f");
    fs::write(&path, "\u{FEFF}a").unwrap();
    if fs::metadata(&path).unwrap().uid() == 0 {
        chown(&path, Some(123), Some(456)).unwrap();
    }
    fs::set_permissions(&path, Permissions::from_mode(0o6751)).unwrap();
    xattr::set(&path, "user.note", b"kept").unwrap();
    let old = fs::metadata(&path).unwrap();
    Run::from(Folder::new().command("strip-bom --write").arg(&path).output().unwrap()).exits(0);
    let new = fs::metadata(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"a");
    assert_eq!((new.mode() & 0o7777, new.uid(), new.gid()), (0o6751, old.uid(), old.gid()));
    assert_eq!(xattr::get(&path, "user.note").unwrap().unwrap(), b"kept");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[ignore = "needs root"]
fn a_set_group_id_bit_that_cannot_be_kept_stops_the_replacement() {
    let folder = holding("\u{FEFF}a");
    // The new file gets its group from the folder, though its owner is not in that group.
    for (name, owner, mode) in [("", 0, 0o2777), ("f", NOBODY, 0o2755)] {
        chown(folder.path(name), Some(owner), Some(456)).unwrap();
        set_mode(&folder, name, mode);
    }
    run_unprivileged(&folder, "strip-bom f --write").exits(2).says("cannot keep its mode");
    assert_eq!(folder.read("f"), "\u{FEFF}a".as_bytes());
    assert_eq!(fs::metadata(folder.path("f")).unwrap().mode() & 0o7777, 0o2755);
}

#[test]
fn write_protection_holds_for_root_too() {
    let folder = holding("\u{FEFF}a");
    set_mode(&folder, "f", 0o444);
    for args in ["strip-bom f --write", "repair --lossy -o f"] {
        folder.run(args).exits(2).says("write-protected");
        assert_eq!(folder.read("f"), "\u{FEFF}a".as_bytes());
    }
}

#[test]
fn a_new_file_follows_the_umask() {
    let folder = holding(DAMAGED);
    sh(&folder, r#"umask 027; "$0" repair f -o new"#).exits(0);
    assert_eq!(fs::metadata(folder.path("new")).unwrap().mode() & 0o777, 0o640);
}

#[test]
fn clean_files_are_not_touched() {
    let folder = holding(FRENCH);
    let state = || fs::metadata(folder.path("f")).map(|f| (f.ino(), f.ctime(), f.ctime_nsec()));
    let before = state().unwrap();
    for args in ["convert --write", "repair --write", "strip-bom --write", "repair --lossy -o f"] {
        folder.run(&format!("{args} f")).exits(0);
        assert_eq!(state().unwrap(), before, "{args}");
    }
}

#[test]
fn output_onto_the_input_is_a_replacement() {
    for script in [
        r#""$0" repair --lossy f -o ./f"#,
        r#""$0" repair --lossy -o f <f"#,
        r#"ln -s f l; "$0" repair --lossy f -o l"#,
    ] {
        let folder = holding(DAMAGED);
        sh(&folder, script).exits(0);
        assert_eq!(folder.read("f"), REPAIRED, "{script}");
    }
    assert_untouched(encode("big5", TRADITIONAL), "repair --lossy f -o f", 1, "utf8scan convert");
}

#[test]
fn redirection_onto_the_input_is_refused() {
    for args in ["f >>f", "f 1<>f", "<f >>f", "f -o /dev/stdout >>f", "f -o /dev/fd/3 3>>f"] {
        let folder = holding(DAMAGED);
        sh(&folder, &format!(r#""$0" repair {args}"#)).exits(2).says("redirected onto");
        assert_eq!(folder.read("f"), DAMAGED, "{args}");
    }
}

#[test]
fn descriptors_are_written_into() {
    let folder = holding(DAMAGED);
    assert_eq!(folder.run("repair f -o /dev/stdout").exits(0).stdout, REPAIRED);
    let script = r#"{ echo a; "$0" repair f -o /dev/stdout; echo b; } >log
        "$0" repair f -o /dev/fd/3 3>>log"#;
    sh(&folder, script).exits(0);
    assert_eq!(folder.read("log"), [b"a\n", REPAIRED, b"b\n", REPAIRED].concat());
}

#[test]
fn a_fifo_is_written_into_and_never_replaced() {
    let folder = holding(DAMAGED);
    let run = sh(&folder, r#"mkfifo pipe; cat pipe & "$0" repair f -o pipe; wait"#).exits(0);
    assert_eq!(run.stdout, REPAIRED);
    folder.run("repair pipe --lossy --write").exits(2).says("only regular files");
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn only_a_named_symlink_is_followed() {
    let folder = holding(DAMAGED);
    folder.write("tree/ok", "ok");
    symlink("../f", folder.path("tree/link")).unwrap();
    folder.run("repair tree --write").exits(0).says("tree/link: skipped: symbolic link");
    assert_eq!(folder.read("f"), DAMAGED);
    folder.run("repair tree/link --lossy --write").exits(0);
    assert_eq!(folder.read("f"), REPAIRED);
    assert!(folder.path("tree/link").is_symlink());

    symlink("../new", folder.path("tree/dangling")).unwrap();
    folder.run("repair f -o tree/dangling").exits(0);
    assert_eq!(folder.read("new"), REPAIRED);
}

#[test]
fn hard_links_are_refused() {
    let folder = holding(DAMAGED);
    fs::hard_link(folder.path("f"), folder.path("g")).unwrap();
    for args in ["repair f --lossy --write", "repair --lossy f -o g", "repair --lossy -o g"] {
        folder.run(args).exits(2).says("2 hard links");
        assert_eq!([folder.read("f"), folder.read("g")], [DAMAGED; 2]);
    }
}

#[test]
fn archives_and_binary_formats_are_refused() {
    for verb in ["repair", "convert", "convert --from windows-1252"] {
        assert_untouched(PNG, &format!("{verb} f --write"), 2, "f: PNG image: only plain text");
        assert_untouched(GZIP, &format!("{verb} f --write"), 2, "f: gzip stream: only plain text");
        assert_untouched(GZIP, &format!("{verb} . --write"), 2, "f: skipped: gzip stream");
    }
    assert_untouched(GZIP, "strip-bom f --write", 2, "gzip stream");
}

#[test]
fn binary_data_of_no_known_format_is_left_alone() {
    let mut random = fastrand::Rng::with_seed(7);
    let folder = Folder::new();
    let mut files: Vec<Vec<u8>> =
        (6..16).map(|size| (0..1 << size).map(|_| random.u8(..)).collect()).collect();
    files.push([b"\x80\x04\x95\x10\0\0\0", FRENCH.repeat(40).as_bytes(), b"\x94."].concat());
    for (name, bytes) in files.iter().enumerate() {
        folder.write(name.to_string(), bytes);
    }
    for verb in ["repair", "repair --fallback latin1", "convert", "convert --from latin1"] {
        let run = folder.run(&format!("{verb} . --write"));
        for (name, bytes) in files.iter().enumerate() {
            assert!(folder.read(name.to_string()) == *bytes, "{verb} changed {name}");
            assert!(run.stderr.contains(&format!("./{name}: ")), "{}", run.stderr);
        }
        assert_ne!(folder.run(&format!("{verb} 5 --write")).code, 0);
        assert!(folder.read("5") == files[5], "{verb}");
    }
}

#[test]
fn write_protection_holds() {
    let folder = holding(DAMAGED);
    folder.write("clean", FRENCH);
    set_mode(&folder, "", 0o777);
    set_mode(&folder, "f", 0o444);
    run_unprivileged(&folder, "repair f --lossy --write")
        .exits(2)
        .says("f: not written: cannot write");
    set_mode(&folder, "f", 0o666);
    if is_root(&folder) {
        run_unprivileged(&folder, "repair f --lossy --write")
            .exits(2)
            .says("cannot keep its owner");
    }
    set_mode(&folder, "clean", 0o444);
    set_mode(&folder, "", 0o555);
    run_unprivileged(&folder, "repair f --lossy --write").exits(2).says("in its folder");
    run_unprivileged(&folder, "repair clean --lossy --write").exits(0);
    set_mode(&folder, "", 0o700);
    assert_eq!(folder.read("f"), DAMAGED);
    assert_eq!(names(&folder), ["clean", "f"]);
}

#[test]
fn a_file_named_twice_is_fixed_once() {
    let folder = holding(encode("big5", TRADITIONAL));
    let run = folder.run("convert f ./f . --write").exits(0);
    assert_eq!(run.stderr, "1 rewritten\n");
    assert_eq!(folder.read("f"), TRADITIONAL.as_bytes());
}

#[test]
fn wrong_calls_change_nothing() {
    assert_untouched(DAMAGED, "repair f f -o out", 2, "several inputs need --write");
    assert_untouched(DAMAGED, "repair . -o out", 2, "a folder needs --write");
    assert_untouched(DAMAGED, "repair f -o out --write", 2, "cannot be used with");
    assert_untouched(DAMAGED, "repair --write", 2, "only regular files");
    assert_untouched(DAMAGED, "repair missing -o f", 2, "missing: No such file");
    assert_untouched(DAMAGED, "repair f -o no/out", 2, "no/out: not written");
    assert_untouched(DAMAGED, "repair f -o new/", 2, "is a directory");
    Folder::new().run("repair . --write").exits(2).says("there is no file");
}
