use super::*;

const SPLIT: &str = "split f --good good --bad bad";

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
    let folder = holding(GZIP);
    folder.run(SPLIT).exits(1);
    assert_eq!([folder.read("good"), folder.read("bad")], [&b"ok\n"[..], b"bad \xFF\n"]);

    folder.write("f", &GZIP[..GZIP.len() - 2]).write("good", "earlier");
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
    sh(&folder, r#""$0" split --good f --bad bad <f"#).exits(2).says("also the input");
    sh(&folder, r#""$0" split f --good - --bad out >out"#).exits(2).says("the same file");
    folder.run("split f --good /dev/null --bad /dev/null").exits(1).says("1 line: 0 good, 1 bad");
    assert_eq!(folder.read("f"), DAMAGED);
}

#[test]
fn utf16_is_refused() {
    for text in ["id,name\nab\n", "\u{FEFF}id,name\nab\n", "\u{FEFF}上海市\n北京市\n"] {
        assert_untouched(encode("utf-16le", text), "split f --good g --bad b", 1, "is utf-16le");
    }
    holding(b"\xFF\xFE bad\ngood\n").run("split f --good g --bad b").says("1 good, 1 bad");
}

#[cfg(unix)]
#[test]
fn standard_output_is_one_output_under_any_name() {
    holding(DAMAGED).run("split f --good - --bad /dev/stdout").exits(2).says("the same file");
}
