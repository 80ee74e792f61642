//! `split`.

use std::io::Read;

use crate::archives::gzip;
use crate::support::Folder;

const DAMAGED: &[u8] = b"caf\xE9\n";

const SPLIT: &str = "split f --good good --bad bad";

fn holding(bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("f", bytes);
    folder
}

#[track_caller]
fn assert_untouched(bytes: impl AsRef<[u8]>, args: &str, code: i32, words: &str) {
    let folder = holding(&bytes);
    folder.run(args).exits(code).says(words);
    assert_eq!(folder.read("f"), bytes.as_ref());
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn csv_records_stay_whole() {
    let folder = Folder::new();
    folder.write("a.csv", b"id,note\n1,\"a\nb\xE9\"\n2,\"c\xE9\nd\"\n3,ok\n");
    folder.run("split a.csv --good good --bad bad").exits(1).says("4 records: 2 good, 2 bad");
    assert_eq!(folder.read("good"), b"id,note\n3,ok\n");

    let run = folder.pipe("split --good g.csv --bad bad", b"\"a\nStra\xDFe\"\n1\n").exits(1);
    run.says("no header").says("2 records: 1 good");

    let run = folder.pipe("split --records csv --good good --bad -", "a\n1,\"b\n2,c\n").exits(1);
    assert_eq!(run.says("-:2:3: byte 4: this quote never closes").text(), "1,\"b\n2,c\n");
}

#[test]
fn an_output_is_compressed_as_its_name_says() {
    let folder = holding(b"ok\n\xFF\n");
    folder.run("split f --good good.gz --bad bad").exits(1);
    let mut good = String::new();
    flate2::read::GzDecoder::new(&folder.read("good.gz")[..]).read_to_string(&mut good).unwrap();
    assert_eq!(good, "ok\n");
    assert_untouched(DAMAGED, "split f --good good --bad bad.xz", 2, "bad.xz");
    assert_untouched(DAMAGED, "split f --json --good - --bad bad", 2, "needs standard output");
}

#[test]
fn a_limit_names_its_flag() {
    assert_untouched(gzip(gzip("a")), &format!("{SPLIT} --max-depth 1"), 2, "--max-depth raises");
    assert_untouched("a", &format!("{SPLIT} --max-depth 300"), 2, "0..=256");
}

#[test]
fn lines_are_sorted_byte_for_byte() {
    let folder = holding(b"a\r\nb\xFF\r\n\n\xE6\xB0\n\xE6\xB0\xB4\nlast\xE6");
    folder.run(SPLIT).exits(1).says("6 lines: 3 good, 3 bad");
    assert_eq!(folder.read("good"), "a\r\n\n水\n".as_bytes());
    assert_eq!(folder.read("bad"), b"b\xFF\r\n\xE6\xB0\nlast\xE6");

    folder.pipe("split --good good --bad bad", "a\nb").exits(0).says("2 lines: 2 good, 0 bad");
    assert_eq!([folder.read("good"), folder.read("bad")], [&b"a\nb"[..], b""]);
}

#[test]
fn a_profile_decides_too() {
    let run = holding("a\nb\0\n").run("split f --good - --bad bad --profile postgres").exits(1);
    assert_eq!(run.text(), "a\n");
}

#[test]
fn very_long_lines_spill() {
    let long = "水".repeat(1_500_000).into_bytes();
    let (good, bad) = ([&long[..], b"\n"].concat(), [&long[..], b"\xFF", &long, b"\n"].concat());
    let folder = holding([&good[..], &bad, &long].concat());
    folder.run(SPLIT).exits(1).says("3 lines: 2 good, 1 bad");
    assert!(folder.read("good") == [good, long].concat() && folder.read("bad") == bad);
}

#[test]
fn compressed_input_is_read_to_its_end() {
    let packed = gzip(b"ok\nbad \xFF\n");
    let folder = holding(&packed);
    folder.run(SPLIT).exits(1);
    assert_eq!([folder.read("good"), folder.read("bad")], [&b"ok\n"[..], b"bad \xFF\n"]);

    folder.write("f", &packed[..packed.len() - 2]).write("good", "earlier");
    folder.run(SPLIT).exits(2).says("f: the gzip stream ends early");
    assert_eq!(folder.read("good"), b"earlier");
}

#[test]
fn containers_are_refused() {
    let mut header = tar::Header::new_ustar();
    header.set_size(2);
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_data(&mut header, "a", &b"a\n"[..]).unwrap();
    assert_untouched(tar.into_inner().unwrap(), SPLIT, 2, "tar archive");
    assert_untouched([&b"PK\x05\x06"[..], &[0; 18]].concat(), SPLIT, 2, "zip archive");
}

#[test]
fn outputs_must_differ_from_the_input_and_each_other() {
    assert_untouched(DAMAGED, "split f --good ./f --bad bad", 2, "also the input");
    assert_untouched(DAMAGED, "split f --good good --bad f", 2, "also the input");
    assert_untouched(DAMAGED, "split f --good out --bad ./out", 2, "the same file");
    assert_untouched(DAMAGED, "split f --good - --bad -", 2, "the same file");
}

#[cfg(unix)]
#[test]
fn redirections_and_devices_are_seen_through() {
    let folder = holding(DAMAGED);
    folder.redirect("split --good f --bad bad", "f").exits(2).says("also the input");
    let mut command = folder.command("split f --good - --bad out");
    let output = command.stdout(std::fs::File::create(folder.path("out")).unwrap()).output();
    crate::support::Run::from(output.unwrap()).exits(2).says("the same file");
    folder.run("split f --good /dev/null --bad /dev/null").exits(1).says("1 line: 0 good, 1 bad");
    assert_eq!(folder.read("f"), DAMAGED);
}

#[test]
fn utf16_is_refused() {
    for text in [
        "id,name\nab\n",
        "\u{FEFF}id,name\nab\n",
        "\u{FEFF}上海市\n北京市\n",
        "会社,住所\n東京商事,東京都港区\n",
    ] {
        let text: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_untouched(text, "split f --good g --bad b", 1, "is utf-16le");
    }
    holding(b"\xFF\xFE bad\ngood\n").run("split f --good g --bad b").says("1 good, 1 bad");
}

#[cfg(unix)]
#[test]
fn standard_output_is_one_output_under_any_name() {
    holding(DAMAGED).run("split f --good - --bad /dev/stdout").exits(2).says("the same file");
}

#[test]
fn a_split_whose_report_nobody_reads_fails_and_writes_nothing() {
    let folder = holding(DAMAGED.repeat(50_000));
    let mut child = folder.command("split f --good g --bad b --json").spawn().unwrap();
    drop(child.stdout.take());
    crate::support::Run::from(child.wait_with_output().unwrap()).exits(2);
    assert!(!folder.path("g").exists() && !folder.path("b").exists());
}
