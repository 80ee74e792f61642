//! Compressed input, threads and JSON.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use super::*;

#[test]
fn a_compressed_stream_is_read_to_its_checksum() {
    let text = SIMPLIFIED.repeat(20_000);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&encode("gbk", &text)).unwrap();
    let packed = encoder.finish().unwrap();
    for command in ["convert", "convert -j 1", "convert -j 3", "repair --fallback gbk"] {
        assert!(holding(&packed).run(&format!("{command} f")).exits(0).text() == text);
        assert!(Folder::new().pipe(command, &packed).exits(0).text() == text);
        assert_untouched(&packed[..packed.len() - 2], &format!("{command} f -o new"), 2, "gzip");
    }
    assert_untouched(&packed, "convert f --write", 2, "gzip stream: only plain text");
}

#[test]
fn json_says_what_became_of_each_file() {
    let folder = Folder::new();
    folder.write("a", encode("big5", TRADITIONAL)).write("b", FRENCH).write("d", PNG);
    folder.write("c", joined(&[("cp1251", RUSSIAN), ("latin1", "Grüße aus München\n")]));
    let records = folder.run("convert a b c d --write --json").exits(2).records();
    let types: Vec<_> = records.iter().map(|record| record["type"].as_str().unwrap()).collect();
    assert_eq!(types, ["rewritten", "refused", "failure", "summary"]);
    assert_eq!((&records[0]["path"], &records[0]["encoding"]), (&json!("a"), &json!("big5")));
    assert_eq!((&records[1]["cause"], &records[1]["line"]), (&json!("disagrees"), &json!(2)));
    assert_eq!(records[1]["readings"][1]["preview"], "Grüße aus München");
    let counts = ["files", "rewritten", "invalid", "failed"].map(|field| &records[3][field]);
    assert_eq!(counts, [3, 1, 1, 1]);

    let records = holding(DAMAGED).run("repair f -o new --json").exits(0).records();
    assert_eq!([&records[0]["replaced"], &records[1]["rewritten"]], [1, 1]);
    assert_untouched(DAMAGED, "repair f --json", 2, "--write");
    assert_untouched(DAMAGED, "repair f --json -o -", 2, "cannot share standard output");
}
