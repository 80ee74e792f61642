//! Records, their totals, and the profiles that need context.

use serde_json::json;

use crate::archives::{PNG, gzip, tar};
use crate::support::Folder;

const CSV: &[u8] =
    b"id,note\n1,\"a\nb\xE9 c\xE9\"\n2,ok\n3,\xD3\xAA\xD2\xB5\xB6\xEE\xD4\xF6\xB3\xA4\n";

#[test]
fn csv_findings_give_their_record() {
    let folder = Folder::new();
    folder
        .write("a.CSV", CSV)
        .write("b.tgz", gzip(tar(&[("b.tsv.gz", &gzip(CSV))])))
        .write("c", CSV);
    let records = folder.run("check --json a.CSV b.tgz c").exits(1).records();
    let places: Vec<_> = records[..3].iter().map(|it| json!([it["line"], it["record"]])).collect();
    assert_eq!(places, [json!([3, 2]), json!([3, 2]), json!([3, null])]);
    assert!(folder.run("check --records csv c").text().ends_with(" [record 2]\n"));
    assert!(!folder.run("check --records lines a.CSV").text().contains("record"));
    folder.pipe("check --records csv", "a,\"never closed\n").exits(0);
}

#[test]
fn each_record_has_its_own_encoding_and_is_counted() {
    let folder = Folder::new();
    let records =
        folder.write("a.csv", CSV).run("check --each-record --json a.csv").exits(1).records();
    let [first, second, summary] = &records[..] else { panic!("{records:?}") };
    assert_eq!(json!([first["record"], first["encoding"]]), json!([2, "windows-1252"]));
    assert_eq!(json!([second["record"], second["encoding"]]), json!([4, "gbk"]));
    assert_eq!(summary["kinds"], json!({"missing-continuation": 1, "unexpected-continuation": 1}));
    assert_eq!(summary["encodings"], json!({"gbk": 1, "windows-1252": 1}));
    folder
        .run("check --each-record a.csv")
        .says("records  encoding\n      1  gbk\n      1  windows-1252\n");

    let split = folder.run("split a.csv --json --good good --bad bad").exits(1).records();
    assert_eq!(split[..2], records[..2]);
    assert_eq!(json!([split[2]["kinds"], split[2]["good"]]), json!([summary["kinds"], 2]));
}

#[test]
fn profiles_say_what_they_refuse() {
    for (profile, text, words) in [
        ("json", r#""\ud800""#, r"\ud800 is refused by json: it is half of a surrogate pair"),
        ("jsonb", r#""\u0000""#, r"\u0000 is refused by jsonb"),
        ("intact", "un cafÃ© noir", r#""Ã©" is "é", read as windows-1252 and encoded again"#),
        ("intact,xml", "a\u{85}", "U+0085 is a C1 control"),
    ] {
        let run = Folder::new().pipe(&format!("check --profile {profile}"), text).exits(1);
        assert!(run.text().contains(words), "{}", run.text());
    }
}

#[test]
fn a_named_binary_file_has_one_finding() {
    let folder = Folder::new();
    folder.write("a", PNG).write("b", gzip(PNG));
    let run = folder.run("check --all a b").exits(1);
    let said = ["a", "b"].map(|name| format!("{name}:1:1: byte 0: a PNG image, not text\n"));
    assert_eq!(run.text(), said.concat());
    let records = folder.run("check --json b").records();
    assert_eq!(json!([records[0]["kind"], records[1]["bytes"]]), json!(["binary", PNG.len()]));
    for name in ["a", "b"] {
        folder.run(&format!("split {name} --good good --bad bad")).exits(1).says("a PNG image");
        let records = folder.run(&format!("split {name} --json --good good --bad bad")).records();
        assert_eq!(records[0]["cause"], "a PNG image, not text");
        assert!(!folder.path("good").exists());
    }
}
