use super::repair::CZECH;
use super::*;

/// Asserts that `convert` with `flags` turns `bytes` into `text`, by each route, once and for all.
#[track_caller]
fn assert_converts(bytes: impl AsRef<[u8]>, flags: &str, text: &str) {
    let folder = holding(&bytes);
    assert_eq!(folder.run(&format!("convert f {flags}")).exits(0).text(), text);
    assert_eq!(folder.pipe(&format!("convert {flags}"), &bytes).exits(0).text(), text);
    folder.run(&format!("convert f {flags} -o new")).exits(0);
    assert_eq!(folder.read("new"), text.as_bytes());
    folder.run(&format!("convert f {flags} --write")).exits(0);
    assert_eq!(folder.read("f"), text.as_bytes());
    assert_eq!(folder.run(&format!("convert f {flags} --write")).exits(0).text(), "");
    assert_eq!(folder.read("f"), text.as_bytes());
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
        assert_untouched(&bytes, "convert f --from latin1 --write", 1, "its BOM says utf-16");
        assert_converts(encode(label, "\u{FEFF}"), "", "");
    }
    assert_converts(b"\xFF\xFE\0\0a\0\0\0", "", "a");
}

#[test]
fn utf32_without_a_bom_is_not_converted_as_utf16() {
    let letters = || "id,name\n1,Ada\n".chars().map(u32::from);
    let big: Vec<u8> = letters().flat_map(u32::to_be_bytes).collect();
    assert_untouched(&big, "convert f --from utf-16be --write", 1, "a third of it is NUL");
    let little: Vec<u8> = letters().flat_map(u32::to_le_bytes).collect();
    assert_untouched(little, "convert f --from utf-16le --write", 1, "a third of it is NUL");
    assert_untouched(&big[..12], "convert f --from utf-16be --write", 1, "a third of it is NUL");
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
fn declarations_are_rewritten() {
    let late = format!("<html><head><script>{}</script><meta charset=@>", "x();\n".repeat(2000));
    for declaration in [
        "<?xml version=\"1.0\" encoding=\"@\"?>",
        "<?xml version='1.0'\r\n  encoding = '@' standalone='yes' ?>",
        "<!DOCTYPE html><META CHARSET=@>",
        "<meta http-equiv=\"Content-Type\" content=\"text/html; charset=@\">",
        "<?xml version=\"1.0\" encoding=\"@\"?><html><head><meta charset='@'/>",
        &late,
    ] {
        for label in ["GB2312", "Big5", "cp936"] {
            let document = |label| {
                format!("{}<p>{SIMPLIFIED} charset=gbk</p>", declaration.replace('@', label))
            };
            assert_converts(encode("gbk", &document(label)), "--from gbk", &document("UTF-8"));
        }
    }
}

#[test]
fn utf8_that_declares_otherwise_is_named() {
    let xml = |label| format!("<?xml version='1.0' encoding='{label}'?><a>{SIMPLIFIED}</a>");
    assert_untouched(xml("GBK"), "convert f --write", 1, "f: this is UTF-8, but it declares GBK");
    assert_eq!(holding(xml("GBK")).run("convert f").exits(0).text(), xml("UTF-8"));
    assert_converts(xml("GBK"), "--from utf-8", &xml("UTF-8"));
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
        let reason = "as windows-1251, no language has ѕќ beside its other letters";
        assert_untouched(&kazakh, &format!("convert f {flags}"), 1, reason);
    }

    let text = "Comanda dumneavoastră a fost expediată și ajunge mâine în București. Vă mulțumim!";
    let romanian = encode("iso-8859-16", text);
    assert_untouched(&romanian, "convert f --write", 1, "and iso-8859-16 spell this differently");
    assert_untouched(&romanian, "convert . --from latin1 --write", 1, "does not look like");
    assert_converts(&romanian, "--from iso-8859-16", text);
}

#[test]
fn undecodable_bytes_stop_it() {
    let good = encode("big5", TRADITIONAL).repeat(30_000);
    let message = format!("f: line 30001, byte {}: FF cannot be decoded as big5", good.len());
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
        assert_untouched(DAMAGED, &format!("convert f {flags}"), 1, "utf8scan repair");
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
    let text = "7,营业\n".repeat(5000) + "8,暂停\n";
    assert_converts(encode("gbk", &text), "--from gbk", &text);
    assert_untouched(encode("gbk", &text), "repair f --write", 1, "utf8scan convert");
}

#[test]
fn rare_characters_are_not_taken_for_damage() {
    let mut random = fastrand::Rng::with_seed(3);
    let text: String = (0..5000).map(|_| random.char('\u{4E00}'..='\u{9FA5}')).collect();
    assert_converts(encode("gbk", &text), "--from gbk", &text);
    assert_untouched(encode("gbk", &text), "repair f --write", 1, "utf8scan convert");
}

#[test]
fn from_spares_a_stranger_in_a_folder() {
    let bytes = encode("big5", TRADITIONAL);
    assert_untouched(
        bytes,
        "convert . --from latin1 --write",
        1,
        "does not look like windows-1252",
    );
    assert_untouched(
        encode("windows-1250", CZECH),
        "convert . --from latin1 --write",
        1,
        "look like",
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
