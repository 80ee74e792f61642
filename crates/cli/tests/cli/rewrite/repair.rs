use super::*;

#[track_caller]
fn assert_repairs(bytes: &[u8], flags: &str, text: &str, report: &str) {
    assert_fixes(bytes, &format!("repair {flags}"), text);
    assert_untouched(bytes, &format!("repair f {flags}"), 0, report);
}

#[test]
fn bytes_are_erased_in_place_only_on_request() {
    let bytes = [FRENCH.as_bytes(), b"\xE6\xB0!\r\n\xF0\x9F"].concat();
    let text = format!("{FRENCH}\u{FFFD}!\r\n\u{FFFD}");
    assert_eq!(holding(&bytes).run("repair f").exits(0).text(), text);
    for args in ["repair f --write", "repair . --write", "repair f -o f"] {
        assert_untouched(&bytes, args, 1, "f: line 2, byte 82: E6 B0 cannot be decoded");
    }
    assert_repairs(&bytes, "--lossy", &text, "repaired 4 ill-formed bytes: 4 replaced by U+FFFD");
    assert_repairs(b"one \xFF stray\n", "--lossy", "one \u{FFFD} stray\n", "1 ill-formed byte:");
    assert_repairs(b"caf\xE9\n", "--lossy", "caf\u{FFFD}\n", "1 replaced");
    assert_untouched(&bytes, "repair f . --lossy --write", 2, "files, not folders");

    let cut_lines = [&TRADITIONAL.as_bytes()[..20], b"\n"].concat().repeat(50);
    assert_repairs(&cut_lines, "--lossy", &String::from_utf8_lossy(&cut_lines), "100 replaced");
}

#[test]
fn data_among_text_is_left_alone() {
    let dump =
        ["INSERT INTO t VALUES ('Größe für Köln',_binary '".as_bytes(), b"\x9C\xE8G\xFB');\n"];
    assert_untouched(dump.concat(), "repair f --write", 1, "this MySQL dump has parts");
    let image = [&b"P5\n64 64\n255\n"[..], &[0xFF; 4096]].concat();
    for verb in ["repair", "repair --fallback latin1", "convert", "convert --from latin1"] {
        let folder = holding(&image);
        folder.run(&format!("{verb} . --write")).says("0 rewritten");
        assert!(folder.read("f") == image);
    }
}

#[test]
fn a_fallback_reads_a_line_of_two_encodings() {
    let bytes = b"caf\xC3\xA9 and caf\xE9\xA0! \x93ok\x94\n";
    let text = "café and café\u{A0}! “ok”\n";
    assert_repairs(bytes, "--fallback Windows-1252", text, "4 read as windows-1252");
    assert_repairs(b"\xEF\xBB\xBFcaf\xE9\n", "--fallback latin1", "\u{FEFF}café\n", "1 read as");
    assert_untouched(DAMAGED, "repair f --fallback utf-16", 2, "keeps ASCII as it is");
}

#[test]
fn a_fallback_reads_whole_lines() {
    for (label, line) in [
        // "Ді" and "Ó…" are well-formed UTF-8.
        ("cp1251", "Дія: перевірка підпису\n"),
        ("latin1", "Còpia l'ORIGEN a la DESTINACIÓ… i després també més còpies, què més?\n"),
        ("gbk", SIMPLIFIED),
        // So is all of its first and last line.
        ("gbk", "7,营业\n8,暂停发货\n9,营业\n"),
        ("big5", TRADITIONAL),
        ("shift_jis", "ご注文の商品を発送しました。表示ソフト\n"),
    ] {
        for count in [1, 2000] {
            let bytes = joined(&[("utf-8", RUSSIAN), (label, line), ("utf-8", TRADITIONAL)]);
            let text = [RUSSIAN, line, TRADITIONAL].concat();
            let command = format!("repair --fallback {label}");
            let folder = holding(bytes.repeat(count));
            folder.run(&format!("{command} f --write")).exits(0);
            assert!(folder.read("f") == text.repeat(count).as_bytes(), "{line} {count}");
        }
    }
}

#[test]
fn a_well_formed_line_is_read_in_the_fallback_only_if_that_is_clear() {
    for line in ["1,未処理\n", "1,月曜日\n"] {
        let bad = "2,倉庫の在庫表を更新しました。\n3,明日の会議は午後三時から始まります。\n";
        let bytes = joined(&[("utf-8", line), ("euc-jp", bad)]);
        assert_fixes(bytes, "repair --fallback euc-jp", &[line, bad].concat());
    }
    let close = joined(&[("utf-8", "1,в\n"), ("cp1251", RUSSIAN)]);
    let message = "line 1, byte 0: this line may be windows-1251, not utf-8";
    assert_untouched(&close, "repair f --fallback cp1251 --write", 1, message);
    let copy = holding(&close).run("repair f --fallback cp1251").exits(0).says(message);
    assert_eq!(copy.text(), format!("1,в\n{RUSSIAN}"));

    let apart = [("gbk", SIMPLIFIED), ("utf-8", FRENCH), ("gbk", "取值\n"), ("utf-8", FRENCH)];
    assert_untouched(joined(&apart), "repair f --fallback gbk --write", 1, "line 3, byte");
}

#[test]
fn a_legacy_word_that_passes_for_utf8_is_read_with_its_like() {
    for (label, word, line) in [
        ("koi8-r", "её", "Распечатайте её и отправьте нам по почте.\n"),
        ("cp1251", "Её", "Программа вызывается один раз. Её можно остановить.\n"),
        ("euc-kr", "체크", "주문 내역을 체크 하시기 바랍니다.\n"),
        ("gbk", "页", "请翻到下一页，继续阅读使用说明。\n"),
    ] {
        let legacy = format!("{line}{word}\n{line}");
        let bytes = joined(&[("utf-8", FRENCH), (label, &legacy)]);
        assert_fixes(bytes, &format!("repair --fallback {label}"), &format!("{FRENCH}{legacy}"));
    }
    let unsupported = joined(&[("koi8-r", &format!("{RUSSIAN}её\n{RUSSIAN}"))]);
    assert_untouched(unsupported, "repair f --fallback koi8-r --write", 1, "may be koi8-r");
}

#[test]
fn the_nul_of_java_is_not_taken_from_a_legacy_line() {
    let legacy = "他纮先生来了，请到前台登记。\n";
    let bytes = [&b"a\xC0\x80b\n"[..], &encode("gbk", legacy)].concat();
    assert_fixes(bytes, "repair --cesu8 --fallback gbk", &format!("a\0b\n{legacy}"));
}

#[test]
fn a_short_line_of_utf8_makes_the_advice_a_fallback() {
    let bytes = joined(&[("utf-8", "1,北京\n"), ("gbk", &SIMPLIFIED.repeat(3))]);
    assert_untouched(bytes, "repair f --write", 1, "try: utf8scan repair --fallback gbk");
}

#[test]
fn every_line_must_agree_with_a_fallback() {
    let args = "repair f --write --fallback latin1";
    let bytes = joined(&[("utf-8", &RUSSIAN.repeat(5)), ("cp1251", "Оплата получена\n")]);
    assert_untouched(&bytes, args, 1, "windows-1251");
    assert_untouched(&bytes, "repair f --fallback latin1", 0, "warning: line 6, byte");
    let late = joined(&[("latin1", &FRENCH.repeat(30_000)), ("cp1251", RUSSIAN)]);
    assert_untouched(late, args, 1, "line 30001, byte");
    assert_untouched(encode("windows-1250", CZECH), args, 1, "windows-1250");
    let dos_swedish = b"Anv\x84ndning: f\x94r hj\x84lp ist\x84llet f\x94r f\x94rv\x84ntade\n";
    assert_untouched(dos_swedish, args, 1, "Användning");
}

#[test]
fn cesu8_becomes_its_characters() {
    let bytes = b"\xED\xA0\xBC\xED\xBC\xB2 \xF0\x9F\x8C\xB2 a\xC0\x80b";
    assert_repairs(bytes, "--cesu8", "🌲 🌲 a\0b", "8 read as CESU-8");
    let lone = [FRENCH.as_bytes(), b"\xED\xA0\xBC\xED\xBC\xB2\xC0\x80\xED\xA0\xBC"].concat();
    assert_untouched(&lone, "repair f --cesu8 --write", 1, "line 2, byte 90: ED cannot");
    let text = format!("{FRENCH}🌲\0\u{FFFD}\u{FFFD}\u{FFFD}");
    assert_repairs(&lone, "--cesu8 --lossy", &text, "8 read as CESU-8, 3 replaced");
}

#[test]
fn text_in_another_encoding_is_not_erased_even_on_request() {
    for bytes in [
        encode("big5", TRADITIONAL),
        encode("big5", "鳳梨酥"),
        [TRADITIONAL.repeat(500).into(), encode("big5", TRADITIONAL).repeat(5000)].concat(),
        [encode("gbk", &SIMPLIFIED.repeat(9)), b"\xFF".into()].concat(),
        encode("windows-1251", RUSSIAN),
        encode("utf-16le", "\u{FEFF}plain"),
        encode("utf-16be", FRENCH),
        encode("utf-16le", "plain text without a BOM"),
    ] {
        for flags in ["--lossy", "--cesu8 --lossy", "--fallback windows-1252"] {
            assert_untouched(&bytes, &format!("repair f --write {flags}"), 1, "1 refused");
        }
    }
}

#[test]
fn text_with_a_run_of_nuls_is_repaired_once_named() {
    let bytes = [&encode("latin1", FRENCH)[..], &[0; 500], FRENCH.as_bytes()].concat();
    let text = [FRENCH, &"\0".repeat(500), FRENCH].concat();
    assert_untouched(
        &bytes,
        "repair . --fallback latin1 --write",
        1,
        "name it on the command line",
    );
    assert_repairs(&bytes, "--fallback latin1", &text, "read as");
}
