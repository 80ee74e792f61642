//! What `split` keeps, a real PostgreSQL loads, and what it rejects, PostgreSQL does too.
//!
//! These need `psql` and a server that the `PG*` variables lead to, as `.ci/run postgres` sets up.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;

use crate::support::Folder;

/// Runs `script` in `folder`, and returns its output and the number of errors.
fn psql(folder: &Folder, script: &str) -> (String, usize) {
    folder.write("script.sql", script);
    let mut psql = Command::new("psql");
    psql.args(["-XAtq", "-f", "script.sql"]).env("PGCLIENTENCODING", "UTF8");
    let output = psql.current_dir(folder.path("")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    (String::from_utf8(output.stdout).unwrap(), errors.matches("ERROR:").count())
}

/// A record, and the text of its `note` if PostgreSQL should take it.
type Row = (Vec<u8>, Option<String>);

/// Splits `rows` as the file `name`, and loads each side into `table` with COPY's `options`.
fn verify(rows: &[Row], name: &str, profile: &str, [table, options, note]: [&str; 3]) {
    let folder = Folder::new();
    let (good, bad): (Vec<_>, Vec<_>) = rows.iter().partition(|(_, note)| note.is_some());
    assert!(good.len() > 50 && bad.len() > 50);
    let joined = |rows: &[&Row]| rows.iter().flat_map(|row| row.0.clone()).collect::<Vec<_>>();
    folder.write(name, joined(&Vec::from_iter(rows)));
    folder.run(&format!("split {name} --profile {profile} --good good --bad bad")).exits(1);
    assert!(folder.read("bad") == joined(&bad));

    // The server reads the files itself, since psql's `\copy` drops what follows a NUL on its line.
    let copy = |name: &str| format!("COPY t FROM '{}' ({options});\n", folder.path(name).display());
    let mut script = format!("CREATE TEMP TABLE t ({table});\n") + &copy("good");
    for (index, (record, _)) in bad.iter().enumerate() {
        folder.write(index.to_string(), record);
        script += &copy(&index.to_string());
    }
    write!(script, "SELECT encode(convert_to({note}, 'UTF8'), 'hex') FROM t ORDER BY ctid;")
        .unwrap();
    let hex = |text: &String| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
    let expected: Vec<_> = good.iter().flat_map(|(_, note)| note).map(hex).collect();
    let (loaded, errors) = psql(&folder, &script);
    assert_eq!((Vec::from_iter(loaded.lines().map(String::from)), errors), (expected, bad.len()));
}

/// Rows around some of `parts`, each of which is its bytes and what they mean, if anything.
fn rows(seed: u64, parts: &[(&[u8], Option<&str>)], [start, end]: [&str; 2]) -> Vec<Row> {
    let mut rng = Rng::with_seed(seed);
    let row = |_| {
        let chosen: Vec<_> =
            (0..rng.usize(1..5)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let body: Vec<_> = chosen.iter().map(|(bytes, _)| *bytes).collect();
        let note: Option<Vec<_>> = chosen.iter().map(|(_, meaning)| *meaning).collect();
        let record = [start.as_bytes(), &body.join(&b' '), end.as_bytes()].concat();
        (record, note.map(|note| note.join(" ")))
    };
    (0..400).map(row).collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn csv_loads() {
    let parts: [(&[u8], _); 10] = [
        (b"a,b;c", Some("a,b;c")),
        (b"\n", Some("\n")),
        (b"\r\n", Some("\r\n")),
        (b"\r", Some("\r")),
        (b"\"\"", Some("\"")),
        (b"\\", Some("\\")),
        ("水".as_bytes(), Some("水")),
        (b"caf\xE9", None),
        (b"\xED\xA0\x80", None),
        (b"\0", None),
    ];
    for (seed, (separator, end)) in
        [(',', "\n"), (';', "\r\n"), ('\t', "\r")].into_iter().enumerate()
    {
        let rows = rows(seed as u64, &parts, [&format!("7{separator}\""), &format!("\"{end}")]);
        let options = format!("FORMAT csv, DELIMITER '{separator}'");
        verify(&rows, "export.CSV", "postgres", ["id int, note text", &options, "note"]);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn json_lines_load_as_jsonb() {
    let parts: [(&[u8], _); 12] = [
        (br"\n", Some("\n")),
        (br#"\""#, Some("\"")),
        (br"\u00e9", Some("é")),
        (br"\uD83C\udf32", Some("🌲")),
        (br"\\ud800", Some(r"\ud800")),
        (br"\\u0000", Some(r"\u0000")),
        ("\u{FEFF}".as_bytes(), Some("\u{FEFF}")),
        (b"word", Some("word")),
        (br"\ud83c", None),
        (br"\\\uDF32", None),
        (br"\u0000", None),
        (b"\xE6\xB0", None),
    ];
    let mut rows = rows(9, &parts, [r#"{"note":""#, "\"}\n"]);
    rows.splice(..0, [0; 2].map(|_| ("\u{FEFF}{}\n".into(), None)));
    let options = r"FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02'";
    verify(&rows, "shard.jsonl", "jsonb", ["doc jsonb", options, "doc->>'note'"]);
}
