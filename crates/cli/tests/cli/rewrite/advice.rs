//! Each command that a refusal advises gives the true text when it is run as printed.

use super::*;

/// Asserts that `command` refuses a file `name`, and advises `flags`, which lead to `text`.
#[track_caller]
fn assert_advises(name: &str, bytes: &[u8], command: &str, flags: &str, text: &str) {
    let folder = Folder::new();
    folder.write(name, bytes);
    let mut refused = folder.command(command);
    let refused: crate::support::Run = refused.arg("--").arg(name).output().unwrap().into();
    let refused = refused.exits(1).says(&format!("\n  try: utf8scan {flags}"));
    let advice = refused.stderr.lines().find_map(|line| line.strip_prefix("  try: utf8scan"));
    let followed = sh(&folder, &format!("\"$0\"{}", advice.unwrap())).exits(0);
    let result = match advice.unwrap() {
        advice if advice.contains(" --write ") => folder.read(name),
        advice if advice.contains(" -o ") => folder.read("new"),
        _ => {
            assert!(folder.read(name) == bytes);
            followed.stdout
        }
    };
    assert_eq!(String::from_utf8(result).unwrap(), text);
}

#[test]
fn mixed_files_are_sent_to_their_fallback() {
    for (ours, label, line) in [
        (&*RUSSIAN.repeat(5), "windows-1251", "Оплата получена, спасибо\n"),
        ("Größe\n", "windows-1252", "Bäcker\n"),
        ("Größe für ", "windows-1252", "Bäcker aus Köln\n"),
        (&SIMPLIFIED.repeat(50), "gbk", SIMPLIFIED),
        (&FRENCH.repeat(9000), "big5", TRADITIONAL),
        (RUSSIAN, "koi8-r", &RUSSIAN.repeat(9000)),
    ] {
        let (bytes, text) = (joined(&[("utf-8", ours), (label, line)]), [ours, line].concat());
        for command in ["convert", "convert --write", "convert -o new", "repair --write"] {
            assert_advises("f", &bytes, command, &format!("repair --fallback {label}"), &text);
        }
    }
}

#[test]
fn other_refusals_lead_to_the_true_text() {
    let xml = |label| format!("<?xml version='1.0' encoding='{label}'?><a>{SIMPLIFIED}</a>");
    let pair = b"a tree \xED\xA0\xBC\xED\xBC\xB2\n".to_vec();
    let wide = "id,name\r\n1,tea\r\n";
    for (bytes, command, flags, text) in [
        (encode("big5", TRADITIONAL), "repair --write", "convert --write", TRADITIONAL),
        (encode("cp1251", RUSSIAN), "repair --write --lossy", "convert --write", RUSSIAN),
        (encode("cp1250", CZECH), "repair --write --fallback latin1", "convert", CZECH),
        (encode("utf-16le", "\u{FEFF}tea"), "convert --from latin1", "convert", "tea"),
        (encode("utf-16le", wide), "repair --write", "convert --from utf-16le", wide),
        (encode("utf-16be", wide), "convert", "convert --from utf-16be", wide),
        (encode("gbk", "营业"), "convert --write", "convert --from gbk f", "营业"),
        (
            encode("iso-2022-jp", "ご注文の商品\n"),
            "convert",
            "convert --from iso-2022-jp",
            "ご注文の商品\n",
        ),
        (pair.clone(), "repair --write", "repair --cesu8 --write", "a tree 🌲\n"),
        (pair, "convert", "repair --cesu8", "a tree 🌲\n"),
        (xml("GBK").into(), "convert --write", "convert --from utf-8 --write", &xml("UTF-8")),
    ] {
        assert_advises("f", &bytes, command, flags, text);
    }
}

#[test]
fn a_name_stays_one_word() {
    for name in ["-f", "it's a $(touch x) `file`;*", "café"] {
        assert_advises(
            name,
            &encode("big5", TRADITIONAL),
            "repair --write",
            "convert",
            TRADITIONAL,
        );
    }
}

#[test]
fn nothing_is_advised_where_no_command_is_right() {
    let chinese = SIMPLIFIED.repeat(50);
    for bytes in [
        DAMAGED.to_vec(),
        [&TRADITIONAL.as_bytes()[..20], b"\n"].concat().repeat(50),
        joined(&[("latin1", "café\n"), ("utf-8", &chinese), ("gbk", SIMPLIFIED)]),
        joined(&[("cp1251", RUSSIAN), ("latin1", "Grüße aus München\n")]),
    ] {
        for args in ["convert f --write", "repair f --write"] {
            let run = holding(&bytes).run(args).exits(1);
            assert!(!run.stderr.contains("try:"), "{}", run.stderr);
        }
    }
}
