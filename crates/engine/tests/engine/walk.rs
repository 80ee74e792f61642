//! Which files a folder leads to.

use std::fs;
use std::path::Path;

use utf8scan_engine::{Event, Filter, Run, check::Check};

fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn names(folder: &Path, filter: &Filter) -> Vec<String> {
    let (run, mut events) = (Run { filter: filter.clone(), ..Run::default() }, Vec::new());
    Check::default().run([folder], &run, &mut events);
    let name = |event| match event {
        Event::Judged(name, _) => name.path().file_name().unwrap().display().to_string(),
        Event::Failed(_, failure) => failure.to_string(),
        other => panic!("{other:?}"),
    };
    events.into_iter().map(name).filter(|it| it != ".gitignore").collect()
}

#[test]
fn ignore_rules_stop_at_the_root_of_a_repository() {
    let folder = tree(&[
        (".gitignore", "*.csv"),
        ("a.csv", ""),
        ("repo/.git/HEAD", ""),
        ("repo/.gitignore", "*.log"),
        ("repo/sub/b.csv", ""),
        ("repo/sub/c.log", ""),
        ("z.log", ""),
    ]);
    let filter = Filter { gitignore: true, ..Filter::default() };
    assert_eq!(names(folder.path(), &filter), ["b.csv", "z.log"]);
    assert_eq!(names(&folder.path().join("repo"), &filter), ["b.csv"]);
    assert_eq!(names(&folder.path().join("repo/sub"), &filter), ["b.csv"]);
}

#[test]
fn a_glob_for_a_folder_takes_in_its_files() {
    let folder =
        tree(&[("a.txt", ""), ("b", ""), ("sub/c", ""), ("sub/deep/d", ""), ("sub/e.bin", "")]);
    let globs = ["*.txt", "sub/", "!*.bin"].map(|glob| glob.parse().unwrap()).into();
    assert_eq!(names(folder.path(), &Filter { globs, ..Filter::default() }), ["a.txt", "c", "d"]);
}

#[cfg(unix)]
#[test]
fn ignore_rules_have_a_depth_limit() {
    let folder = tree(&[(&("d/".repeat(300) + "f"), "")]);
    assert_eq!(names(folder.path(), &Filter::default()), ["f"]);
    let found = names(folder.path(), &Filter { gitignore: true, ..Filter::default() });
    assert_eq!(found, ["git's ignore rules are not followed past 256 folders deep"]);
}
