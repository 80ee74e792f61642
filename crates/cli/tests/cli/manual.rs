//! Completions and man pages.

use crate::support::Folder;

const VERBS: [&str; 6] = ["check", "detect", "split", "convert", "repair", "strip-bom"];

/// The long flags of `verb`, as its help lists them.
fn flags(verb: &str) -> Vec<String> {
    let help = Folder::new().run(&format!("{verb} --help")).exits(0);
    let flag = |line: &str| {
        let (indent, rest) = line.split_once("--").filter(|(indent, _)| indent.len() == 6)?;
        indent.starts_with("  ").then(|| rest.split(' ').next().unwrap().to_owned())
    };
    let flags: Vec<_> = help.text().lines().filter_map(flag).collect();
    assert!(flags.len() > 3, "{verb}: {flags:?}");
    flags
}

#[test]
fn completions_know_every_verb_and_flag() {
    let words: Vec<_> =
        VERBS.iter().flat_map(|verb| flags(verb)).chain(VERBS.map(String::from)).collect();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = Folder::new().run(&format!("completions {shell}")).exits(0);
        words.iter().for_each(|word| assert!(run.text().contains(word), "{shell}: {word}"));
    }
}

#[test]
fn each_verb_has_a_man_page_with_its_flags() {
    let folder = Folder::new();
    folder.run("man man1").exits(0);
    let page = |name: &str| {
        String::from_utf8(folder.read(format!("man1/{name}.1"))).unwrap().replace(r"\-", "-")
    };
    assert!(page("utf8scan").contains("Exit status"));
    for verb in VERBS {
        let page = page(&format!("utf8scan-{verb}"));
        flags(verb)
            .iter()
            .for_each(|flag| assert!(page.contains(&format!("--{flag}")), "{verb} --{flag}"));
    }
}

#[test]
fn a_wrong_argument_is_quoted_escaped() {
    let output = Folder::new().command("check").arg("--a\nforged").output().unwrap();
    crate::support::Run::from(output).exits(2).says(r"--a\x0Aforged");
}
