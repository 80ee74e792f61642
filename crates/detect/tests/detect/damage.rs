use utf8scan_detect::{Encoding, detect, detect_among};

use crate::{FRENCH, RUSSIAN, SIMPLIFIED, TRADITIONAL, encode};

#[track_caller]
fn assert_damaged_utf8(bytes: &[u8]) {
    for detection in [detect(bytes), detect_among(bytes, &[Encoding::WINDOWS_1252])] {
        assert_eq!(detection.damaged(), Some(Encoding::UTF_8), "{detection:?}");
        assert_eq!((detection.encoding(), detection.other_encoding()), (None, None));
        assert!(detection.is_ambiguous() && !detection.is_safe_to_rewrite());
    }
}

#[test]
fn utf8_with_a_few_bad_bytes_is_damaged() {
    for text in [FRENCH, RUSSIAN, SIMPLIFIED] {
        for bad in [&b"\xE9"[..], b"\xFF", b"\xE6\xB0", b"\xED\xA0\x80"] {
            for repeats in [1, 3000] {
                let text = text.repeat(repeats);
                assert_damaged_utf8(&[bad, b" ", text.as_bytes()].concat());
                assert_damaged_utf8(&[text.as_bytes(), bad].concat());
            }
        }
    }
}

#[test]
fn stray_bytes_in_ascii_are_not_a_language() {
    for bad in [&b"\xFF"[..], b"\xFF\xFE", b"\xC0\x80", b"\xE0\x80\x80", b"\xED\xA0\x80"] {
        assert_damaged_utf8(&[b"hello ", bad, b" world\n"].concat());
    }
    assert_eq!(detect(b"bad \x80 line\n").other_encoding(), None);
    assert_eq!(detect(b"total: 25 \x80\n").other_encoding(), Some(Encoding::WINDOWS_1252));
}

#[test]
fn a_fault_with_a_better_cause_names_no_encoding() {
    for bytes in [&b"id,name\n2,Tokyo \xE6\x9D\n3,x\n"[..], b"k\xC0\x80v", b"\xF4\x91\x80\x80"] {
        assert_eq!(detect(bytes).other_encoding(), None, "{:?}", detect(bytes));
    }
    for character in SIMPLIFIED.chars().chain("’€😀".chars()) {
        let line = format!("2,Tokyo {character}").into_bytes();
        let detection = detect(&[&line[..line.len() - 1], b"\n3,x\n"].concat());
        assert_eq!(detection.other_encoding(), None, "{character} {detection:?}");
    }
}

#[test]
fn a_legacy_file_with_lines_of_utf8_is_never_converted_whole() {
    for (label, text) in [("windows-1252", FRENCH), ("windows-1251", RUSSIAN), ("gbk", SIMPLIFIED)]
    {
        for repeats in [1, 5, 3000] {
            let line = format!("{text}\n");
            let bytes = [encode(label, &line.repeat(repeats)), line.into_bytes()].concat();
            let detection = detect(&bytes);
            assert!(detection.damaged().is_some(), "{label} {repeats} {detection:?}");
        }
    }
}

#[test]
fn utf8_that_is_also_well_formed_gbk_is_noticed_after_the_sample() {
    let gbk = encode("gbk", &format!("{SIMPLIFIED}{TRADITIONAL}").repeat(5));
    let bytes = [&gbk, RUSSIAN.repeat(100).as_bytes()].concat();
    assert!(!Encoding::GBK.whatwg().unwrap().decode(&bytes).2);
    assert_eq!(detect(&gbk).encoding(), Some(Encoding::GBK));
    assert_eq!(detect(&bytes).encoding(), None);
}

#[test]
fn one_short_field_of_utf8_is_found_anywhere_in_a_legacy_file() {
    let cases = [
        ("gbk", SIMPLIFIED, "北京大学"),
        ("gbk", SIMPLIFIED, "Москва"),
        ("windows-1252", "SÃO PAULO © déjà vu à côté", "café"),
        ("windows-1251", RUSSIAN, "нет"),
    ];
    for (label, text, field) in cases {
        let lines = |count| encode(label, &format!("{text}\n").repeat(count));
        assert!(detect(&lines(4000)).is_safe_to_rewrite(), "{label}");
        for before in [0, 1, 2, 777, 2501, 4000] {
            let row = format!("{field},3\n").into_bytes();
            let detection = detect(&[lines(before), row, lines(4000 - before)].concat());
            assert!(detection.damaged().is_some(), "{label} {before} {detection:?}");
        }
    }
}

#[test]
fn words_that_are_utf8_by_accident_are_not_damage() {
    for (label, text, words) in [
        ("gbk", SIMPLIFIED, "女,位,谢,营业,系统,目录,位,位"),
        (
            "windows-1250",
            "Vaše objednávka již byla odeslána, děkujeme",
            "zvlášť plášť déšť TĚŽKÝ MĚŠŤAN",
        ),
        ("windows-1251", RUSSIAN, "Ні, Ті, «план В»"),
        ("windows-1252", FRENCH, "«\u{A0}café\u{A0}» «CAFÉ» „Gruß“"),
    ] {
        let bytes = encode(label, &format!("{text}\n{words}\n").repeat(3000));
        assert_eq!(detect(&bytes).encoding(), Some(crate::encoding(label)));
    }
}

#[test]
fn a_cut_legacy_file_is_still_in_its_encoding() {
    for repeats in [1, 3000] {
        let bytes = encode("big5", &TRADITIONAL.repeat(repeats));
        let detection = detect(&bytes[..bytes.len() - 1]);
        assert_eq!(detection.encoding(), None);
        assert_eq!(detection.damaged(), Some(Encoding::BIG5));
        assert_eq!(detection.other_encoding(), Some(Encoding::BIG5));
    }
}

#[test]
fn rare_characters_are_not_damage() {
    let mut rng = fastrand::Rng::with_seed(5);
    for len in [30, 300, 30_000] {
        let text: String = (0..len).map(|_| rng.char('一'..='龥')).collect();
        let bytes = encode("gbk", &text);
        assert_eq!(detect(&bytes).damaged(), None);
        let detection = detect_among(&bytes, &[Encoding::UTF_8, Encoding::GBK]);
        assert_eq!(detection.encoding(), Some(Encoding::GBK), "{detection:?}");
        assert_eq!(detection.other_encoding(), Some(Encoding::GBK));
    }
}

#[test]
fn noise_is_not_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let bytes: Vec<_> = (0..rng.usize(100..3000)).map(|_| rng.u8(..)).collect();
        let detection = detect(&bytes);
        assert!(detection.is_ambiguous() && detection.other_encoding().is_none(), "{detection:?}");
    }
}

#[test]
fn legacy_text_beside_nuls_is_not_safe_to_rewrite() {
    let text = encode("windows-1252", FRENCH);
    assert!(detect(&text).is_safe_to_rewrite());
    assert!(!detect(&[b"\x01\0\0\x40", &text[..]].concat()).is_safe_to_rewrite());
}

#[test]
fn a_field_that_is_one_cut_character_is_damaged_utf8() {
    assert_eq!(detect(b"id,name\n2,Tokyo \xE6\x9D\n3,x\n").damaged(), Some(Encoding::UTF_8));
}
