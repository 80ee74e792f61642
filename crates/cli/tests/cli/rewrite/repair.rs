use super::*;

/// Its first line has the same bytes in Windows-1250 and Windows-1252.
pub const CZECH: &str = "Velké množství dodávané zákazníkovi má výhodné ceny.\n\
                         Děkujeme vám za objednávku, těšíme se příště, přijďte včas.\n";

#[track_caller]
fn assert_repairs(bytes: &[u8], flags: &str, text: &str, report: &str) {
    let folder = holding(bytes);
    let piped = folder.pipe(&format!("repair {flags}"), bytes).exits(0).says(report);
    assert_eq!(piped.text(), text);
    assert!(folder.run(&format!("repair f {flags} --write")).exits(0).text().contains(report));
    assert_eq!(folder.read("f"), text.as_bytes());
    folder.run(&format!("repair f {flags} --write")).exits(0).says("0 rewritten");
}

#[test]
fn ill_formed_bytes_become_replacement_characters() {
    let bytes = [FRENCH.as_bytes(), b"\xE6\xB0!\r\n\xF0\x9F"].concat();
    let text = format!("{FRENCH}\u{FFFD}!\r\n\u{FFFD}");
    assert_repairs(&bytes, "", &text, "repaired 4 ill-formed bytes: 4 replaced by U+FFFD");
    assert_repairs(b"one \xFF stray\n", "", "one \u{FFFD} stray\n", "1 ill-formed byte:");
}

#[test]
fn a_fallback_reads_a_line_of_two_encodings() {
    let bytes = b"caf\xC3\xA9 and caf\xE9\xA0! \x93ok\x94\n";
    let text = "café and café\u{A0}! “ok”\n";
    assert_repairs(bytes, "--fallback Windows-1252", text, "4 read as windows-1252");
    assert_repairs(&encode("latin1", FRENCH), "--fallback latin1", FRENCH, "read as");
    assert_untouched(DAMAGED, "repair f --fallback gbk", 2, "several bytes");
}

#[test]
fn cesu8_becomes_its_characters() {
    let bytes = b"\xED\xA0\xBC\xED\xBC\xB2 \xF0\x9F\x8C\xB2 a\xC0\x80b";
    assert_repairs(bytes, "--cesu8", "🌲 🌲 a\0b", "8 read as CESU-8");
    let lone = [FRENCH.as_bytes(), b"\xED\xA0\xBC\xED\xA0\xBC\xED\xBC\xB2\xC0"].concat();
    let text = format!("{FRENCH}\u{FFFD}\u{FFFD}\u{FFFD}🌲\u{FFFD}");
    assert_repairs(&lone, "--cesu8", &text, "6 read as CESU-8, 4 replaced");
}

#[test]
fn write_refuses_text_in_another_encoding() {
    for bytes in [
        encode("big5", TRADITIONAL),
        encode("big5", "鳳梨酥"),
        [TRADITIONAL.repeat(500).into(), encode("big5", TRADITIONAL).repeat(5000)].concat(),
        [encode("gbk", &SIMPLIFIED.repeat(9)), b"\xFF".into()].concat(),
        encode("windows-1251", "Ваш заказ отправлен и скоро прибудет."),
        encode("utf-16le", "\u{FEFF}plain"),
        encode("utf-16be", FRENCH),
        encode("utf-16le", "plain text without a BOM"),
    ] {
        for flags in ["", "--cesu8", "--fallback windows-1252"] {
            assert_untouched(&bytes, &format!("repair f --write {flags}"), 1, "utf8scan convert");
        }
    }
    assert_untouched(encode("latin1", FRENCH), "repair f --write", 1, "looks like windows-1252");
}

#[test]
fn write_refuses_whole_lines_of_a_multi_byte_encoding() {
    let bytes = [TRADITIONAL.repeat(500).into(), encode("big5", TRADITIONAL)].concat();
    assert_untouched(&bytes, "repair f --write", 1, "its bad lines are big5 text");

    let cut_lines = [&TRADITIONAL.as_bytes()[..20], b"\n"].concat().repeat(50);
    assert_repairs(&cut_lines, "", &String::from_utf8_lossy(&cut_lines), "100 replaced");
}

#[test]
fn text_with_a_run_of_nuls_is_repaired_once_named() {
    let bytes = [DAMAGED, &[0; 500], FRENCH.as_bytes()].concat();
    assert_untouched(&bytes, "repair . --write", 1, "name it on the command line");
    assert_repairs(&bytes, "", &String::from_utf8_lossy(&bytes), "1 replaced");
}

#[test]
fn write_refuses_a_short_text_that_may_be_in_another_encoding() {
    for (label, text) in [
        ("gbk", "茅姗"),
        ("windows-1252", "7,Tomaž,38\n"),
        ("euc-jp", "ペッブリー"),
        ("windows-1251", "Ріф"),
        ("utf-16be", "盾"),
    ] {
        assert_untouched(encode(label, text), "repair f --write", 1, "utf8scan convert");
    }
    for (label, text) in [("big5", "[存]"), ("shift_jis", "池内"), ("windows-1251", "за %1")] {
        assert_untouched(encode(label, text), "repair f --write --fallback latin1", 1, "convert");
    }
    assert_repairs(b"abc\xE6\xB0", "", "abc\u{FFFD}", "2 replaced");
    assert_repairs(b"caf\xE9\n", "--fallback latin1", "café\n", "1 read as");
}

#[test]
fn write_refuses_stray_bytes_that_stand_as_letters() {
    let dos_french = b"donn\x82es, d\x82pendances\n".to_vec();
    for bytes in [
        dos_french,
        encode("macintosh", "trop d'octets pour l'encodage des caractères\n"),
        encode("windows-1250", "deplasa la poziţia de"),
        encode("windows-1254", "eski tuş"),
        encode("iso-8859-4", "numeruota nuoroda turi būti ne nulis\n"),
        encode("utf-16le", "晴偶有雲"),
        encode("windows-1251", "1042,\"* -5М )\",7\n"),
    ] {
        assert_untouched(bytes, "repair f --write", 1, "utf8scan convert");
    }
    for bytes in [&b"a\xFFb"[..], b"a\xE2\x82b\n", b"x\xED\xA0\x80y", b"caf\xC3\xA9\xFF\xFE\xFD"] {
        assert_repairs(bytes, "", &String::from_utf8_lossy(bytes), "replaced");
    }
}

#[test]
fn a_fallback_must_fit_all_of_a_legacy_text() {
    let args = "repair f --write --fallback latin1";
    assert_untouched(encode("windows-1250", CZECH), args, 1, "looks like windows-1250");
    // "Ó…" is well-formed UTF-8 for "Ӆ".
    let catalan = "Còpia l'ORIGEN a la DESTINACIÓ… i després també més còpies, què més?\n";
    assert_untouched(encode("latin1", catalan), args, 1, "parts pass for UTF-8");
    let dos_swedish = b"Anv\x84ndning: f\x94r hj\x84lp ist\x84llet f\x94r f\x94rv\x84ntade\n";
    assert_untouched(dos_swedish, args, 1, "it has ” in a word");
}
