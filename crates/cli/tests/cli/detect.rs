//! `utf8scan detect`.

use serde_json::json;

use crate::{
    archives::{PNG, gzip, tar},
    support::Folder,
};

/// 营业 in GBK, which is also well-formed UTF-8.
const BUSINESS: &[u8] = b"\xD3\xAA\xD2\xB5";
/// 中文字 in Big5.
const BIG5: &[u8] = b"\xA4\xA4\xA4\xE5\xA6\x72";

#[test]
fn well_formed_bytes_can_be_another_encoding() {
    let folder = Folder::new();
    let run = folder.write("o.xml", BUSINESS).run("detect --json o.xml").exits(0);
    let start = r#"{"type":"detection","path":"o.xml","members":[],"encoding":"gbk","confidence":"#;
    assert!(run.text().starts_with(start), "{}", run.text());
    let records = run.records();
    assert_eq!(records[0]["candidates"][0]["preview"], "营业");
    assert_eq!([&records[0]["declared"], &records[0]["bom"]], [&json!(null), &json!(false)]);
    assert_eq!(
        records[1],
        json!({"type": "summary", "files": 1, "invalid": 0, "skipped": 0, "failed": 0, "bytes": 4})
    );

    let run = folder.run("detect -v o.xml");
    assert!(run.text().starts_with("o.xml: gbk ") && run.text().contains("\n    or utf-8 "));
}

#[test]
fn a_declaration_is_reported_but_not_believed() {
    let order = [b"<?xml version='1.0' encoding='UTF-8'?><a>", BIG5, b"</a>"].concat();
    let run = Folder::new().pipe("detect --json --among UTF-8,Big5", order).exits(0);
    let record = &run.records()[0];
    assert_eq!([&record["encoding"], &record["declared"]], ["big5", "utf-8"]);
}

#[test]
fn archives_are_opened_as_for_check() {
    let dump = gzip(tar(&[("a", "Größe\x1B[2J".as_bytes()), ("logo", PNG)]));
    let run =
        Folder::new().write("d", dump).run("detect d").exits(0).says("1 file read, 1 skipped");
    assert!(
        run.text().starts_with("d!a: utf-8 ") && !run.text().contains('\x1B'),
        "{}",
        run.text()
    );
}

#[test]
fn text_that_no_candidate_decodes_is_a_finding() {
    let run = Folder::new().pipe("detect --json --among utf-8", BIG5).exits(1);
    assert_eq!(run.records()[0]["encoding"], json!(null));
}

#[test]
fn a_wrong_label_suggests_the_nearest() {
    Folder::new().run("detect --among big6").exits(2).says("did you mean big5?");
}

#[test]
fn a_large_file_is_judged_as_a_whole_and_as_a_pipe_is() {
    let ascii = b"plain text\n".repeat(400_000);
    let cases = [
        (ascii.clone(), "utf-8"),
        ([&ascii, &BIG5.repeat(20)[..]].concat(), "big5"),
        ([&ascii, &BUSINESS.repeat(3)[..], &ascii].concat(), "gbk"),
        ([&ascii, "Größe 水\n".repeat(300_000).as_bytes()].concat(), "utf-8"),
        (ascii.iter().flat_map(|&byte| [byte, 0]).collect(), "utf-16le"),
        // 日本語です, in lines that the edges of chunks cut at ever other places.
        (b"\x1B$BF|K\\8l$G$9\x1B(B\n".repeat(70_000), "iso-2022-jp"),
    ];
    for (bytes, encoding) in cases {
        let folder = Folder::new();
        let run = folder.write("f", &bytes).redirect("detect --json", "f").exits(0);
        assert_eq!(run.records()[0]["encoding"], encoding);
        assert_eq!(run.text(), folder.pipe("detect --json", &bytes).text());
    }
}
