//! What a finding says.

use serde_json::json;

use crate::{
    archives::{PNG, gzip, tar},
    support::{Folder, Run},
};

/// 這是一個用大五碼寫成的中文檔案，請轉換。
const BIG5: &[u8] = b"\xB3\x6F\xAC\x4F\xA4\x40\xAD\xD3\xA5\xCE\xA4\x6A\xA4\xAD\xBD\x58\xBC\x67\xA6\xA8\xAA\xBA\xA4\xA4\xA4\xE5\xC0\xC9\xAE\xD7\xA1\x41\xBD\xD0\xC2\xE0\xB4\xAB\xA1\x43\n";

fn check(flags: &str, bytes: impl AsRef<[u8]>) -> Run {
    Folder::new().write("f", bytes).run(&format!("check f {flags}"))
}

fn utf16le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn valid_text_gives_only_the_count() {
    for text in ["", "plain\n", "\u{FEFF}Größe 水 🌲\r\n", "a\0b\0"] {
        let run = check("", text).exits(0);
        assert_eq!((run.text(), &*run.stderr), ("", "1 file checked\n"));
    }
}

#[test]
fn a_member_is_named_and_placed() {
    let log = [&b"{}\n".repeat(50)[..], b"\"ab\xE9\"\n"].concat();
    let dump = gzip(tar(&[("logs/a.jsonl", &log), ("logo.png", PNG), ("ok", b"ok")]));
    let folder = Folder::new();
    folder.write("dump.tar.gz", dump);
    let run = folder.run("check dump.tar.gz").exits(1);
    assert_eq!(
        run.text(),
        "dump.tar.gz!logs/a.jsonl:51:4: byte 153: \
         E9 starts a 3-byte character, but 22 follows (Windows-1252 \"é\"?)\n"
    );
    assert_eq!(run.stderr, "2 files checked, 1 invalid, 1 skipped\n");

    let run = folder.run("check --json dump.tar.gz").exits(1);
    assert_eq!(
        run.text().lines().collect::<Vec<_>>(),
        [
            r#"{"type":"finding","path":"dump.tar.gz","members":["logs/a.jsonl"],"offset":153,"length":1,"line":51,"column":4,"kind":"missing-continuation","bytes":"E9","cause":"Windows-1252 \"é\""}"#,
            r#"{"type":"skipped","path":"dump.tar.gz","members":["logo.png"],"reason":"PNG image"}"#,
            r#"{"type":"summary","files":2,"invalid":1,"skipped":1,"failed":0,"bytes":158,"kinds":{"missing-continuation":1},"encodings":{}}"#
        ]
    );
}

#[test]
fn each_kind_has_its_words_and_its_likely_cause() {
    let cases: [(&[u8], &str, &str, &str); 14] = [
        (
            b"\x81 ",
            "unexpected-continuation",
            "81",
            "81 continues a character, but none has started",
        ),
        (
            b"\xE6\xB0A",
            "missing-continuation",
            "E6 B0",
            "E6 B0 starts a 3-byte character, but 41 follows",
        ),
        (b"\xE6\xB0", "truncated", "E6 B0", "E6 B0 starts a 3-byte character, but the input ends"),
        (b"\xE0\x80\x80", "overlong", "E0", "E0 80 starts an overlong form"),
        (b"\xED\xA0\x80", "surrogate", "ED", "ED A0 starts a UTF-16 surrogate"),
        (b"\xF4\x90\x80\x80", "too-large", "F4", "F4 90 starts a value past U+10FFFF"),
        (b"\xFF\xFF\xFF", "invalid-byte", "FF", "FF is never used in UTF-8"),
        (b"\xED\xA0\xBC\xED\xBC\xB2", "surrogate", "ED", "(a CESU-8 pair for \"🌲\"?)"),
        (b"\xC0\x80", "overlong", "C0", "(C0 80, Java's form of NUL?)"),
        (
            b"\xE6\xB0\r\n",
            "missing-continuation",
            "E6 B0",
            "(a character cut at the end of the line?)",
        ),
        (b"\xF6\xDFe", "too-large", "F6", "(Windows-1252 \"ö\"?)"),
        (b"\xF8\x88\x80\x80\x80", "invalid-byte", "F8", "(an old 5-byte form?)"),
        (b"\xFC\x84\x80\x80\x80\x80", "invalid-byte", "FC", "(an old 6-byte form?)"),
        (b"\xFF\xFEa\0", "invalid-byte", "FF", "(a UTF-16 BOM?)"),
    ];
    for (bad, kind, bytes, words) in cases {
        let text = ["Größe, Straße, 水と森\nab".as_bytes(), bad].concat();
        let run = check("", &text).exits(1);
        assert!(run.text().starts_with("f:2:3: byte 30: "), "{}", run.text());
        assert!(run.text().trim_end().ends_with(words), "{}", run.text());
        let finding = &check("--json", &text).records()[0];
        assert_eq!((&finding["kind"], &finding["bytes"]), (&json!(kind), &json!(bytes)));
        assert_eq!(finding["encoding"], json!(null));
    }
}

#[test]
fn a_bom_of_utf32_is_named_in_either_order() {
    for text in [b"\0\0\xFE\xFF\0\0\0a", b"\xFF\xFE\0\0a\0\0\0"] {
        assert!(check("", text).exits(1).text().contains("(a UTF-32 BOM?)"));
    }
}

#[test]
fn verbose_marks_the_bytes() {
    let run = check("-v", ["one\n水\tcaf".as_bytes(), b"\xE9 \x1B[2J\r\ntwo"].concat()).exits(1);
    let excerpt: Vec<_> = run.text().lines().skip(1).collect();
    let hex = "    E6 B0 B4 09 63 61 66 [E9] 20 1B 5B 32 4A 0D 0A";
    assert_eq!(excerpt, [r"    水\x09caf\xE9 \x1B[2J", "             ^^^^", hex]);

    let long = "水".repeat(99);
    let run = check("-v", [long.as_bytes(), b"\xFF", long.as_bytes()].concat());
    let shown = "水".repeat(13);
    assert_eq!(run.text().lines().nth(1).unwrap(), format!(r"    …{shown}\xFF{shown}…"));
}

#[test]
fn colour_can_be_forced_and_refused() {
    let folder = Folder::new();
    let mut command = folder.write("f", b"\xFF").command("check f");
    command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(command.output().unwrap().stdout.starts_with(b"\x1B[35mf\x1B[0m:"));
    assert!(command.env("NO_COLOR", "1").output().unwrap().stdout.starts_with(b"f:1:1:"));
}

#[test]
fn a_file_in_another_encoding_says_which() {
    let late = [&b"ascii\n".repeat(200_000), &BIG5.repeat(2000)[..]].concat();
    let bom = utf16le("\u{FEFF}Größe\r\n");
    for (bytes, encoding) in [(BIG5, "big5"), (&late, "big5"), (&bom, "utf-16le")] {
        let run = check("", bytes).exits(1);
        assert!(
            run.text().ends_with(&format!("; the text looks like {encoding}\n")),
            "{}",
            run.text()
        );
        assert_eq!(check("--json", bytes).records()[0]["encoding"], encoding);
    }
}

#[test]
fn utf16_that_is_well_formed_by_accident_is_a_finding() {
    for lines in [1, 500, 100_000] {
        let text = utf16le(&"id,name,price\r\n".repeat(lines));
        for run in [check("--json", &text), Folder::new().pipe("check --json", &text)] {
            let finding = &run.exits(1).records()[0];
            assert_eq!([&finding["kind"], &finding["encoding"]], ["utf-16", "utf-16le"]);
            assert_eq!([&finding["offset"], &finding["line"], &finding["column"]], [0, 1, 1]);
        }
        check("-q", &text).exits(1);
        check("--raw", &text).exits(0);
        check("", &text[..text.len() - 1]).exits(0);
    }
    check("", "./a\0./b\0./some/file\0").exits(0);
}

#[test]
fn so_is_utf32() {
    let text = Vec::from_iter("id,name\n".chars().flat_map(|c| u32::from(c).to_be_bytes()));
    let finding = &check("--json", &text).exits(1).records()[0];
    assert_eq!([&finding["kind"], &finding["encoding"]], ["utf-32", "utf-32be"]);
    check("--raw", &text).exits(0);
}

#[test]
fn a_forbidden_bom_is_found_anywhere() {
    let text = ["\u{FEFF}a\n".as_bytes(), b"\xFF", "\n\u{FEFF}b".as_bytes()].concat();
    let records = check("--bom forbid --all --json", text).exits(1).records();
    let found: Vec<_> =
        records[..3].iter().map(|r| json!([r["kind"], r["offset"], r["length"]])).collect();
    assert_eq!(json!(found), json!([["bom", 0, 3], ["invalid-byte", 5, 1], ["bom", 7, 3]]));
}

#[test]
fn profiles_name_the_character_and_the_rule() {
    let run = check("--profile postgres", "k\0v").exits(1);
    assert!(run.text().starts_with("f:1:2: byte 1: U+0000 is refused by postgres: "));
    let flags = "--all --json --profile XML --profile mysql-utf8mb3";
    let records = check(flags, "k🌲\x01").exits(1).records();
    let found: Vec<_> =
        records[..2].iter().map(|r| json!([r["kind"], r["profile"], r["length"]])).collect();
    assert_eq!(json!(found), json!([["profile", "mysql-utf8mb3", 4], ["profile", "xml", 1]]));

    check("--profile structural", b"\xED\xA0\x80\xC0\x80").exits(0);
    check("--profile structural", b"\xF8\x88\x80\x80\x80").exits(1);
    check("--profile rfc2279", b"\xF8\x88\x80\x80\x80").exits(0);
    check("--profile rfc2279,xml", "").exits(2);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    check("--backend mmx", "").exits(2).says("portable");
    check("--profile oracle", "").exits(2).says("mysql-utf8mb3");
    check("--glob [", "").exits(2).says("--glob");
    check("-j 0", "").exits(2);
}

#[test]
fn names_alone_can_be_listed() {
    let folder = Folder::new();
    folder.write("bad", b"\xFF\xFF").write("good", "ok");
    assert_eq!(folder.run("check -l --all bad good").exits(1).text(), "bad\n");
    assert_eq!(folder.run("check -i bad good").exits(1).text(), "good\n");
    assert_eq!(folder.run("check -l -i bad good").exits(1).text(), "good\n");
    let quiet = folder.run("check -q -l -v bad good").exits(1);
    assert_eq!((quiet.text(), &*quiet.stderr), ("", ""));
    folder.run("check -q bad gone").exits(2).says("utf8scan: gone: ");
}
