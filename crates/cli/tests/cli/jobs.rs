//! The manual's worked jobs print what it says they do.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{BINARY, Folder};

#[test]
#[ignore = "needs PostgreSQL"]
fn each_command_prints_what_the_manual_shows() {
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/jobs.md")).unwrap();
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let jobs: Vec<_> = page.split("```console").skip(1).collect();
    assert_eq!(jobs.len(), 4);
    for job in jobs {
        let folder = Folder::new();
        for step in job.split_once("\n```").unwrap().0.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", &path);
            let output = shell.current_dir(folder.path("")).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), shown, "{command}");
            assert!(output.status.success() || !shown.is_empty(), "{command}");
        }
    }
}
