use super::*;

#[track_caller]
fn assert_converts(bytes: impl AsRef<[u8]>, flags: &str, text: &str) {
    assert_fixes(bytes, &format!("convert {flags}"), text);
}

#[test]
fn a_clear_answer_is_converted() {
    for (label, text) in [("big5", TRADITIONAL), ("gbk", SIMPLIFIED), ("windows-1252", FRENCH)] {
        assert_converts(encode(label, text), "", text);
        let large = "ascii\n".repeat(50_000) + &text.repeat(20_000) + "no line end";
        assert_converts(encode(label, &large), &format!("--from {}", label.to_uppercase()), &large);
    }
}

#[test]
fn utf8_passes_as_it_is() {
    for text in ["", "plain\r\n", FRENCH, "\u{FEFF}é", "<?xml version='1.0' encoding='gbk'?><a/>"]
    {
        assert_converts(text, "", text);
        assert_converts(text, "--from gbk", text);
    }
    assert_converts(FRENCH, "--among big5,gbk", FRENCH);
}

#[test]
fn a_utf16_bom_gives_the_order_and_is_dropped() {
    let xml = |label| format!("<?xml version=\"1.0\" encoding=\"{label}\"?>\r\n<a>水🌊</a>");
    for label in ["utf-16le", "utf-16be"] {
        let bytes = encode(label, &format!("\u{FEFF}{}", xml("UTF-16")));
        assert_converts(&bytes, "", &xml("UTF-8"));
        assert_converts(&bytes, "--from utf-16", &xml("UTF-8"));
        assert_untouched(&bytes, "convert f --from latin1 --write", 1, "looks like utf-16");
        assert_converts(encode(label, "\u{FEFF}"), "", "");
    }
    assert_converts(b"\xFF\xFE\0\0a\0\0\0", "", "a");
}

#[test]
fn utf32_without_a_bom_is_not_converted_as_utf16() {
    let letters = || "id,name\n1,Ada\n".chars().map(u32::from);
    let big: Vec<u8> = letters().flat_map(u32::to_be_bytes).collect();
    assert_untouched(&big, "convert f --from utf-16be --write", 1, "looks like utf-32");
    let little: Vec<u8> = letters().flat_map(u32::to_le_bytes).collect();
    assert_untouched(little, "convert f --from utf-16le --write", 1, "looks like utf-32");
    assert_untouched(&big[..12], "convert f --from utf-16be --write", 1, "control bytes");
}

#[test]
fn a_utf8_bom_before_legacy_text_stays_a_bom() {
    let marked = |label| ["\u{FEFF}".as_bytes(), &encode(label, SIMPLIFIED)].concat();
    assert_untouched(marked("gbk"), "convert f --write", 1, "confirm with --from");
    for label in ["gbk", "utf-16le", "utf-16be"] {
        assert_converts(
            marked(label),
            &format!("--from {label}"),
            &format!("\u{FEFF}{SIMPLIFIED}"),
        );
    }
}

#[test]
fn well_formed_utf8_yields_only_to_from() {
    assert_converts(b"\xD3\xAA\xD2\xB5", "--from gbk", "营业");
    assert_untouched(b"\xD3\xAA\xD2\xB5", "convert f --write", 1, "营业");
    assert_converts(
        encode("utf-16le", "id,name\r\n1,tea\r\n"),
        "--from utf-16le",
        "id,name\r\n1,tea\r\n",
    );
    let japanese = "ご注文の商品を発送しました。\n";
    assert_converts(encode("iso-2022-jp", japanese), "--from iso-2022-jp", japanese);
}

#[test]
fn a_close_call_shows_the_readings() {
    let run = holding(b"\xB0\xAA").run("convert f --among big5,gbk,euc-kr").exits(1);
    assert_eq!(run.says("too close to call").says("big5").says("高").stdout, b"");
    assert_untouched(b"\xB0\xAA", "convert f --among big5,gbk,euc-kr --write", 1, "高");
}

#[test]
fn a_near_relative_is_not_taken_for_the_true_encoding() {
    // KZ-1048 has Kazakh's қ and ң where Windows-1251 has these.
    let kazakh = encode("windows-1251", "Сіздіѕ тапсырысыѕыз ќоймадан жіберілді, ертеѕ барады.");
    for flags in ["", "--write"] {
        assert_untouched(&kazakh, &format!("convert f {flags}"), 1, "or use iconv");
    }

    let text = "Comanda dumneavoastră a fost expediată și ajunge mâine în București. Vă mulțumim!";
    let romanian = encode("iso-8859-16", text);
    assert_untouched(&romanian, "convert f --write", 1, "too close to call");
    assert_untouched(&romanian, "convert . --from latin1 --write", 1, "windows-1252");
    assert_converts(&romanian, "--from iso-8859-16", text);
}

#[test]
fn undecodable_bytes_stop_it() {
    let good = encode("big5", TRADITIONAL).repeat(30_000);
    let message = format!("f: line 30001, byte {}: FF cannot be decoded as ", good.len());
    let bytes = [&good[..], b"\xFF\n"].concat();
    for flags in ["--from big5 --write", "--from big5 -o new", "--write"] {
        assert_untouched(&bytes, &format!("convert f {flags}"), 1, &message);
    }
    assert_untouched(b"\xA4\xA4\xA4", "convert f --from big5 --write", 1, "byte 2: A4 cannot");
    assert_untouched(b"\xFF\xFEa\0\0\xD8b\0", "convert f --write", 1, "byte 4: 00 D8 cannot");
}

#[test]
fn mostly_utf8_is_sent_to_repair() {
    for flags in ["", "--write", "--from windows-1252 --write", "--from gbk --write"] {
        assert_untouched(DAMAGED, &format!("convert f {flags}"), 1, "UTF-8 with other bytes");
    }
}

#[test]
fn utf8_long_after_legacy_text_is_not_converted_again() {
    let bytes = [encode("latin1", FRENCH).repeat(30_000), FRENCH.repeat(200).into()].concat();
    for flags in ["", "--from latin1"] {
        assert_untouched(&bytes, &format!("convert f --write {flags}"), 1, "utf8scan repair");
    }
    let folder = holding(&bytes);
    folder.run("repair f --write --fallback latin1").exits(0);
    assert!(folder.read("f") == FRENCH.repeat(30_200).as_bytes());
}

#[test]
fn a_long_stretch_that_is_well_formed_by_accident_is_converted() {
    let text = "7,营业\n".repeat(5000) + "8,暂停发货\n";
    assert_converts(encode("gbk", &text), "--from gbk", &text);
    assert_untouched(encode("gbk", &text), "repair f --write", 1, "line 5001, byte 35002");
}

#[test]
fn rare_characters_are_not_taken_for_damage() {
    let mut random = fastrand::Rng::with_seed(3);
    let text: String = (0..5000).map(|_| random.char('\u{4E00}'..='\u{9FA5}')).collect();
    assert_converts(encode("gbk", &text), "--from gbk", &text);
    assert_untouched(encode("gbk", &text), "repair f --lossy --write", 1, "0 rewritten");
}

#[test]
fn from_spares_another_encoding_in_a_folder() {
    let bytes = encode("big5", TRADITIONAL);
    assert_untouched(bytes, "convert . --from latin1 --write", 1, "not windows-1252");
    assert_untouched(
        encode("windows-1250", CZECH),
        "convert . --from latin1 --write",
        1,
        "windows-1250",
    );
    let folder = holding(encode("windows-1252", FRENCH));
    folder.run("convert . --from latin1 --write").exits(0);
    assert_eq!(folder.read("f"), FRENCH.as_bytes());
}

#[test]
fn tiny_orders_come_out_right_or_untouched_and_named() {
    let order = |label: &str, item| match label {
        "" => format!("id,item\r\n7,{item}\r\n"),
        _ => format!("<?xml version=\"1.0\" encoding=\"{label}\"?>\r\n<item>{item}</item>"),
    };
    let traditional = ["茶", "營業", "鳳梨酥", "台北市", "電腦螢幕", "高山烏龍茶"];
    let simplified = ["茶", "营业", "欧舒丹", "北京市", "笔记本", "无线鼠标"];
    let folder = Folder::new();
    let mut orders = Vec::new();
    for (encoding, items) in
        [("utf-8", traditional), ("utf-8", simplified), ("big5", traditional), ("gbk", simplified)]
    {
        for item in items {
            for label in ["", "UTF-8", "Big5", "GBK"] {
                let name = format!("{:03}", orders.len());
                let bytes = encode(encoding, &order(label, item));
                folder.write(&name, &bytes);
                orders.push((
                    name,
                    bytes,
                    order(if label.is_empty() { "" } else { "UTF-8" }, item),
                ));
            }
        }
    }
    let run = folder.run("convert . --write --among utf-8,big5,gbk").exits(1);
    let mut converted = 0;
    for (name, old, right) in orders {
        let new = folder.read(&name);
        if new != right.as_bytes() {
            assert_eq!(new, old, "{right}");
            assert!(run.stderr.contains(&format!("./{name}: ")), "{right} is not named");
        }
        converted += usize::from(new != old);
    }
    assert!(converted >= 24, "only {converted} of the 48 legacy orders were converted");
}

#[test]
fn ordinary_utf8_passes_without_a_remark() {
    for text in
        ["# Copyright © 2022 A Person\n", "letters: ñ Ñ ñ Ñ\n", "held\u{97}without\u{97}that\n"]
    {
        let folder = holding(text);
        let run = folder.run("convert f").exits(0);
        assert_eq!((run.text(), &*run.stderr), (text, ""));
        assert_eq!(
            folder.run("convert . --from gbk --write").exits(0).stderr,
            "0 rewritten, 1 fine\n"
        );
    }
}

#[test]
fn no_guess_and_no_folder_overrules_well_formed_utf8() {
    let bytes = encode("gbk", "营业");
    for args in ["convert f", "convert . --write --from gbk", "convert . --write --among gbk"] {
        assert_untouched(&bytes, args, 1, "utf8scan convert --from gbk ");
    }
    assert_converts(&bytes, "--among gbk,big5", "营业");
}

#[test]
fn every_line_must_agree_with_a_guess() {
    for count in [1, 50, 30_000] {
        let russian = RUSSIAN.repeat(count);
        let bytes = joined(&[("cp1251", &russian), ("latin1", "Grüße aus München\n")]);
        for part in [&format!("f: line {}, byte", count + 1), "GrьЯe aus", "Grüße aus"] {
            assert_untouched(&bytes, "convert f --write", 1, part);
        }
    }
    let bytes = joined(&[("gbk", &SIMPLIFIED.repeat(50)), ("latin1", "7,Müller,München\n")]);
    for args in
        ["convert f", "convert f --write", "convert f --lossy", "convert . --from gbk --write"]
    {
        assert_untouched(&bytes, args, 1, "f: line 51, byte");
    }
}

#[test]
fn utf16_and_bytes_do_not_mix() {
    assert_untouched(b"\xFF\xFEo\0k\0\n\0done\r\n", "convert f", 1, "line 2, byte 8");
    let log = "started\r\nworking\r\n".repeat(20);
    for appended in ["all done\r\n", "\u{FEFF}all done\r\n"] {
        let bytes = joined(&[("utf-8", &log), ("utf-16le", appended)]);
        assert_untouched(bytes, "convert f", 1, "f: ");
    }
}

#[test]
fn a_label_means_what_it_says() {
    for label in ["utf-16le", "utf-16be"] {
        for text in ["name,city\nJosé,Zürich\n", "name,city\nAda,Bath\n"] {
            assert_converts(encode(label, text), "--from utf-16", text);
        }
    }
    assert_untouched(
        b"caf\xE9",
        "convert f --from us-ascii",
        1,
        "E9 cannot be decoded as us-ascii",
    );
    let bytes = joined(&[("iso-2022-jp", "日本語"), ("iso-2022-jp", "です\n")]);
    assert_converts(bytes, "--from iso-2022-jp", "日本語です\n");

    let line = encode("big5", TRADITIONAL);
    let bytes = [&line.repeat(9)[..], b"\xFA\x40", &line].concat();
    assert_untouched(&bytes, "convert f --write", 1, "line 10, byte 576: FA 40 cannot be decoded");
    assert_converts(
        &bytes,
        "--from big5-hkscs",
        &(TRADITIONAL.repeat(9) + "\u{20547}" + TRADITIONAL),
    );
}

#[test]
fn lossy_gives_up_a_few_bytes_and_counts_them() {
    let line = "ご注文の商品を発送しました。明日の午後にお届けする予定です。\n";
    let sound = encode("shift_jis", line);
    let bytes = [&sound[..], &sound[..7], b"\n", &sound].concat();
    let text = format!("{line}ご注文\u{FFFD}\n{line}");
    for flags in ["", "--from shift_jis"] {
        assert_untouched(&bytes, &format!("convert f --write {flags}"), 1, "line 2, byte 67: 82");
        assert_converts(&bytes, &format!("--lossy {flags}"), &text);
    }
    assert_untouched(&bytes, "convert f --lossy", 0, "1 undecodable byte replaced");
    assert_untouched(&bytes, "convert . --lossy --write", 2, "files, not folders");
    assert_converts(b"\xFF\xFEa\0\0\xD8b\0", "--lossy", "a\u{FFFD}b");
    assert_untouched(
        encode("latin1", FRENCH),
        "convert f --from gbk --lossy --write",
        1,
        "not gbk",
    );
}
