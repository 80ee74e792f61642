use utf8scan_detect::{Encoding, HEAD_LEN, detect, detect_among};

use crate::{SENTENCES, encode, encoding};

#[test]
fn a_sentence_is_clear_in_every_encoding() {
    for &(label, text) in SENTENCES {
        let detection = detect(&encode(label, text));
        assert_eq!(detection.encoding(), Some(encoding(label)), "{detection:?}");
        assert!(!detection.is_ambiguous(), "{detection:?}");
        let preview = detection.candidates().next().unwrap().preview();
        assert!(text.contains(preview.split(' ').next().unwrap()), "{detection:?}");
        assert_eq!(detection.other_encoding(), (label != "utf-8").then(|| encoding(label)));
    }
}

#[test]
fn a_bad_start_does_not_rule_out_the_right_encoding() {
    // In KOI8-R these bytes are Ukrainian letters, which rightly makes it KOI8-U. In code page 437
    // they are pieces of a frame, which is likelier than what they are in its Latin relatives.
    let is_tried = |label: &str| {
        encoding(label).is_single_byte()
            && !["koi8-r", "ibm850", "ibm852", "ibm857"].contains(&label)
    };
    for &(label, text) in SENTENCES.iter().filter(|(label, _)| is_tried(label)) {
        let characters = encoding(label).single_byte_characters().unwrap();
        let odd = [0xA4, 0xB6, 0xB9, 0xA6, 0xB8, 0xBD].map(|byte| characters[byte]);
        let start: String =
            odd.iter().filter(|&&c| c != '\u{FFFD}').flat_map(|&c| [c, ' ']).collect();
        let detection = detect(&encode(label, &(start + text)));
        assert!(detection.confidence_in(encoding(label)) > 0.0, "{label} {detection:?}");
        if detection.is_safe_to_rewrite() {
            assert_eq!(detection.confidence_in(encoding(label)), detection.confidence(), "{label}");
        }
    }
}

#[test]
fn a_sentence_is_safe_to_rewrite_unless_it_is_well_formed_utf8() {
    // The Greek differs from ISO-8859-7 only in its Ά, which is a closer call.
    for &(label, text) in
        SENTENCES.iter().filter(|(label, _)| !["utf-8", "windows-1253"].contains(label))
    {
        let bytes = encode(label, text);
        let detection = detect(&bytes);
        assert!(detection.is_sure(), "{detection:?}");
        let is_safe = str::from_utf8(&bytes).is_err() || encoding(label).is_utf32();
        assert_eq!(detection.is_safe_to_rewrite(), is_safe, "{detection:?}");
    }
}

#[test]
fn a_few_words_are_not_rewritten_on_a_guess() {
    // Georgian in Georgian-PS, Vietnamese in TCVN, and French in EBCDIC.
    let georgian = b"\xD0\xD2\xCF\xC2\xD2\xC0\xCC\xC9\xD3";
    let vietnamese = b"L\xE7i \xAE\xE5ng h\xE5 n\xE9i b\xE9.";
    let french = b"\x94\x96\x84T\x93\x85@\x84\x85@\x94Q\x94\x96\x89\x99\x85";
    for bytes in [&georgian[..], vietnamese, french, b"Mar\x92a,R\x92o,Medell\x92n\n"] {
        let detection = detect(bytes);
        let is_mac_roman = detection.encoding() == Some(encoding("macintosh"));
        assert!(!detection.is_safe_to_rewrite() || is_mac_roman, "{detection:?}");
    }

    let word = encode("windows-1251", "Москва");
    assert!(detect(&word).is_sure() && !detect(&word).is_safe_to_rewrite());
    assert!(detect_among(&word, &[Encoding::UTF_8, Encoding::WINDOWS_1251]).is_safe_to_rewrite());
    assert!(detect(&[b"# coding: cp1251\n", &word[..]].concat()).is_safe_to_rewrite());
}

#[test]
fn a_rare_relative_is_weighed_however_long_the_text() {
    let estonian = "Ülesanne on värskendatud: ülevaade, tüübid ja väljundi võti. Tühistatud \
        töövoogu võib määrata vähemalt üks käesoleva väline rööbiti salasõna, kõige tähemärki \
        seetõttu võimalik, või Võid Väärtuses Vormivälja ülesande tüüp Alžeeria.";
    let detection = detect(&encode("windows-1257", estonian));
    assert!(detection.confidence_in(encoding("windows-1257")) > 0.01, "{detection:?}");
}

#[test]
fn iso_2022_jp_is_found_wherever_its_escapes_fall() {
    for len in 0..12 {
        let text = format!("注文{}{}", "a".repeat(len), "発送 a ".repeat(200));
        assert_eq!(detect(&encode("iso-2022-jp", &text)).encoding(), Some(Encoding::ISO_2022_JP));
    }
}

#[test]
fn opening_symbols_do_not_hide_a_language() {
    for (label, text) in [
        ("euc-kr", "★◆■● 입력파일 입력 파일 혹은 파일"),
        ("euc-kr", "→◎★☆ 입력파일 입력 PO 파일 혹은 POT 파일"),
        ("iso-8859-7", "€£¦· σκουπίδια και άλλα αντικείμενα"),
        ("windows-1251", "‡»‡‡™»№© Сеть"),
        ("windows-1251", "±©№§…†±© 88213;да сей;12.50"),
        ("windows-1251", "«‡¶©§¶®¶ { Спирит"),
    ] {
        let detection = detect(&encode(label, text));
        assert_eq!(detection.encoding(), Some(encoding(label)), "{detection:?}");
    }
}

#[test]
fn a_table_from_dos_is_read() {
    let detection = detect(b"Nr;Name;Ort\r\n1;M\x81ller;K\x94ln\r\n2;Sch\x84fer;Gie\xE1en\r\n");
    assert_eq!(detection.encoding(), Some(encoding("ibm850")));
    assert!(!detection.is_ambiguous(), "{detection:?}");
}

#[test]
fn text_that_no_encoding_reads_is_unknown() {
    let to_ebcdic = |byte: u8| match byte {
        b'a'..=b'i' => byte - b'a' + 0x81,
        b'j'..=b'r' => byte - b'j' + 0x91,
        b's'..=b'z' => byte - b's' + 0xA2,
        _ => 0x40,
    };
    let ebcdic = b"your order has left the warehouse and will arrive tomorrow".map(to_ebcdic);
    let iso_2022_kr = b"\x1B$)C\x0E>H3gGO<<?d\x0F\n";
    for bytes in [&ebcdic[..], &ebcdic.repeat(500), iso_2022_kr] {
        let detection = detect(bytes);
        assert!(detection.is_unknown() && detection.is_ambiguous(), "{detection:?}");
        assert_eq!((detection.encoding(), detection.other_encoding()), (None, None));
        assert_eq!((detection.damaged(), detection.candidates().count()), (None, 0));
    }
}

#[test]
fn a_familiar_character_by_itself_is_utf8() {
    for character in ['¼'..='ÿ', 'Α'..='Ρ', 'Σ'..='Ω', 'α'..='ω', 'А'..='я'].into_iter().flatten()
    {
        for text in [character.to_string(), format!("7;{character};0.5\r\n")] {
            assert_eq!(detect(text.as_bytes()).encoding(), Some(Encoding::UTF_8), "{text}");
        }
    }
}

#[test]
fn ascii_that_mentions_other_characters_is_clearly_utf8() {
    let code = "let total = items.iter().map(|item| item.price).sum();\n".repeat(30);
    for text in [
        "# Copyright © 2022 A Person\n",
        "letters: ñ Ñ ñ Ñ\n",
        "held\u{97}without dissent\u{97}that\n",
        "hello world\n",
        &format!("// © 2016\n// (©)\n{code}"),
        &format!("{code}assert!(parse(\"9.15øøø\").is_err());\n"),
    ] {
        let detection = detect(text.as_bytes());
        assert_eq!(detection.encoding(), Some(Encoding::UTF_8), "{detection:?}");
        assert!(!detection.is_ambiguous(), "{detection:?}");
    }
}

#[test]
fn records_in_halfwidth_kana_are_japanese() {
    for text in ["ﾔﾏﾀﾞ ﾀﾛｳ,ﾄｳｷｮｳﾄ\r\n", "0012,ｶ)ｻｸﾗｼｮｳｼﾞ,98000", "ﾌﾘｺﾐ ﾃｽｳﾘｮｳ", "ｺｰﾋｰ ｾｯﾄ 500円"]
    {
        for label in ["shift_jis", "euc-jp"] {
            let detection = detect(&encode(label, text));
            assert_eq!(detection.encoding(), Some(encoding(label)), "{detection:?}");
        }
    }
}

#[test]
fn language_beats_accidental_utf8() {
    let detection = detect(b"\xD3\xAA\xD2\xB5");
    let readings: Vec<_> = detection.candidates().map(|c| (c.encoding(), c.preview())).collect();
    assert_eq!(readings[..2], [(Encoding::GBK, "营业".into()), (Encoding::UTF_8, "Ӫҵ".into())]);
    assert!(detection.is_valid_utf8() && !detection.is_ambiguous());
    assert!(!detection.is_safe_to_rewrite());

    assert_eq!(detect(b"\xC5\xB7\xCA\xE6\xB5\xA4").encoding(), Some(Encoding::GBK));
}

#[test]
fn true_utf8_stands_in_any_script() {
    let words = "café Straße Łódź Да Ελλάδα Հայաստան שלום مرحبا ދިވެހި ܣܘܪܝܐ ߒߞߏ नमस्ते தமிழ் ქართული ລາວ \
        ខ្មែរ አማርኛ ᏣᎳᎩ ᐃᓄᒃᑎᑐᑦ ⵜⴰⵎⴰⵣⵉⵖⵜ 中 営業 한 😀 👩‍👩‍👧 🇹🇼 € ™ → ±5 20°C ½ ✓ 𝔘𝔫𝔦 ˈfoʊniːm \
        Peña ñu θɪŋk ðə ʃɔː әке үй Өмір ҡыҙ ես և ܡܢ ގެ ߊ߬";
    for word in words.split(' ') {
        for text in [word.to_owned(), format!("{{\"name\": \"{word}\"}}\n")] {
            assert_eq!(detect(text.as_bytes()).encoding(), Some(Encoding::UTF_8), "{text}");
        }
    }
}

#[test]
fn plain_ascii_is_utf8() {
    let texts: [&[u8]; 6] =
        [b"", b"a", b"id,name\r\n", b"./a\0./bc\0./def\0", b"\x1B[31mred\x1B[0m\n", &[0; 600]];
    for text in texts {
        assert_eq!(detect(text).encoding(), Some(Encoding::UTF_8), "{text:?}");
    }
    assert_eq!(detect(b"id,name\r\n").confidence(), 1.0);
    assert_eq!(
        detect_among(b"id", &[Encoding::BIG5, Encoding::UTF_8]).encoding(),
        Some(Encoding::UTF_8)
    );
    assert_eq!(detect_among(b"id", &[Encoding::BIG5]).encoding(), Some(Encoding::BIG5));
}

#[test]
fn utf16_can_be_all_below_0x80() {
    for label in ["utf-16le", "utf-16be"] {
        for text in ["привет", "สวัสดี", "hello"] {
            let bytes = encode(label, text);
            assert!(bytes.is_ascii());
            assert_eq!(detect(&bytes).encoding(), Some(encoding(label)), "{text}");
        }
    }
}

#[test]
fn a_bom_settles_it() {
    for label in ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"] {
        let bytes = encode(label, "\u{FEFF}Ӫҵ");
        let detection = detect_among(&bytes, &[Encoding::UTF_8, Encoding::GBK]);
        assert_eq!((detection.encoding(), detection.confidence()), (Some(encoding(label)), 1.0));
        assert_eq!(detection.candidates().next().unwrap().preview(), "Ӫҵ");
        assert!(detection.has_bom() && detection.is_safe_to_rewrite());
        assert_eq!(detect(&bytes[..bytes.len() - 1]).encoding(), None, "{label}");
    }
}

#[test]
fn a_utf8_bom_is_not_believed_against_the_bytes() {
    let detection = detect(&[b"\xEF\xBB\xBF", &encode("big5", crate::TRADITIONAL)[..]].concat());
    assert_eq!(detection.encoding(), Some(Encoding::BIG5));
    assert!(detection.has_bom() && !detection.is_safe_to_rewrite());
}

#[test]
fn a_close_call_is_flagged_until_the_field_is_narrowed() {
    let bytes = encode("big5", "五");
    let detection = detect(&bytes);
    assert!(detection.is_ambiguous() && detection.candidates().count() > 1);
    let confidences: Vec<_> = detection.candidates().map(|c| c.confidence()).collect();
    assert!(confidences.is_sorted_by(|a, b| a >= b) && confidences.iter().sum::<f64>() <= 1.0);

    let detection = detect_among(&bytes, &[Encoding::UTF_8, Encoding::BIG5]);
    assert_eq!(detection.encoding(), Some(Encoding::BIG5));
    assert!(!detection.is_ambiguous());
}

#[test]
fn any_encoding_can_be_named() {
    let bytes = encode("iso-8859-14", "Mae'r tŷ ger y dŵr, a'r gŵr yn y tŷ.");
    let among = [Encoding::UTF_8, encoding("iso-8859-14")];
    assert_eq!(detect_among(&bytes, &among).encoding(), Some(among[1]));
}

#[test]
fn repeating_a_word_is_no_more_evidence() {
    let rows = |count| (0..count).map(|row| format!("{row},五,{row}\n")).collect::<String>();
    assert!(detect(&encode("big5", &rows(5000))).is_ambiguous());
    assert!(detect(&encode("big5", &"五\n".repeat(5000))).is_ambiguous());
}

#[test]
fn a_ruled_line_says_nothing() {
    for rule in ["─", "-", "=", "*", "_", " ", "\t", "\n", "\r\n", "N", "0"] {
        for len in [10, 80, 300, if rule.is_ascii() { 5000 } else { 800 }] {
            // UTF-16 is judged on its first kilobyte alone.
            for label in ["gbk", "utf-8"].into_iter().chain((len < 400).then_some("utf-16le")) {
                let text = format!("{}\n{}", rule.repeat(len), crate::SIMPLIFIED);
                let detection = detect(&encode(label, &text));
                assert_eq!(
                    detection.encoding(),
                    Some(encoding(label)),
                    "{len} {rule:?} {detection:?}"
                );
            }
        }
    }
}

#[test]
fn a_ruled_line_of_single_bytes_is_not_read_in_pairs() {
    for (label, rule, text) in [
        ("windows-1252", "—", "Préface"),
        ("windows-1252", "¯", "Übersicht"),
        ("windows-1251", "•", "Глава 1"),
        ("ibm866", "─", "Итого за месяц"),
        ("koi8-r", "═", "Список файлов"),
    ] {
        for len in [10, 40, 80] {
            let detection = detect(&encode(label, &format!("{}\n{text}", rule.repeat(len))));
            assert_eq!(detection.encoding(), Some(encoding(label)), "{detection:?}");
        }
    }
}

#[test]
fn much_well_formed_utf8_stands_even_if_it_is_no_language() {
    let mut rng = fastrand::Rng::with_seed(6);
    for last in ['ÿ', '\u{7FF}', '\u{FFFF}', char::MAX] {
        for len in [20, 600, 50_000] {
            let text: String = (0..len).map(|_| rng.char('\u{80}'..=last)).collect();
            assert_eq!(detect(text.as_bytes()).encoding(), Some(Encoding::UTF_8));
        }
    }
}

#[test]
fn encodings_that_agree_are_one_answer_under_the_commonest_name() {
    for text in ["Müller über Österreich", "total 5 €"] {
        let detection = detect(&encode("windows-1252", text));
        assert_eq!(detection.encoding(), Some(Encoding::WINDOWS_1252));
        assert_eq!(detection.candidates().filter(|c| c.preview() == text).count(), 1);
    }
}

#[test]
fn a_preview_leaves_out_the_markup() {
    let bytes = encode("big5", "<Order><No>57066481</No><Name>台北市</Name></Order>");
    assert_eq!(detect(&bytes).candidates().next().unwrap().preview(), "台北市");
}

#[test]
fn a_preview_invents_nothing_where_the_head_ends() {
    for before in HEAD_LEN - 12..HEAD_LEN + 2 {
        let text = format!("{}🌲🌲 tree", "a".repeat(before));
        let preview = detect(text.as_bytes()).candidates().next().unwrap().preview();
        assert!(preview.contains('🌲') && text.contains(&preview), "{before} {preview}");
    }
}

#[test]
fn the_words_around_a_lone_letter_settle_a_close_call() {
    let text = "Il pacco è partito ieri sera dal nostro magazzino di Verona e viaggia con il corriere.\n\
                La consegna è prevista entro tre giorni lavorativi, salvo imprevisti lungo il percorso.\n\
                Se nessuno è in casa, il corriere lascia un avviso e ripassa il giorno successivo.\n\
                Il pagamento è stato ricevuto, e la fattura si trova nella pagina dei tuoi ordini.\n\
                Per il reso è sufficiente compilare il modulo e consegnare la scatola in negozio.\n\
                Il servizio clienti è aperto tutti i giorni feriali, dalle nove del mattino alle sei.\n\
                Questo messaggio è generato in automatico, quindi ti preghiamo di non rispondere.\n";
    let bytes = encode("windows-1252", text);
    assert!(detect(&bytes[..500]).is_ambiguous());
    let detection = detect(&bytes);
    assert_eq!(detection.encoding(), Some(Encoding::WINDOWS_1252));
    assert!(!detection.is_ambiguous(), "{detection:?}");
}
