use utf8scan_detect::{Encoding, detect, detect_among};

use crate::{SENTENCES, encode, encoding};

/// `text` in a code page that is `base`, but for each of `letters` in the place of `replaced`.
fn encode_like(base: &str, letters: &str, replaced: &str, text: &str) -> Vec<u8> {
    let place = |c| letters.chars().zip(replaced.chars()).find(|&(letter, _)| letter == c);
    encode(base, &text.chars().map(|c| place(c).map_or(c, |(_, old)| old)).collect::<String>())
}

#[track_caller]
fn assert_misfit(bytes: &[u8], cause: &str) {
    let detection = detect(bytes);
    assert!(detection.is_ambiguous() && !detection.is_safe_to_rewrite(), "{detection:?}");
    assert_eq!(detection.misfit().map(|misfit| misfit.to_string()).as_deref(), Some(cause));
}

#[test]
fn good_text_has_no_misfit() {
    let typography = [
        ("windows-1252", "« L’été à São Paulo » — 25 m², 30 °C, Nestlé®, Þór, Müller…déjà payé 5€"),
        ("windows-1252", "Größe „Maß“ für „Maß“ für „Übung“ für „Äpfel“ und schöne Grüße"),
        ("windows-1250", "Zamówienie pana Müllera zostało wysłane, przesyłkę dostarczą do Łodzi."),
        ("ibm866", "┌──────────────┐\n│Итого за месяц│Сумма│\n│Остаток на складе│Товары│\n"),
    ];
    for &(label, text) in SENTENCES.iter().chain(&typography) {
        let detection = detect(&encode(label, text));
        assert!(!detection.is_ambiguous(), "{detection:?}");
        assert_eq!(detection.misfit(), None, "{text}");
    }
}

#[test]
fn letters_of_several_alphabets_are_a_misfit() {
    let kazakh = "Сіздің тапсырысыңыз қоймадан жіберілді, ертең түстен кейін барады.";
    let kz_1048 = detect(&encode_like("windows-1251", "ңқү", "ѕќї", kazakh));
    assert!(kz_1048.is_unknown(), "{kz_1048:?}");

    let ukrainian =
        "Ваше замовлення відправлено зі складу, і завтра його доставлять одержувачеві до Києва.";
    let bytes = encode_like("windows-1251", "і", "ы", ukrainian);
    assert_misfit(&bytes, "no language has є beside its other letters");
}

#[test]
fn a_misfit_is_found_long_after_the_sample() {
    let russian = encode("windows-1251", &format!("{}\n", crate::RUSSIAN).repeat(3000));
    let kazakh = encode_like("windows-1251", "қ", "ќ", "Алматы қаласы\n");
    assert!(detect(&russian).is_safe_to_rewrite());
    assert_misfit(&[russian, kazakh].concat(), "no language has ќ beside its other letters");
}

#[test]
fn a_sign_in_a_word_is_a_misfit() {
    let kyrgyz = "Сиздин заказ кампадан чыкты, бир күн ичинде жеткирилет.";
    assert_misfit(&encode_like("windows-1251", "ү", "¬", kyrgyz), "it has ¬ in a word");
    let tajik = "Фармоиши шумо аз анбор фиристода шуд, санаи он бефарқ аст.";
    assert_misfit(&encode_like("koi8-r", "қ", "┐", tajik), "it has ┐ in a word");
}

#[test]
fn letters_that_make_no_words_are_a_misfit() {
    let greek =
        "ο αριθμός των δεκαδικών που προβάλλεται από το πρόγραμμα στην οθόνη μετά τον υπολογισμό";
    let mac_greek =
        encode_like("windows-1253", "γζηθκλμνξρςυφχψωάέόώ", "ηϊθυλμνξκςχωζψγφΐΫήρ", greek);
    assert!(detect(&mac_greek).is_unknown());
    let reversed: String = greek.chars().rev().filter(|&letter| letter != 'ς').collect();
    let shuffled = encode_like("windows-1253", "οατπ", "τποα", &reversed);
    assert_misfit(&shuffled, "its letters make no words");

    let mut rng = fastrand::Rng::with_seed(8);
    let han = (0..200).flat_map(|_| [rng.u8(0xC4..=0xD6), rng.u8(0xA1..=0xFE)]);
    assert!(detect(&han.collect::<Vec<_>>()).is_ambiguous());
}

#[test]
fn a_code_page_that_is_not_considered_does_not_pass_for_its_relative() {
    let hungarian = "A kiválasztott fájl törlése előtt kérjük, hogy mentse a módosításokat.";
    let romanian = "Comanda dumneavoastră ajunge mâine în oraș, după prânz.";
    for bytes in [
        encode_like("macintosh", "ő", "Œ", hungarian),
        encode_like("macintosh", "ăș", "æø", romanian),
        encode_like("ibm866", "є", "ї", "Ця команда вимагає масив справа та повертає число."),
        encode_like("windows-1251", "ө", "µ", "Сиздин заказ кампадан чыкты, дареги өзгерген жок."),
    ] {
        let detection = detect(&bytes);
        assert!(detection.is_ambiguous(), "{detection:?}");
        assert!(detection.is_unknown() || detection.misfit().is_some(), "{detection:?}");
    }
}

#[test]
fn named_encodings_have_no_misfit() {
    let bytes = encode("windows-1251", &format!("{} Вы, Ђорђе?", crate::RUSSIAN));
    assert!(detect(&bytes).misfit().is_some());
    assert!(detect_among(&bytes, &[Encoding::UTF_8, Encoding::WINDOWS_1251]).is_safe_to_rewrite());
}

#[test]
fn romanian_is_a_close_call_until_something_settles_its_spelling() {
    let commas =
        "Comanda dumneavoastră a fost expediată și ajunge mâine în București. Vă mulțumim!";
    let cedillas = commas.replace('ș', "ş").replace('ț', "ţ");
    let bytes = encode("iso-8859-16", commas);
    assert_eq!(bytes, encode("windows-1250", &cedillas));
    let detection = detect(&bytes);
    let names: Vec<_> = detection.candidates().map(|c| c.encoding().name()).collect();
    assert!(names.contains(&"iso-8859-16") && names.contains(&"windows-1250"), "{detection:?}");
    assert!(detection.is_ambiguous());

    for text in [format!("„{cedillas}”"), format!("<?xml encoding='windows-1250'?>{cedillas}")]
    {
        assert!(detect(&encode("windows-1250", &text)).is_safe_to_rewrite(), "{text}");
    }
}

#[test]
fn confidence_in_an_encoding_takes_in_all_of_the_text() {
    let start = "Velké množství dodávané zákazníkovi má výhodné ceny. ";
    let detection = detect(&encode("windows-1250", &format!("{start}Děkujeme, těšíme se příště.")));
    assert!(detection.confidence_in(encoding("windows-1250")) > 0.99);
    assert!(detection.confidence_in(Encoding::WINDOWS_1252) < 0.01);

    let detection = detect(&encode("windows-1252", "Müller über Österreich"));
    assert_eq!(detection.confidence_in(encoding("iso-8859-15")), detection.confidence());
}
